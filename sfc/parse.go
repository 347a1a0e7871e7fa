package sfc

import (
	"cmp"
	"strings"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/sfc/internal/css"
)

// Parse splits a .vue file into its blocks and, in the same pass, parses its template. Of the options it reads
// Filename, Production, which drops comments, and Template.Compiler. The descriptor is never nil.
func Parse(source string, options Options) (d *Descriptor, problems diag.List) {
	d = &Descriptor{File: &diag.File{Name: options.Filename, Text: source}}
	defer diag.Recover(&problems, d.File)
	_, problems = d.parse(source, &options)
	return d, problems
}

// parse fills the descriptor, and returns the whole file's tree, or nil if the text was refused.
func (d *Descriptor) parse(source string, options *Options) (*compiler.AST, diag.List) {
	var problems diag.List
	if d.File, problems = openText(options.Filename, source); problems != nil {
		return nil, problems
	}
	parsing := options.forParser(options.Filename)
	parsing.SFC = true
	tree, problems := compiler.Parse(d.File.Text, parsing)
	if tree == nil {
		return nil, problems
	}
	d.File = tree.File

	r := blockReader{Descriptor: d, tree: tree, problems: problems, blocks: make([]Block, 0, len(tree.Root.Children))}
	for _, n := range tree.Root.Children {
		if n.Type == compiler.Element {
			r.readBlock(n)
		}
	}
	if len(r.problems) == 0 || d.hasScript() {
		r.problems = append(r.problems, d.checkBlocks()...)
	}
	d.readStyles()
	return tree, r.problems
}

func (o *Options) forParser(filename string) compiler.Options {
	parsing := o.Template.Compiler
	parsing.Filename, parsing.Production, parsing.PrefixIdentifiers = filename, o.Production, true
	return parsing
}

// A blockReader turns the top-level elements of a file into a descriptor's blocks.
type blockReader struct {
	*Descriptor
	tree     *compiler.AST
	blocks   []Block // one allocation for all
	problems diag.List
}

func (r *blockReader) fail(span diag.Span, message string) {
	r.problems = appendBounded(r.problems, blockProblem(r.File, span, message))
}

// refuse reports an attribute of a block, if it is there.
func (r *blockReader) refuse(n *compiler.Node, name, message string) {
	if p := n.Prop(name); p != nil && !p.IsDirective {
		r.fail(p.Span, message)
	}
}

func (r *blockReader) readBlock(n *compiler.Node) {
	b := r.newBlock(n)
	_, isVapor := b.Attr("vapor")
	r.Vapor = r.Vapor || isVapor && (b.Type == "template" || b.Type == "script")
	if _, hasSrc := b.Attr("src"); b.Type != "template" && !hasSrc && strings.TrimSpace(b.Content) == "" {
		if b.Type == "script" {
			r.emptyScriptLang = cmp.Or(r.emptyScriptLang, b.Lang)
		}
		return
	}
	switch _, isSetup := b.Attr("setup"); {
	case b.Type == "template":
		r.refuse(n, "functional", "Vue 3 has no <template functional>: remove the attribute")
		if r.setOnly(&r.Template, b, n, "<template>") && b.isInlineHTML() {
			r.AST = r.tree.Block(n)
		}
	case b.Type == "script" && (isSetup || isVapor):
		if b.Src != "" {
			r.refuse(n, "src", "<script setup> cannot have a src: its macros mean nothing in another file")
		}
		r.setOnly(&r.ScriptSetup, b, n, "<script setup>")
	case b.Type == "script":
		r.setOnly(&r.Script, b, n, "<script>")
	case b.Type == "style":
		r.refuse(n, "vars", "Vue 3 has no <style vars>: use v-bind() in the CSS")
		_, b.Scoped = b.Attr("scoped")
		if name, ok := b.Attr("module"); ok {
			b.Module = cmp.Or(name, "$style")
		}
		r.Styles = append(r.Styles, b)
	default:
		r.CustomBlocks = append(r.CustomBlocks, b)
	}
}

// newBlock makes a block that outlives the tree.
func (r *blockReader) newBlock(n *compiler.Node) *Block {
	r.blocks = append(r.blocks, Block{Type: n.Tag, Content: r.File.Text[n.Inner.Start:n.Inner.End], Span: n.Inner})
	b := &r.blocks[len(r.blocks)-1]
	if len(n.Props) > 0 {
		b.Attrs = make([]Attr, 0, len(n.Props))
	}
	for _, p := range n.Props {
		switch {
		case p.IsDirective:
		case p.Name == "class": // the parser condenses it, in the tree's memory
			b.Attrs = append(b.Attrs, Attr{p.Name, strings.Clone(p.Value)})
		default:
			b.Attrs = append(b.Attrs, Attr{p.Name, p.Value})
		}
	}
	b.Lang, _ = b.Attr("lang")
	b.Src, _ = b.Attr("src")
	return b
}

// setOnly sets a block of which a file can have one, and reports whether it is the first.
func (r *blockReader) setOnly(field **Block, b *Block, n *compiler.Node, name string) bool {
	if *field != nil {
		r.fail(diag.Span{Start: n.Start, End: n.Inner.Start}, "a component can have only one "+name)
		return false
	}
	*field = b
	return true
}

func (d *Descriptor) checkBlocks() diag.List {
	switch {
	case d.Template == nil && !d.hasScript():
		return diag.List{blockProblem(d.File, diag.Span{}, "a component needs a <template> or a <script>")}
	case d.Script != nil && d.ScriptSetup != nil && d.Script.Src != "":
		return diag.List{blockProblem(d.File, d.Script.start(), "<script> cannot have a src beside <script setup>: the two become one module")}
	}
	return nil
}

// isInlineHTML reports a template whose Content needs neither loading nor a preprocessor.
func (b *Block) isInlineHTML() bool { return b.Src == "" && (b.Lang == "" || b.Lang == "html") }

// start is the place for a problem with a block as a whole.
func (b *Block) start() diag.Span { return diag.Span{Start: b.Start, End: b.Start} }

// readStyles finds what the script and the template need to know of the styles.
func (d *Descriptor) readStyles() {
	var seen map[string]bool
	for _, style := range d.Styles {
		d.Slotted = d.Slotted || style.Scoped && css.UsesSlotted(style.Content)
		for _, v := range css.Vars(style.Content) {
			if seen[v.Expr] {
				continue
			}
			if seen == nil {
				seen = map[string]bool{}
			}
			seen[v.Expr] = true
			v.Start, v.End = v.Start+style.Start, v.End+style.Start
			d.CSSVars = append(d.CSSVars, v)
		}
	}
}

func (d *Descriptor) hasScript() bool { return d.Script != nil || d.ScriptSetup != nil }

func (d *Descriptor) hasScopedStyle() bool {
	for _, style := range d.Styles {
		if style.Scoped {
			return true
		}
	}
	return false
}

func (d *Descriptor) hasOnlyPlainScript() bool { return d.Script != nil && d.ScriptSetup == nil }
