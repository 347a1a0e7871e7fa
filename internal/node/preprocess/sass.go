package preprocess

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bep/godartsass/v2"

	"github.com/esvue/esvue/internal/node"
	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/internal/text/sourcemap"
)

// A Sass is the processes for Sass alone, native or Node: it is busy for long, and the rest can go on meanwhile.
type Sass struct {
	root         string
	workers      []*node.Process // each starts when it is first taken
	idle, unused chan *node.Process
	binary       func() string // "" if Sass runs in Node
	logged       atomic.Int64  // how many messages native Sass has printed

	mu     sync.Mutex
	native *godartsass.Transpiler
}

// NewSass starts nothing. A child of Node's, if one is needed, is like beside.
func NewSass(root string, beside *node.Process) *Sass {
	const mostWorkers = 4 // each takes half a second to load Sass, and 100 MB
	s := &Sass{root: root, workers: make([]*node.Process, min(runtime.GOMAXPROCS(0), mostWorkers))}
	s.binary = sync.OnceValue(func() string { return findSassBinary(root) })
	s.idle, s.unused = make(chan *node.Process, len(s.workers)), make(chan *node.Process, len(s.workers))
	for i := range s.workers {
		s.workers[i] = beside.Sibling()
		s.unused <- s.workers[i]
	}
	s.idle <- <-s.unused
	return s
}

// takeWorker waits for a child of Node's that compiles nothing else. Another is started only for a wait that shows it
// will repay its own start.
func (s *Sass) takeWorker() (worker *node.Process, release func()) {
	const patience = 1500 * time.Millisecond
	select {
	case worker = <-s.idle:
	case <-time.After(patience):
		select {
		case worker = <-s.idle:
		case worker = <-s.unused:
		}
	}
	return worker, func() { s.idle <- worker }
}

// Warm starts Sass in the background, if the project's package.json lists it.
func (s *Sass) Warm(mayStartNode bool) {
	project := newFinder(Options{}).packages.In(s.root)
	if project == nil || !project.DependsOn("sass") && !project.DependsOn("sass-embedded") {
		return
	}
	if native, err := s.transpiler(); native == nil && err == nil && mayStartNode {
		s.workers[0].Notify(request("sass", "warm", s.root))
	}
}

// Stop ends the process. A later use starts it again.
func (s *Sass) Stop() {
	for _, worker := range s.workers {
		worker.Restart()
	}
	s.mu.Lock()
	native := s.native
	s.mu.Unlock()
	s.discard(native)
}

func (s *Sass) discard(native *godartsass.Transpiler) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if native != nil && native == s.native {
		_ = native.Close() // it only says how the process ended
		s.native = nil
	}
}

// transpiler returns nil if there is no native Sass.
func (s *Sass) transpiler() (_ *godartsass.Transpiler, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.native == nil && s.binary() != "" {
		s.native, err = godartsass.Start(godartsass.Options{
			DartSassEmbeddedFilename: s.binary(), Timeout: node.DefaultTimeout, Stderr: s.workers[0].Output(),
			LogEventHandler: func(event godartsass.LogEvent) {
				if event.Type != godartsass.LogEventTypeDeprecated {
					s.logged.Add(1)
					_, _ = fmt.Fprintln(s.workers[0].Output(), "sass:", strings.TrimPrefix(strings.TrimPrefix(event.Message, "file://"), entryScheme+"://"))
				}
			},
		})
	}
	return s.native, err
}

// binaryVersion tells one native Sass from another.
func (s *Sass) binaryVersion() string {
	info, err := os.Stat(s.binary())
	if err != nil {
		return ""
	}
	return fmt.Sprint(s.binary(), info.Size(), info.ModTime().UnixNano())
}

// findSassBinary prefers the project's sass-embedded, then its sass (for which it returns ""), then Dart Sass on the PATH.
func findSassBinary(root string) string {
	f := newFinder(Options{Root: root})
	if embedded := f.installed("sass-embedded", root); embedded != "" {
		system := strings.NewReplacer("windows", "win32").Replace(runtime.GOOS)
		processor := strings.NewReplacer("amd64", "x64", "386", "ia32").Replace(runtime.GOARCH)
		if musl, _ := filepath.Glob("/lib/ld-musl-*"); musl != nil && !f.fs.IsDir("/lib64") {
			system += "-musl"
		}
		if folder := f.installed("sass-embedded-"+system+"-"+processor, embedded); folder != "" {
			if binary, err := exec.LookPath(filepath.Join(folder, "dart-sass", "sass")); err == nil {
				return binary
			}
		}
	}
	if binary, err := exec.LookPath("sass"); err == nil && f.installed("sass", root) == "" {
		if exec.Command(binary, "--embedded", "--version").Run() == nil {
			return binary
		}
	}
	return ""
}

// entryScheme is the scheme of the source's own URL. With "file", native Sass would load its neighbours by itself.
const entryScheme = "esvue"

func (j *job) sass(language Language) error {
	d := sassDialect(append(slices.Clone(language.LoadPaths), j.runner.options.Root))
	compile := func(j *job) error { return j.compileSass(language, d) }
	if language.Options != 0 && language.Plain == nil {
		return compile(j) // its options hold functions, which may depend on anything
	}
	inputs := []string{j.versionOf("sass", "sass-embedded"), j.runner.sass.binaryVersion(), string(language.Plain), strings.Join(d.loadPaths, "\x00")}
	return j.cached("sass", inputs, func() error { return j.sassShared(d, compile) })
}

func (j *job) compileSass(language Language, d dialect) error {
	importer := &sassImporter{job: j, dialect: d}
	handlers := node.Handlers{"canonicalize": node.Typed(importer.CanonicalizeURL), "load": node.Typed(importer.Load)}
	args := map[string]any{"indented": j.source.Lang == "sass"}
	if language.Options != 0 && language.Plain == nil { // they hold functions, which live beside the config
		args["options"] = language.Options
		return j.call(j.runner.node, "sass", args, handlers)
	}
	native, err := j.runner.sass.transpiler()
	if err != nil {
		return err
	}
	if native != nil {
		return j.nativeSass(native, importer)
	}
	args["plain"] = language.Plain
	worker, release := j.runner.sass.takeWorker()
	defer release()
	return j.call(worker, "sass", args, handlers)
}

func (j *job) nativeSass(native *godartsass.Transpiler, importer *sassImporter) error {
	logged := j.runner.sass.logged.Load()
	result, err := native.Execute(godartsass.Args{
		Source: j.code, URL: entryScheme + strings.TrimPrefix(paths.ToURL(j.source.Path), "file"),
		SourceSyntax: godartsass.ParseSourceSyntax(j.source.Lang), ImportResolver: importer,
		EnableSourceMap: j.source.SourceMap, SourceMapIncludeSources: j.source.SourceMap,
	})
	if failure, ok := errors.AsType[godartsass.SassError](err); ok {
		path, text := j.fileOf(failure.Span.Url), j.code
		if path != j.source.Path {
			text = importer.loaded[path]
		}
		return &node.Error{Message: failure.Message, File: path, Line: lineAt(text, failure.Span.Start.Offset), Column: failure.Span.Start.Column}
	}
	if err != nil {
		j.runner.sass.discard(native) // the next call starts another
		return fmt.Errorf("the Sass process failed: %w", err)
	}
	return j.take(&output{Code: result.CSS, Map: result.SourceMap, Unrepeatable: j.runner.sass.logged.Load() != logged})
}

// lineAt returns the line, from 1, of an offset in UTF-16 units.
func lineAt(text string, units int) int {
	for at, r := range text {
		if units <= 0 {
			text = text[:at]
			break
		}
		if units--; r > 0xFFFF {
			units--
		}
	}
	line, _ := sourcemap.NewLines(text).Position(int32(len(text)))
	return int(line) + 1
}

// A sassImporter serves one compilation, whose questions come one at a time.
type sassImporter struct {
	job     *job
	dialect dialect

	missed string            // the last path that was not there
	loaded map[string]string // by path
}

// CanonicalizeURL resolves an import. Sass first asks for it as a file URL beside the importing file, then as it is
// written; only the first question tells which folder that is.
func (s *sassImporter) CanonicalizeURL(url string) (string, error) {
	var found string
	if strings.HasPrefix(url, "file:") || strings.HasPrefix(url, entryScheme+":") {
		s.missed = paths.FromURL(url)
		beside := s.dialect
		beside.loadPaths = nil
		found = s.job.find(beside, "./"+filepath.Base(s.missed), filepath.Dir(s.missed))
	} else {
		specifier := url
		if !strings.Contains(url, ":") {
			specifier = strings.TrimPrefix(filepath.ToSlash(paths.FromURL("file:///"+strings.ReplaceAll(url, "#", "%23"))), "/")
		}
		dir, asked := strings.CutSuffix(filepath.ToSlash(s.missed), "/"+specifier)
		if !asked {
			dir = filepath.Dir(s.job.source.Path)
		}
		if found = s.job.find(s.dialect, specifier, filepath.FromSlash(dir)); found == "" {
			s.job.watchMissing(s.dialect, specifier, dir)
		}
	}
	if found == "" {
		return "", nil
	}
	s.missed = ""
	return paths.ToURL(found), nil
}

// Load reads a file that CanonicalizeURL found.
func (s *sassImporter) Load(url string) (godartsass.Import, error) {
	file, err := s.job.loadPartial(paths.FromURL(url))
	if s.loaded == nil {
		s.loaded = map[string]string{}
	}
	s.loaded[file.Path] = file.Text
	return godartsass.Import{Content: file.Text, SourceSyntax: godartsass.ParseSourceSyntax(LangOf(file.Path))}, err
}
