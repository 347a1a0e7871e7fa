package preprocess

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/node"
	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/internal/text/sourcemap"
	"github.com/esvue/esvue/internal/text/splice"
)

const bom = "\uFEFF"

// A job is one source on its way through the tools.
type job struct {
	runner *Runner
	source Source
	finder *finder

	code    string
	origin  *sourcemap.Map // of code; nil while code is the source's text, or if no map is wanted
	parts   []part         // code with its imports, if PostCSS is to join them
	blurred bool           // a problem was found in generated code, with no map to trace it

	mu           sync.Mutex // tools call back from other goroutines
	result       Result
	facts        []fact
	rebased      bool // a file that it loaded has URLs, which now start from its own folder
	unrepeatable bool // the cache cannot stand in for the tool
}

// An output is what a tool made of a job's code.
type output struct {
	Code, Map string
	Files     []string
	Globs     []struct{ Dir, Glob string } // an empty Glob watches only for new files
	Warnings  []node.Error

	Unrepeatable bool // it printed something, or read more than it asked us for
}

func (r *Runner) run(source Source, steps ...func(*job) error) Result {
	j := r.newJob(source)
	j.run(steps)
	if j.blurred && j.result.Diagnostics.HasErrors() { // maps cost too much to make for builds that succeed
		source.SourceMap = true
		traced := r.newJob(source)
		if traced.run(steps); traced.result.Diagnostics.HasErrors() {
			j.result.Diagnostics = traced.result.Diagnostics
		}
	}
	j.result.Code = j.code
	if j.origin != nil {
		j.result.Maps = []string{string(j.origin.JSON())}
	}
	slices.Sort(j.result.Files)
	slices.Sort(j.result.Dirs)
	j.result.Files = slices.DeleteFunc(slices.Compact(j.result.Files), func(path string) bool { return path == source.Path })
	j.result.Dirs = slices.Compact(j.result.Dirs)
	return j.result
}

func (r *Runner) newJob(source Source) *job {
	f := cmp.Or(source.View, new(View)).finder(r.options)
	f.resolve = source.Resolve
	return &job{runner: r, source: source, finder: f, code: source.Text}
}

func (j *job) run(steps []func(*job) error) {
	defer diag.Recover(&j.result.Diagnostics, j.source.File)
	if strings.HasPrefix(j.code, bom) {
		j.edit(func(e *splice.Editor) { e.Remove(0, int32(len(bom))) })
	}
	for _, step := range steps {
		if err := step(j); err != nil {
			j.report(err, false)
			j.code, j.origin = "", nil
			return
		}
	}
}

// call runs a JavaScript tool on the code. Besides args, the tool gets what all of them need.
func (j *job) call(process *node.Process, tool string, args map[string]any, handlers node.Handlers) error {
	args["code"], args["path"], args["root"], args["map"] = j.code, j.source.Path, j.runner.options.Root, j.source.SourceMap
	r := request(tool, "run", args)
	r.Handlers = handlers
	var out *output
	if err := process.Call(r, &out); err != nil || out == nil {
		return err
	}
	return j.take(out)
}

func (j *job) take(out *output) error {
	j.watch(out.Files...)
	j.unrepeatable = j.unrepeatable || out.Unrepeatable
	for _, g := range out.Globs {
		j.watchGlob(g.Dir, g.Glob)
	}
	for _, warning := range out.Warnings {
		j.report(&warning, true)
	}
	m := &sourcemap.Map{}
	if j.source.SourceMap && out.Map != "" {
		var err error
		if m, err = sourcemap.Decode([]byte(out.Map)); err != nil {
			return err
		}
		for i := range m.Sources {
			m.Sources[i].Name = j.fileOf(m.Sources[i].Name)
		}
	}
	j.advance(out.Code, m)
	return nil
}

// fileOf returns the file that a tool's name for a source stands for.
func (j *job) fileOf(name string) string {
	path := paths.FromURL(name)
	if path == "" || strings.HasPrefix(path, j.source.Path+"?") {
		return j.source.Path
	}
	if !filepath.IsAbs(path) {
		return filepath.Join(filepath.Dir(j.source.Path), path)
	}
	return filepath.Clean(path)
}

// advance replaces the code. In m, the source's path stands for the code so far.
func (j *job) advance(code string, m *sourcemap.Map) {
	j.code = code
	if !j.source.SourceMap {
		return
	}
	if i := slices.IndexFunc(m.Sources, func(s sourcemap.Source) bool { return s.Name == j.source.Path }); i >= 0 {
		if m.Sources[i].Text = j.source.Text; j.origin != nil {
			m = m.Through(i, j.origin)
		}
	}
	j.origin = m
}

func (j *job) edit(change func(*splice.Editor)) {
	e := splice.Editor{Source: j.code}
	if change(&e); !e.Edited() {
		return
	}
	code, mappings := e.Apply(j.source.SourceMap)
	var m *sourcemap.Map
	if j.source.SourceMap {
		m = sourcemap.New(code, mappings, sourcemap.Source{Name: j.source.Path, Text: j.code})
	}
	j.advance(code, m)
}

func (j *job) watch(paths ...string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, path := range paths {
		j.result.Files = append(j.result.Files, j.fileOf(path))
	}
}

func (j *job) watchGlob(dir, glob string) {
	dir = j.fileOf(dir)
	j.result.Dirs = append(j.result.Dirs, dir)
	if glob == "" {
		return
	}
	_ = filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err != nil {
			return nil // what cannot be listed cannot be watched
		}
		if entry.IsDir() && path != dir && (entry.Name() == "node_modules" || entry.Name() == ".git") {
			return filepath.SkipDir
		}
		if name, _ := filepath.Rel(dir, path); !entry.IsDir() && doublestar.MatchUnvalidated(glob, filepath.ToSlash(name)) {
			j.watch(path)
		}
		return nil
	})
}

// read returns the text of an imported file.
func (j *job) read(path string) (string, error) {
	j.watch(path)
	file := j.finder.view.file(path)
	return file.text, file.err
}

// report adds an error as a diagnostic, at the place in the user's file that it goes back to.
func (j *job) report(err error, warning bool) {
	d, ok := errors.AsType[diag.Diagnostic](err)
	if !ok {
		thrown, ok := errors.AsType[*node.Error](err)
		if !ok {
			thrown = &node.Error{Message: err.Error()}
		}
		d = j.locate(thrown)
	}
	d.Warning = warning
	if d.File != nil && filepath.IsAbs(d.File.Name) && d.File != j.source.File {
		j.watch(d.File.Name)
	}
	j.result.Diagnostics = append(j.result.Diagnostics, d)
}

func (j *job) locate(e *node.Error) diag.Diagnostic {
	path, line, column := j.fileOf(e.File), int32(max(e.Line-1, 0)), int32(max(e.Column, 0))
	if path == j.source.Path && e.Line > 0 && j.code != j.source.Text {
		var at sourcemap.Segment
		found := false
		if j.blurred = j.origin == nil; !j.blurred {
			at, found = j.origin.Find(line, column)
		}
		if line, column = 0, 0; found {
			path, line, column = j.origin.Sources[at.Source].Name, at.Line, at.Column
		}
	}
	if path != j.source.Path {
		return node.At(path, int(line)+1, int(column), e.Message)
	}
	file := cmp.Or(j.source.File, &diag.File{Name: path, Text: j.source.Text})
	offset := j.source.offsetIn(file, line, column)
	return diag.Diagnostic{File: file, Span: diag.Span{Start: offset, End: offset}, Message: e.Message}
}

// offsetIn finds a place of Text in the file that it is from. That goes by lines, since a Pug block has been dedented.
func (s Source) offsetIn(file *diag.File, line, column int32) int32 {
	own := &diag.File{Text: s.Text}
	at := own.Position(sourcemap.NewLines(s.Text).Offset(line, column))
	start := min(int(s.Offset), len(file.Text))
	for range at.Line - 1 {
		start += strings.IndexByte(file.Text[start:], '\n') + 1
	}
	written, _, _ := strings.Cut(file.Text[start:], "\n")
	return int32(min(start+max(strings.Index(written, at.LineText), 0)+at.Column, len(file.Text)))
}

// watchMissing watches the files that would mend an import which leads nowhere.
func (j *job) watchMissing(d dialect, specifier, dir string) {
	for _, name := range d.names(specifier) {
		j.watch(filepath.Join(dir, name))
	}
}
