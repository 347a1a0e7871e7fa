package core

import (
	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/text/sourcemap"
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

	Helpers HelperSet
}

// UsesHelper reports whether the code needs that export of Vue's runtime, such as "unref", as _unref.
func (r *Result) UsesHelper(name string) bool { return r.Helpers.Has(HelperNamed(name)) }
