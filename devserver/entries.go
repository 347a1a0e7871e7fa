package devserver

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/devserver/internal/graph"
	"github.com/esvue/esvue/internal/build/page"
	"github.com/esvue/esvue/internal/bundler/messages"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/node/preprocess"
	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/internal/web/media"
)

// warmUp links what is most likely to be asked for first.
func (s *Server) warmUp() {
	site := s.site.Load()
	if s.project == nil || s.project.warm {
		return
	}
	s.project.warm = true
	first := append(s.scriptEntries(), indexPage)[0]
	if site.hasPage(indexPage) {
		first = indexPage
	}
	if isFile(site.fileOf(first)) {
		_, _, problems := s.linkEntry(first)
		s.report(problems)
	}
}

func (s *Server) addScript(name string) {
	if !slices.Contains(s.scripts, name) {
		s.scripts = append(s.scripts, name)
	}
}

// scriptEntries lists the scripts that the pages of other servers may load.
func (s *Server) scriptEntries() []string {
	site := s.site.Load()
	inputs := slices.DeleteFunc(slices.Clone(site.inputs), func(name string) bool { return media.Type(name) != "" })
	names := slices.DeleteFunc(slices.Concat(inputs, s.scripts), func(name string) bool { return page.IsHTML(name) || !isFile(site.fileOf(name)) })
	slices.Sort(names)
	return slices.Compact(names)
}

// entryModule returns the module for a page or a script entry, which it reads unless that has gone well before.
func (s *Server) entryModule(name string) (*graph.Module, []api.Message) {
	if read, known := s.project.read.Get(name); !known || read.err != nil {
		site := s.site.Load()
		if _, err := s.readPage(site, name, escapePath(site.base+name)); err != nil {
			return nil, messages.Of(err)
		}
	}
	s.doChores()
	return s.project.graph.Entry(name), nil
}

// linkEntry returns the piece that runs an entry in an empty page, and the entry's place among its roots. Nothing says
// which script entries a page will load, so they are linked together, and share their modules.
func (s *Server) linkEntry(name string) (_ *piece, place int, _ []api.Message) {
	if len(s.errors) > 0 {
		return nil, 0, s.errors
	}
	entry, problems := s.entryModule(name)
	if problems != nil {
		return nil, 0, problems
	}
	if group := s.scriptEntries(); len(group) > 1 && slices.Contains(group, name) {
		job := graph.Job{Apart: true}
		for _, other := range group {
			if m, _ := s.entryModule(other); m != nil {
				job.Roots = append(job.Roots, m)
			}
		}
		if linked, _ := s.pieceFor(job, ""); linked != nil { // else the error may be another entry's
			return linked, slices.Index(job.Roots, entry), nil
		}
	}
	linked, problems := s.pieceFor(graph.Job{Roots: []*graph.Module{entry}}, "")
	return linked, 0, problems
}

func (s *Server) isEntry(name string) bool {
	site := s.site.Load()
	if s.project == nil || slices.Contains(site.inputs, name) || slices.Contains(s.scripts, name) {
		return true
	}
	_, wasRead := s.project.read.Get(name)
	return wasRead || site.hasPage(name)
}

// entryScript returns a module that loads an entry as it is now, or nil if there is no such entry. While there are errors
// it has the client show them.
func (s *Server) entryScript(name string) (script []byte) {
	s.locked(func() {
		if !s.isEntry(name) {
			return
		}
		s.catchUp()
		site := s.site.Load()
		script = importOf(site.url("client/main.js"))
		linked, place, _ := s.linkEntry(name)
		if linked == nil {
			script = fmt.Appendf(script, "__esvue.fail(%s)\n", js.Quote(page.Namespace+":"+name))
			return
		}
		read, _ := s.project.read.Get(name)
		script = append(script, importOf(site.url(linked.name+"/"+startName(place))+"?at="+strconv.FormatInt(read.at, 10))...)
		script = append(script, importOf(site.url(linked.name+"/"+graph.ScriptName(place)))...)
		script = append(script, "__esvue.end()\n"...)
	})
	return script
}

func importOf(url string) []byte { return []byte("import " + js.Quote(url) + "\n") }

// serveLoad answers a page that wants some modules, and has others, with the URL of a script that runs them.
func (s *Server) serveLoad(w http.ResponseWriter, r *http.Request, site *site) {
	var asked struct{ IDs, Have []string }
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, longestReport)).Decode(&asked); err != nil || len(asked.IDs) == 0 {
		http.Error(w, "this takes the ids of modules", http.StatusBadRequest)
		return
	}
	have, digest := make(map[string]bool, len(asked.Have)), uint64(0)
	for _, id := range asked.Have {
		have[id], digest = true, digest+xxhash.Sum64String(id)
	}
	var answer struct {
		Piece    string    `json:"piece"`
		Script   string    `json:"script"`
		Problems []problem `json:"problems"`
	}
	s.locked(func() {
		linked, problems := s.linkIDs(asked.IDs, func(m *graph.Module) bool { return have[m.ID] }, strconv.FormatUint(digest, 36))
		if answer.Problems = problemsOf(problems); linked == nil {
			s.report(problems)
		} else {
			answer.Piece, answer.Script = linked.name, graph.ScriptName(0)
		}
	})
	site.setHeaders(w, r)
	w.Header().Set("Content-Type", "application/json")
	if answer.Piece == "" {
		w.WriteHeader(http.StatusInternalServerError)
	}
	_ = json.NewEncoder(w).Encode(answer) // the page has gone
}

// linkIDs links modules that the graph knows, and entries.
func (s *Server) linkIDs(ids []string, has func(*graph.Module) bool, digest string) (*piece, []api.Message) {
	if len(s.errors) > 0 {
		return nil, s.errors
	}
	job := graph.Job{Has: has}
	for _, id := range ids {
		m := s.project.graph.Get(id)
		if name, ok := strings.CutPrefix(id, page.Namespace+":"); ok && s.isEntry(name) {
			var problems []api.Message
			if m, problems = s.entryModule(name); problems != nil {
				return nil, problems
			}
		}
		if m == nil {
			return nil, messages.Of(fmt.Errorf("%s is no longer part of the project: reload the page", id))
		}
		job.Roots = append(job.Roots, m)
	}
	return s.pieceFor(job, digest)
}

// serveModule answers for the URL that Vite gives a module or an asset, if the project's entries reach that.
func (s *Server) serveModule(w http.ResponseWriter, r *http.Request, site *site, name string) (served bool) {
	_, isNamed := site.project.named.Get(name)
	destination := r.Header.Get("Sec-Fetch-Dest")
	isSource := strings.HasPrefix(name, "@") || isNamed || destination == "script" || isFile(site.fileOf(path.Clean("/"+name)))
	if !isSource || page.IsHTML(name) || destination == "document" && media.Type(name) == "" {
		return false
	}
	var kind, file string
	var contents []byte
	isEntry := false
	s.locked(func() {
		if s.project != site.project {
			return
		}
		if wantsFile(r, name) {
			file = s.findFile(site, name, isNamed)
			return
		}
		switch m := s.findModule(site, name, r.URL.Query(), isNamed); {
		case m == nil:
		case destination == "style" || preprocess.LangOf(name) != "" && strings.Contains(r.Header.Get("Accept"), "text/css"):
			kind, contents = ".css", []byte(s.linkSheet(m, r.URL.Path))
		case m.File() == site.fileOf(name) && r.URL.RawQuery == "" && (s.isEntry(name) || slices.ContainsFunc(m.Importers(), isPageEntry)):
			s.addScript(name)
			isEntry = true
		default:
			kind, contents = ".js", s.moduleScript(site, m)
		}
	})
	if isEntry {
		kind, contents = ".js", s.entryScript(name)
	}
	if file != "" {
		return site.sendFile(w, r, file)
	}
	if contents != nil {
		site.send(w, r, kind, contents)
	} else if destination == "script" || destination == "style" {
		s.log.problem(errors.New(r.URL.EscapedPath() + " is not served, as no entry of the project imports it: add it to the inputs"))
	}
	return contents != nil
}

// wantsFile reports whether a request is for a file as it is: an asset, data, or a classic script.
func wantsFile(r *http.Request, name string) bool {
	isClassic := r.Header.Get("Sec-Fetch-Dest") == "script" && r.Header.Get("Sec-Fetch-Mode") == "no-cors"
	return isClassic || !r.URL.Query().Has("import") && (media.Type(name) != "" || path.Ext(name) == ".json")
}

func isPageEntry(m *graph.Module) bool { return page.IsHTML(m.PageName()) }

// explore links the inputs that no page has asked for yet, to learn what they reach.
func (s *Server) explore(site *site) {
	if !s.project.explored {
		s.project.explored = true
		for _, name := range site.inputs {
			if media.Type(name) == "" {
				s.linkEntry(name) // errors show when a page loads it
			}
		}
	}
}

// findFile returns the file for a name, if that is an input or a page or module refers to it, or else "".
func (s *Server) findFile(site *site, name string, isNamed bool) string {
	file := site.fileOf(name)
	if isNamed && site.checkFile(file, site.settings.Root) == nil {
		return file
	}
	s.explore(site)
	if rest, ok := strings.CutPrefix(name, "@fs/"); ok {
		file = paths.FromURL("file:///" + escapePath(rest))
	}
	if site.isPrivate(name, file) || len(s.project.graph.MadeFrom(file)) == 0 && !slices.Contains(site.inputs, name) {
		return ""
	}
	return file
}

// findModule returns the module for a URL, if it is an entry, is named by a page, or is imported by either.
func (s *Server) findModule(site *site, name string, query url.Values, isNamed bool) *graph.Module {
	if site.isPrivate(name, site.fileOf(name)) {
		return nil
	}
	specifier := "/" + name
	for _, key := range []string{"t", "v", "import", "direct"} {
		query.Del(key)
	}
	if len(query) > 0 {
		specifier += "?" + strings.TrimSuffix(strings.ReplaceAll(query.Encode(), "=&", "&"), "=")
	}
	m := s.project.graph.Find(specifier, isNamed || s.isEntry(name))
	if m == nil {
		s.explore(site)
		m = s.project.graph.Find(specifier, false)
	}
	return m
}

// linkSheet returns the CSS for a link element, which open pages fetch again when it changes.
func (s *Server) linkSheet(m *graph.Module, path string) string {
	s.catchUp()
	if s.project == nil {
		return ""
	}
	s.project.graph.Refresh([]*graph.Module{m})
	s.project.links[path] = &link{m, m.Hash}
	s.wake()
	return m.CSS()
}

// A link is a sheet that pages load by URL, and the version that they last got.
type link struct {
	module *graph.Module
	hash   string
}

// moduleScript returns a module that runs m once the page's entries have run, and has its exports.
func (s *Server) moduleScript(site *site, m *graph.Module) []byte {
	s.project.graph.Refresh([]*graph.Module{m})
	script := fmt.Appendf(importOf(site.url("client/main.js")), "const all = await __esvue.enter(%s)\n", js.Quote(m.ID))
	for i, name := range m.Exports() {
		script = fmt.Appendf(script, "const export%d = all[%s]\nexport { export%[1]d as %[2]s }\n", i, js.Quote(name))
	}
	return script
}
