package sfc

import (
	"path/filepath"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/project/fscache"
)

// loadTemplate parses a template that has a src or is in another language.
func (j *job) loadTemplate() {
	if j.Template == nil || j.AST != nil {
		return
	}
	block, load := *j.Template, j.options.LoadTemplate
	if block.Lang == "pug" || block.Lang == "jade" {
		block.Content = dedent(block.Content)
	}
	if load == nil {
		load = j.readTemplate
	}
	loaded, err := load(&block)
	if err != nil {
		j.reportLoadError(err)
		return
	}
	j.parseTemplate(loaded)
}

// parseTemplate parses a template whose text is not that of the .vue file.
func (j *job) parseTemplate(loaded *diag.File) {
	file, problems := openText(loaded.Name, loaded.Text)
	if problems == nil {
		j.trees[1], problems = compiler.Parse(file.Text, j.options.forParser(file.Name))
	}
	if j.problems = append(j.problems, problems...); !problems.HasErrors() {
		j.AST = j.trees[1]
	}
}

// readTemplate is the default of Options.LoadTemplate.
func (j *job) readTemplate(b *Block) (*diag.File, error) {
	if b.Lang != "" && b.Lang != "html" {
		return nil, blockProblem(j.File, b.start(),
			"a template in "+js.Quote(b.Lang)+" needs a preprocessor, which a build has and the bare compiler takes as an option")
	}
	name := filepath.FromSlash(b.Src)
	if !filepath.IsAbs(name) {
		name = filepath.Join(filepath.Dir(j.options.Filename), name)
	}
	j.dependencies = append(j.dependencies, name)
	text, err := fscache.ReadText(name)
	return &diag.File{Name: name, Text: text}, err
}

func (j *job) reportLoadError(err error) {
	switch err := err.(type) {
	case diag.Diagnostic:
		j.problems = append(j.problems, err)
	case interface{ Unwrap() []error }:
		for _, one := range err.Unwrap() {
			j.reportLoadError(one)
		}
	default:
		j.fail(j.Template.start(), "cannot load the template: "+err.Error())
	}
}

// compileLoadedTemplate fits a template whose text is not in the .vue file into that file's module.
func (j *job) compileLoadedTemplate(options TemplateOptions) compiler.Result {
	dir, err := filepath.Rel(filepath.Dir(j.options.Filename), filepath.Dir(options.AST.File.Name))
	if j.Template.Src != "" && err == nil && dir != "." {
		options.AssetURLs.Dir = filepath.ToSlash(dir)
	}
	options.SourceMap = false
	render := compileTemplate(options)
	render.Mappings = []Mapping{{Original: j.Template.Start}}
	return render
}
