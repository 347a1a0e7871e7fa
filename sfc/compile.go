package sfc

import (
	"cmp"
	"strings"
	"sync"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/base/nocopy"
	"github.com/esvue/esvue/internal/text/splice"
	"github.com/esvue/esvue/sfc/internal/script"
)

// Compile turns the text of a .vue file into a module. It reports the problems of all blocks, not only the first.
func Compile(source string, options Options) Result { return compile(source, &options, nil) }

// CompileBorrowed is Compile for a caller that passes many results on at once. It spares a copy of the module: the result
// is valid only until use returns. Nothing holds on to source after that, so its memory can be used again too.
func CompileBorrowed(source string, options Options, use func(Result)) {
	var lender *job
	use(compile(source, &options, &lender))
	if lender != nil {
		lender.finish()
	}
}

// compile, given a place for the job, leaves the module in that job's memory, and the job to be finished.
func compile(source string, options *Options, lender **job) (result Result) {
	result.File = &diag.File{Name: options.Filename, Text: source}
	defer diag.Recover(&result.Diagnostics, result.File)

	j := startJob(source, options)
	j.lends = lender != nil
	if j.trees[0] != nil {
		j.compileModule(&result)
	}
	result.File, result.ID, result.Vapor = j.File, j.options.ID, j.options.Vapor
	result.Dependencies, result.Diagnostics = j.dependencies, j.problems
	if j.lends {
		*lender = j
	} else {
		j.finish()
	}
	return result
}

// A job is the compilation of one file. Jobs are pooled for the sake of their memory; after a panic one is dropped.
type job struct {
	script script.Compiler
	out    splice.Buffer
	jobState
}

// jobState is what starts from zero for each file.
type jobState struct {
	options Options
	Descriptor
	trees        [2]*compiler.AST // of the file, and of a template from elsewhere
	lends        bool             // the result may point into out
	lang         string
	render       compiler.Result
	dependencies []string
	problems     diag.List
}

var jobs = sync.Pool{New: func() any { return new(job) }}

// maxPooledOutput keeps one huge file from pinning its memory.
const maxPooledOutput = 1 << 20

// startJob parses the file, and fills in the options' defaults.
func startJob(source string, options *Options) *job {
	j := newJob(options)
	j.trees[0], j.problems = j.parse(source, options)
	j.fillDefaults()
	return j
}

func newJob(options *Options) *job {
	j := jobs.Get().(*job)
	j.options = *options
	j.out.Reset(options.SourceMap)
	return j
}

func (j *job) fillDefaults() {
	o := &j.options
	o.Name = cmp.Or(o.Name, baseName(o.Filename))
	if o.ID = strings.TrimPrefix(o.ID, "data-v-"); o.ID == "" {
		o.ID = defaultID(o, j.File.Text)
	} else if !isValidID(o.ID) {
		j.fail(diag.Span{}, `the scope id can have only letters, digits, "-" and "_"`)
	}
	if j.Vapor && j.hasOnlyPlainScript() {
		j.fail(j.Script.start(), "a Vapor component needs <script setup>, not a plain <script> alone")
	}
	o.Vapor = j.Vapor || o.Vapor && !j.hasOnlyPlainScript()
}

// finish recycles the job. Nodes that a user's transform saw are left to the garbage collector: it may have kept them.
func (j *job) finish() {
	for _, tree := range j.trees {
		if tree != nil && !j.options.Template.Compiler.HasUserTransforms() {
			tree.Release()
		}
	}
	j.script.Reset()
	j.jobState = jobState{}
	if cap(j.out.Bytes) <= maxPooledOutput {
		jobs.Put(j)
	}
}

func (j *job) fail(span diag.Span, message string) {
	j.problems = appendBounded(j.problems, blockProblem(j.File, span, message))
}

func (j *job) compileModule(result *Result) {
	j.loadTemplate()
	j.analyzeScript()
	render := j.compileTemplate()
	styles := j.compileStyles()
	if j.problems.HasErrors() {
		return
	}

	parts := j.writeModule(render)
	result.Module, result.Mappings = j.output()
	result.Code, result.Lang = result.Module[:parts.renderEnd], j.lang
	result.Styles, result.CustomBlocks = styles, j.CustomBlocks
	if j.options.HMR {
		result.Hashes = j.hashes(result.Module, parts)
	}
}

// output copies what was written out of the job's memory, unless that is lent.
func (j *job) output() (string, []Mapping) {
	if j.lends {
		return nocopy.String(j.out.Bytes), j.out.Mappings
	}
	return string(j.out.Bytes), append([]Mapping(nil), j.out.Mappings...)
}

// inlines reports whether setup() returns the render function.
func (j *job) inlines() bool {
	o := &j.options
	return o.Production && !o.SeparateRender && !o.Devtools && j.ScriptSetup != nil && (j.Template == nil || j.Template.Src == "")
}

// compileTemplate returns nil if there is no template.
func (j *job) compileTemplate() *compiler.Result {
	if j.AST == nil {
		return nil
	}
	o := &j.options
	options := TemplateOptions{
		AST:              j.AST,
		Filename:         o.Filename,
		ID:               o.ID,
		Scoped:           j.hasScopedStyle(),
		Slotted:          j.Slotted,
		Production:       o.Production,
		SSR:              o.SSR,
		Vapor:            o.Vapor,
		Inline:           j.inlines(),
		SourceMap:        o.SourceMap,
		FunctionName:     j.renderName(),
		TemplateSettings: o.Template,
	}
	if o.SSR && !j.problems.HasErrors() { // the script has reported a bad one, and in its place
		options.CSSVars = script.SSRCSSVars(j.CSSVars, o.ID, o.Production)
	}
	if j.hasScript() {
		options.Bindings = j.script.Bindings()
	}
	if j.trees[1] != nil {
		j.render = j.compileLoadedTemplate(options)
	} else {
		j.render = compileTemplate(options)
	}
	j.problems = append(j.problems, j.render.Diagnostics...)
	return &j.render
}

func (j *job) renderName() string {
	if j.options.SSR {
		return "_sfc_ssrRender"
	}
	return "_sfc_render"
}

func (j *job) compileStyles() []Style {
	if len(j.Styles) == 0 {
		return nil
	}
	o := &j.options
	styles := make([]Style, len(j.Styles))
	for i, b := range j.Styles {
		styles[i].Block = b
		if b.Module != "" && o.CustomElement {
			j.fail(b.start(), "a custom element cannot have a <style module>")
		}
		if o.SkipStyles || b.Src != "" || !isPlainCSS(b.Lang) {
			continue
		}
		sheet := CompileStyle(StyleOptions{
			Source: b.Content, File: j.File, Offset: b.Start,
			ID: o.ID, Scoped: b.Scoped, Production: o.Production, SourceMap: o.SourceMap,
		})
		styles[i] = Style{Block: b, Compiled: true, CSS: sheet.Code, Mappings: sheet.Mappings}
		j.problems = appendBounded(j.problems, sheet.Diagnostics...)
	}
	return styles
}

func isPlainCSS(lang string) bool {
	return lang == "" || lang == "css" || lang == "postcss" || lang == "pcss"
}
