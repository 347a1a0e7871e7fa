package plugin

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/bundler/loaders"
	"github.com/esvue/esvue/internal/bundler/stack"
	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/sfc"
)

// compiled is a .vue file after the compiler. It is shared between builds, and never changed.
type compiled struct {
	sfc.Result
	component     Component
	namespace     string
	customElement bool
	sourceMap     string
	warnings      []api.Message // from preprocessing its template
}

func (b *build) loadComponent(args api.OnLoadArgs) api.OnLoadResult {
	m := &Module{Path: args.Path, Namespace: args.Namespace, Suffix: args.Suffix, WantsMap: b.sourceMap}
	c := b.compileModule(m)
	if c == nil {
		if len(m.Errors) == 0 {
			return api.OnLoadResult{}
		}
		return m.Result()
	}
	b.vueCheck.Do(func() { m.fail(b.checkVue(m.Path)) })
	if c.Vapor {
		m.fail(b.checkVapor(m.Path))
	}

	m.Component, m.Code, m.Loader = &c.component, c.Module, loaders.OfFile("."+c.Lang)
	if m.WantsMap {
		m.Maps, m.compilerMap = append(m.Maps, c.sourceMap), c.sourceMap
	}
	if loaders.Syntax(m.Loader).JSX {
		m.Code += b.jsxPragma(m.Code)
	}
	m.run(b.After)
	b.remember(origin{m.Path, m.Suffix, c.File, diag.Span{End: int32(len(c.File.Text))}, func() (string, []sfc.Mapping) {
		again, _ := b.compile(&Module{Path: m.Path, Namespace: m.Namespace, Code: c.File.Text, WantsMap: true})
		return again.Module, again.Mappings
	}})
	result := m.Result()
	result.PluginData = c
	return result
}

// compileModule takes a component from its file through the compiler. It returns nil after an error, and for a
// virtual module that no step supplies.
func (b *build) compileModule(m *Module) *compiled {
	if m.Namespace == "file" {
		var err error
		m.Code, err = fscache.ReadText(m.Path)
		m.fail(err)
		// Vue keeps carriage returns in attributes and text areas. A checkout on Windows must give the same app.
		m.Code = strings.ReplaceAll(m.Code, "\r\n", "\n")
	}
	if !m.run(b.Before) || m.Namespace != "file" && m.Code == "" {
		return nil
	}

	key := cacheKey{b.settings, m.Namespace, m.Path}
	c, read, ok := b.components.get(key, m.Code, &b.files)
	if !ok {
		if c, read = b.compile(m); !c.Diagnostics.HasErrors() {
			b.components.put(key, m.Code, c, read, &b.files)
		}
	}
	m.WatchFiles = append(m.WatchFiles, read...)
	m.Warnings = append(m.Warnings, c.warnings...)
	if m.report(c.Diagnostics); len(m.Errors) > 0 {
		return nil
	}
	return c
}

// compile also returns the other files that it read.
func (b *build) compile(m *Module) (*compiled, []string) {
	c := &compiled{namespace: m.Namespace, customElement: b.CustomElement(m.Path)}
	var template foreignTemplate
	options := sfc.Options{
		Filename:           m.Path,
		Name:               nameFrom(b.root, m.Path),
		Production:         b.production,
		SSR:                b.SSR,
		Vapor:              b.Vapor,
		SeparateRender:     b.SeparateRender,
		CustomElement:      c.customElement,
		HMR:                b.HMR,
		Devtools:           b.devtools,
		SourceMap:          m.WantsMap,
		Template:           b.Template,
		PropsDestructure:   b.PropsDestructure,
		ImportCustomBlocks: b.CustomBlock != nil,
		SkipStyles:         true,
		Types:              &b.types,
		LoadTemplate: func(block *sfc.Block) (*diag.File, error) {
			<-b.turns // this may wait for another process
			defer func() { b.turns <- struct{}{} }()
			return template.load(b, m, block)
		},
	}
	if b.ComponentID != nil {
		options.ID = b.ComponentID(options.Name, m.Code)
	}
	if project := b.packages.In(b.root); project != nil {
		options.Project = project.Name
	}
	b.turns <- struct{}{}
	stack.Grow(len(m.Code)) // only now, so that the files that wait hold small stacks
	c.Result = sfc.Compile(m.Code, options)
	<-b.turns
	c.component = Component{Path: m.Path, ID: c.ID, Hashes: c.Hashes}
	if m.WantsMap && !c.Diagnostics.HasErrors() {
		c.sourceMap = string(c.SourceMap(sourceName(m.Path)))
	}
	if template.module == nil {
		return c, c.Dependencies
	}
	template.relocate(c.Diagnostics)
	c.warnings = template.module.Warnings
	return c, slices.Concat(c.Dependencies, template.module.WatchFiles)
}

// nameFrom returns a file's name in the output, which holds nothing of the machine.
func nameFrom(root, path string) string {
	name, err := filepath.Rel(root, path)
	if err != nil {
		name = filepath.Base(path) // on another drive, or virtual
	}
	name = filepath.ToSlash(name)
	// How far away a linked or hoisted package lies is the package manager's business.
	if i := strings.Index(name, "/node_modules/"); i >= 0 && strings.HasPrefix(name, "../") {
		return name[i+1:]
	}
	return name
}

// jsxPragma chooses Vue's JSX runtime over esbuild's default, React's, unless the build or the file has chosen.
func (b *build) jsxPragma(code string) string {
	options := b.esbuild.InitialOptions
	if options.JSXFactory != "" || options.JSXImportSource != "" || options.JSX == api.JSXPreserve || strings.Contains(code, "@jsx") {
		return ""
	}
	return "\n// @jsxRuntime automatic\n// @jsxImportSource vue\n"
}

// A foreignTemplate is a <template> with a src, or in another language.
type foreignTemplate struct {
	module *Module
	html   *diag.File // if it was preprocessed
}

func (t *foreignTemplate) load(b *build, component *Module, block *sfc.Block) (*diag.File, error) {
	file := &diag.File{Name: component.Path, Text: strings.TrimPrefix(component.Code, byteOrderMark)}
	m := b.openBlock(component.Path, component.Namespace, file, block, 0)
	m.WantsMap = false
	t.module = m
	if lang := m.Block.Lang; len(m.Errors) == 0 && (lang == "" || lang == "html" || block.Lang == "" && lang != "pug") {
		return m.Block.File, nil
	}
	if m.run(b.preprocessStep()) {
		t.html = &diag.File{Name: m.Path, Text: m.Code}
		return t.html, nil
	}
	var problems diag.List
	for _, message := range m.Errors {
		problem, ok := message.Detail.(diag.Diagnostic)
		if !ok {
			problem = diag.Diagnostic{File: file, Span: diag.Span{Start: block.Start, End: block.Start}, Message: message.Text}
		}
		problems = append(problems, problem)
	}
	return nil, problems.Err()
}

// relocate moves problems from the HTML, which nobody wrote, to the text that it was made from.
func (t *foreignTemplate) relocate(problems diag.List) {
	for i, problem := range problems {
		if t.html != nil && problem.File != nil && problem.File.Text == t.html.Text {
			file := t.module.Block.File
			problems[i].File, problems[i].Span = file, findText(file, t.module.Block.span(), t.html.Text[problem.Start:problem.End])
		}
	}
}
