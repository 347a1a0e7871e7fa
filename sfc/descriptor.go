// Package sfc compiles one Vue single-file component.
//
// [Compile] turns a .vue file into a module. Its stages can be used alone: [Parse], [CompileScript], [CompileTemplate]
// and [CompileStyle]. All are safe to call from many goroutines, and report bad input as diagnostics.
package sfc

import (
	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/sfc/internal/css"
)

// A Descriptor is a .vue file, split into its blocks. A block that the file lacks is nil.
type Descriptor struct {
	// File is what all spans point into. Its text has no byte order mark.
	File *diag.File

	Template     *Block
	Script       *Block
	ScriptSetup  *Block
	Styles       []*Block
	CustomBlocks []*Block

	// AST is the parsed Template. It is nil if that has a src or is not HTML.
	AST *compiler.AST

	// Vapor says that the template or a script has the vapor attribute. A <script vapor> is a ScriptSetup.
	Vapor bool

	// CSSVars holds each expression that the styles give to v-bind(), once.
	CSSVars []CSSVar
	// Slotted says that a scoped style uses :slotted().
	Slotted bool

	// emptyScriptLang is the lang of a script with no text, which still says how to read the template's expressions.
	emptyScriptLang string
}

// A CSSVar is the expression of a v-bind() in a style, with its span in the file.
type CSSVar = css.Var

// A Block is a top-level element of a .vue file.
type Block struct {
	Type    string `json:"type"` // the tag
	Content string `json:"content"`
	// Span is where Content is in the file.
	diag.Span
	// Attrs holds all attributes in order, also those that have fields below.
	Attrs []Attr `json:"attrs,omitempty"`

	Lang string `json:"lang,omitempty"`
	Src  string `json:"src,omitempty"`

	// Scoped and Module are for styles. Module is the name that a CSS module has in the template, "$style" unless the
	// attribute gives one; it is empty for other styles.
	Scoped bool   `json:"scoped,omitempty"`
	Module string `json:"module,omitempty"`
}

// An Attr is an attribute of a block. One without a value has "".
type Attr struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Attr returns the value of an attribute, and whether the block has it.
func (b *Block) Attr(name string) (value string, ok bool) {
	for _, attr := range b.Attrs {
		if attr.Name == name {
			return attr.Value, true
		}
	}
	return "", false
}
