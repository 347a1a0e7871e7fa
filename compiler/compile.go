// Package compiler turns one Vue template into a render function, in three stages: [Parse], [Transform] and [Generate].
// [Compile] runs them all.
//
// Every function is safe to call from many goroutines, each on trees of its own.
package compiler

import (
	"github.com/esvue/esvue/compiler/internal/codegen"
	"github.com/esvue/esvue/compiler/internal/core"
	"github.com/esvue/esvue/compiler/internal/ssr"
	"github.com/esvue/esvue/compiler/internal/vapor"
	"github.com/esvue/esvue/compiler/internal/vnode"
	"github.com/esvue/esvue/diag"
)

// A Source is a template's text, or its tree.
type Source interface{ string | *AST }

// Compile compiles a template for the browser or, with Options.SSR, for the server.
func Compile[S Source](source S, opts Options) Result {
	core.UseDOM(&opts)
	return BaseCompile(source, opts)
}

// BaseCompile compiles a template with only the transforms that no platform owns: it knows nothing of HTML's
// elements, v-show, v-html or event modifiers. Custom renderers add their own through the options.
func BaseCompile[S Source](source S, opts Options) (result Result) {
	defer diag.Recover(&result.Diagnostics, nil)
	if opts.SSR || opts.Vapor {
		core.UseDOM(&opts)
	}
	ast, parsed := any(source).(*AST)
	var found diag.List
	if !parsed {
		ast, found = core.Parse(any(source).(string), &opts)
	}
	// A tree with errors is still transformed, so that all of them are reported at once.
	if found = append(found, transform(ast, &opts)...); found.HasErrors() {
		return Result{AST: ast, Diagnostics: found}
	}
	result = generate(ast, &opts)
	result.Diagnostics = append(found, result.Diagnostics...)
	return result
}

// Parse reads a template, or with Options.SFC a whole .vue file, by Vue's rules for HTML. There is a tree even with errors.
func Parse(source string, opts Options) (ast *AST, diagnostics diag.List) {
	defer diag.Recover(&diagnostics, nil)
	core.UseDOM(&opts)
	return core.Parse(source, &opts)
}

// Transform runs the transforms that Compile would on a tree, in place.
func Transform(ast *AST, opts Options) (diagnostics diag.List) {
	defer diag.Recover(&diagnostics, ast.File)
	core.UseDOM(&opts)
	return transform(ast, &opts)
}

// Generate writes the code for a tree that was transformed, without errors, under the same options.
func Generate(ast *AST, opts Options) (result Result) {
	defer diag.Recover(&result.Diagnostics, ast.File)
	return generate(ast, &opts)
}

// RewriteExpression gives, as Code, one expression with its identifiers prefixed as a template's would be.
func RewriteExpression(code string, opts Options) Result {
	return core.RewriteExpression(code, opts)
}

func transform(ast *AST, opts *Options) diag.List {
	var target core.Backend = vnode.Backend{}
	run := vnode.Transform
	switch {
	case opts.SSR:
		target, run = ssr.Backend{}, ssr.Transform
	case opts.Vapor:
		target, run = vapor.Backend{}, vapor.Transform
	}
	c := core.NewWalker(ast, opts, target)
	if c.Start() {
		run(c)
	}
	return c.Diagnostics
}

func generate(ast *AST, opts *Options) Result {
	if opts.IsVapor() {
		return vapor.Generate(ast, opts)
	}
	return codegen.Generate(ast, opts)
}
