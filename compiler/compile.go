// Package compiler turns one Vue template into a render function, in three stages: [Parse], [Transform] and [Generate].
// [Compile] runs them all.
//
// Every function is safe to call from many goroutines, each on trees of its own.
package compiler

import (
	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/sourcemap"
)

// A Mapping says that the generated code from byte Generated on comes from byte Original of the file.
type Mapping = sourcemap.Mapping

// A Result is a compiled template. With errors it has no code.
type Result struct {
	Code        string
	Preamble    string // with Options.Inline: the imports and hoists that Code needs
	AST         *AST
	Mappings    []Mapping // of Code, with Options.SourceMap
	Diagnostics diag.List

	helpers helperSet
}

// UsesHelper reports whether the code needs that export of Vue's runtime, such as "unref", as _unref.
func (r *Result) UsesHelper(name string) bool { return r.helpers.has(helperNamed(name)) }

// A Source is a template's text, or its tree.
type Source interface{ string | *AST }

// Compile compiles a template for the browser or, with Options.SSR, for the server.
func Compile[S Source](source S, opts Options) Result {
	useDOM(&opts)
	return BaseCompile(source, opts)
}

// BaseCompile compiles a template with only the transforms that no platform owns: it knows nothing of HTML's
// elements, v-show, v-html or event modifiers. Custom renderers add their own through the options.
func BaseCompile[S Source](source S, opts Options) (result Result) {
	defer diag.Recover(&result.Diagnostics, nil)
	if opts.SSR || opts.Vapor {
		useDOM(&opts)
	}
	ast, parsed := any(source).(*AST)
	var found diag.List
	if !parsed {
		ast, found = parse(any(source).(string), &opts)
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
	useDOM(&opts)
	return parse(source, &opts)
}

// Transform runs the transforms that Compile would on a tree, in place.
func Transform(ast *AST, opts Options) (diagnostics diag.List) {
	defer diag.Recover(&diagnostics, ast.File)
	useDOM(&opts)
	return transform(ast, &opts)
}

// Generate writes the code for a tree that was transformed, without errors, under the same options.
func Generate(ast *AST, opts Options) (result Result) {
	defer diag.Recover(&result.Diagnostics, ast.File)
	return generate(ast, &opts)
}

// RewriteExpression gives, as Code, one expression with its identifiers prefixed as a template's would be.
func RewriteExpression(code string, opts Options) Result { return rewriteExpression(code, opts) }

func transform(ast *AST, opts *Options) diag.List {
	var target backend = vnodeBackend{}
	run := transformForClient
	if opts.SSR {
		target, run = serverBackend{}, transformForServer
	}
	c := newWalker(ast, opts, target)
	if c.start() {
		run(c)
	}
	return c.diagnostics
}
