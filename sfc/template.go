package sfc

import (
	"cmp"

	"github.com/esvue/esvue/compiler"
)

// TemplateSettings are the choices about templates that hold for a whole project. The zero value is what Vite does.
type TemplateSettings struct {
	// Compiler holds Vue's compiler options and the user's transforms. The fields that TemplateOptions decides are ignored.
	Compiler  compiler.Options
	AssetURLs compiler.AssetURLs

	NoAssetURLs     bool
	NoHoistStatic   bool
	NoCacheHandlers bool
}

// TemplateOptions configure CompileTemplate.
type TemplateOptions struct {
	// AST is the template as Parse read it. If it is nil, Source is parsed.
	AST      *compiler.AST
	Source   string
	Filename string

	ID      string // the scope id, without "data-v-"
	Scoped  bool   // the component has a scoped style
	Slotted bool   // and that uses :slotted()
	CSSVars string // for SSR: the object expression of the styles' v-bind() variables

	Production bool
	SSR        bool
	Vapor      bool // compile for Vapor mode, unless for SSR
	SourceMap  bool

	// Bindings come from CompileScript.
	Bindings *compiler.Bindings
	// Inline makes an arrow function for setup() to return, and a preamble.
	Inline bool
	// FunctionName, if set, names a render function that is declared but not exported.
	FunctionName string

	TemplateSettings
}

// CompileTemplate compiles a component's template to an ES module, or to the parts of one.
// It transforms a copy of the tree, so a descriptor can be used again, also meanwhile.
func CompileTemplate(opts TemplateOptions) compiler.Result {
	if opts.AST != nil {
		opts.AST = cmp.Or(opts.AST.Clone(), opts.AST)
	}
	return compileTemplate(opts)
}

func compileTemplate(opts TemplateOptions) compiler.Result {
	settings := opts.Compiler
	settings.Filename, settings.Production, settings.SourceMap = opts.Filename, opts.Production, opts.SourceMap
	settings.SFC, settings.Module, settings.FunctionName = false, true, opts.FunctionName
	settings.HoistStatic, settings.CacheHandlers = !opts.NoHoistStatic, !opts.NoCacheHandlers
	settings.Bindings, settings.Inline = opts.Bindings, opts.Inline
	settings.SSR, settings.SSRCSSVars, settings.Vapor = opts.SSR, opts.CSSVars, opts.Vapor
	settings.ScopeID, settings.NoSlotted, settings.AssetURLs = "", !opts.Slotted, nil
	if opts.Scoped {
		settings.ScopeID = "data-v-" + opts.ID
	}
	if !opts.NoAssetURLs {
		settings.AssetURLs = &opts.AssetURLs
	}
	if opts.AST == nil {
		return compiler.Compile(opts.Source, settings)
	}
	return compiler.Compile(opts.AST, settings)
}
