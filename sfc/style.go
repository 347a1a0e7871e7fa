package sfc

import (
	"strings"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/sfc/internal/css"
)

// StyleOptions configure [CompileStyle]. The zero value only checks the CSS.
type StyleOptions struct {
	// Source is plain CSS: run preprocessors first.
	Source string
	// Filename is the path of the file that Source is from.
	Filename string
	// File, if not nil, is the file that holds Source, from byte Offset on. Mappings and diagnostics then point into
	// it instead of into Source, and Filename defaults to its name.
	File   *diag.File
	Offset int32

	// ID is the component's scope id, with or without "data-v-". Scoped needs it, and without it v-bind() stays.
	ID     string
	Scoped bool
	// Production must be as it is for the component's script: it changes the names of v-bind()'s variables.
	Production bool
	// SourceMap asks for mappings.
	SourceMap bool
	// Modules, if not nil, makes the sheet a CSS module. For one that is also scoped, ask for both in one call: the
	// module's :global comes first.
	Modules *ModuleOptions
}

// ModuleOptions configure a CSS module, as Vite's css.modules does: Root, ScopedName, HashPrefix, LocalsConvention,
// Global, ExportGlobals, and Load for the files that composes and @value name. The zero value works.
type ModuleOptions = css.ModuleOptions

// A ModuleClass is one Name and Value of the object that a CSS module gives to scripts.
type ModuleClass = css.Export

// A StyleResult is compiled CSS. With errors, it has only Dependencies and Diagnostics.
type StyleResult struct {
	Code     string
	Mappings []Mapping
	// Classes holds what a CSS module exports, in order: classes, ids, keyframes and values.
	Classes []ModuleClass
	// Dependencies lists the files that a CSS module takes names from. Their CSS is part of Code.
	Dependencies []string
	Diagnostics  diag.List
}

// CompileStyle checks the CSS of one style block or file, scopes it, replaces v-bind(), and renames the locals of a
// CSS module.
func CompileStyle(options StyleOptions) (result StyleResult) {
	file := &diag.File{Name: options.Filename, Text: options.Source}
	if file.Name == "" && options.File != nil {
		file.Name = options.File.Name
	}
	defer diag.Recover(&result.Diagnostics, file)
	id := strings.TrimPrefix(options.ID, "data-v-")
	if options.Scoped && id == "" {
		return StyleResult{Diagnostics: diag.List{{File: file, Code: "CSS_NO_ID", Message: "a scoped style needs StyleOptions.ID"}}}
	}
	out := css.Compile(file, css.Options{
		ID: id, Scoped: options.Scoped, Production: options.Production, SourceMap: options.SourceMap, Module: options.Modules,
	})
	result = StyleResult{
		Code: out.Code, Mappings: out.Mappings, Classes: out.Exports, Dependencies: out.Dependencies, Diagnostics: out.Diagnostics,
	}
	if options.File != nil {
		result.move(file, options.File, options.Offset)
	}
	return result
}

// move makes what points into a block point into the file that holds it at an offset.
func (r *StyleResult) move(block, file *diag.File, offset int32) {
	for i := range r.Mappings {
		if m := &r.Mappings[i]; m.Original >= 0 {
			m.Original += offset
		}
	}
	for i := range r.Diagnostics {
		if d := &r.Diagnostics[i]; d.File == block {
			d.File, d.Start, d.End = file, d.Start+offset, d.End+offset
		}
	}
}
