package devserver

import (
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/internal/merge"
	"github.com/esvue/esvue/internal/metafile"
)

// loadTime is how long a page that has been sent a bundle may take to connect, and so to keep it.
const loadTime = 30 * time.Second

// A bundle is the output of one whole build. It lives as long as a tab that may still load its lazy chunks.
type bundle struct {
	name            string
	number          int // among the server's builds
	epoch, revision int
	files           map[string][]byte
	entries         map[string]entry  // by page name
	chunks          map[string]string // the file for each module that is imported lazily
	modules         map[string]bool
	served          time.Time
}

type entry struct {
	id    string
	start string // a file that tells the client about the bundle
	file  string
}

// A bundler is an esbuild context, which keeps parsed files between builds, for one list of entries.
type bundler struct {
	api.BuildContext
	entries  []api.EntryPoint
	warnings []api.Message
}

func (b *bundler) dispose() {
	if b != nil {
		b.Dispose()
	}
}

func entryFile(i int) string { return "entry-" + strconv.Itoa(i) }

// prepare makes s.bundler fit the site's pages.
func (s *Server) prepare(site *site) []api.Message {
	var entries []api.EntryPoint
	for i, name := range site.names() {
		entries = append(entries, api.EntryPoint{InputPath: site.pages[name].Entry, OutputPath: entryFile(i)})
	}
	if s.bundler != nil && slices.Equal(s.bundler.entries, entries) {
		return nil
	}
	options := s.buildOptions(s.loads.fronts)
	options.EntryPointsAdvanced = entries
	// A chunk that begins and never ends has thrown an error.
	options.Banner = merge.With(options.Banner, "js", "__esvue.running(1);"+options.Banner["js"])
	options.Footer = merge.With(options.Footer, "js", options.Footer["js"]+"\n__esvue.running(-1);")
	context, err := api.Context(options)
	if err != nil {
		return err.Errors
	}
	s.bundler.dispose()
	s.bundler = &bundler{BuildContext: context, entries: entries}
	return nil
}

// rebuild builds the whole project, which settles its graph and its errors. A change interrupts an idle rebuild.
func (s *Server) rebuild(idle bool) {
	if s.project == nil || s.ctx.Err() != nil {
		return
	}
	defer s.watchInputs()
	s.outdated = false
	problems := s.readPages()
	site := s.site.Load()
	if problems == nil {
		problems = s.prepare(site)
	}
	if problems != nil {
		s.setErrors(problems)
		return
	}

	var result api.BuildResult
	if idle {
		s.idle.Store(&s.bundler.BuildContext)
	}
	loads := s.loads.record(nil, func() { result = s.bundler.Rebuild() })
	if idle && s.idle.Swap(nil) == nil {
		s.outdated = true
		return
	}
	s.relinked = false
	s.log.messages(api.WarningMessage, news(s.bundler.warnings, result.Warnings))
	s.bundler.warnings = result.Warnings
	if len(result.Errors) > 0 {
		s.setErrors(result.Errors)
		return
	}
	meta, err := metafile.Parse(result.Metafile)
	if err != nil {
		s.setErrors(app.Messages(err))
		return
	}
	s.setErrors(nil)
	s.setGraph(newGraph(meta, loads))
	s.current = s.newBundle(site, meta, result.OutputFiles)
	s.bundles.Store(s.current.name, s.current)
	s.dropBundles()
}

// interrupt ends an idle rebuild, if one is running.
func (s *Server) interrupt() {
	if build := s.idle.Swap(nil); build != nil {
		(*build).Cancel()
	}
}

func (s *Server) setGraph(next *graph) {
	if s.graph != nil {
		changed, hidden := next.succeed(s.graph)
		if changed {
			s.revision++
		}
		if hidden {
			s.epoch++
		}
	}
	s.graph = next
}

func (s *Server) newBundle(site *site, meta *metafile.Graph, outputs []api.OutputFile) *bundle {
	s.builds++
	b := &bundle{
		name: s.id + "-" + strconv.Itoa(s.builds), number: s.builds, epoch: s.epoch, revision: s.revision,
		files: map[string][]byte{}, entries: map[string]entry{}, chunks: map[string]string{},
		modules: make(map[string]bool, len(s.graph.modules)),
	}
	for _, output := range outputs {
		b.files[filepath.Base(output.Path)] = output.Contents
	}
	for id := range s.graph.modules {
		b.modules[id] = true
	}
	ids := map[string]string{}
	for file, output := range meta.Outputs {
		if id := withoutAttributes(output.EntryPoint); id != "" {
			b.chunks[id], ids[path.Base(file)] = path.Base(file), id
		}
	}
	for i, name := range site.names() {
		e := entry{start: entryFile(i) + "-start.js", file: entryFile(i) + ".js"}
		e.id = ids[e.file]
		_, order := s.graph.reach([]string{e.id})
		arguments, _ := json.Marshal([]any{b.name, e.id, order}) // plain data always can be
		b.files[e.start] = fmt.Appendf(nil, "__esvue.start(...%s)\n", arguments)
		b.entries[name] = e
	}
	return b
}

// dropBundles frees the bundles that no page can ask for any more.
func (s *Server) dropBundles() {
	used := map[*bundle]bool{s.current: true}
	for tab := range s.tabs {
		used[tab.bundle] = true
	}
	s.bundles.Range(func(name, value any) bool {
		if b := value.(*bundle); !used[b] && (time.Since(b.served) > loadTime || s.isFarBehind(b)) {
			s.bundles.Delete(name)
		}
		return true
	})
}

// isFarBehind bounds the memory that pages can hold by loading, and never connecting, during a storm of edits.
func (s *Server) isFarBehind(b *bundle) bool { return s.builds-b.number > 8 }
