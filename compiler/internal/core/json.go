package core

import (
	"encoding/json"
	"fmt"

	"github.com/esvue/esvue/diag"
)

// MarshalJSON writes the tree for people and tools to read, with Vue's names for the types of node.
func (a *AST) MarshalJSON() ([]byte, error) {
	w := new(describer)
	tree := struct {
		*nodeJSON
		Components []string    `json:"components,omitempty"`
		Directives []string    `json:"directives,omitempty"`
		Imports    []string    `json:"imports,omitempty"`
		Hoists     []*exprJSON `json:"hoists,omitempty"`
	}{w.node(a.Root), a.Components, a.Directives, a.Imports, describeAll(a.Hoists, w.expr)}
	if w.tooDeep {
		return nil, fmt.Errorf("the tree's code nests deeper than the limit of %d for JSON", maxJSONDepth)
	}
	return json.Marshal(tree)
}

// maxJSONDepth is all that encoding/json accepts, which finds that out only after it has recursed through everything.
// On the server each v-else-if is one level deeper.
const maxJSONDepth = 5000

// A describer turns a tree into its JSON form.
type describer struct {
	depth   int // of expressions
	tooDeep bool
}

type nodeJSON struct {
	Type string `json:"type"`
	diag.Span
	Tag       string      `json:"tag,omitempty"`
	TagType   string      `json:"tagType,omitempty"`
	Namespace string      `json:"namespace,omitempty"`
	Content   string      `json:"content,omitempty"`
	Props     []*propJSON `json:"props,omitempty"`
	Exp       *exprJSON   `json:"exp,omitempty"`
	Loop      *loopJSON   `json:"loop,omitempty"`
	Children  []*nodeJSON `json:"children,omitempty"`
	Codegen   *exprJSON   `json:"codegen,omitempty"`
}

type propJSON struct {
	Type string `json:"type"`
	diag.Span
	Name      string    `json:"name"`
	Value     *string   `json:"value,omitempty"`
	Arg       *exprJSON `json:"arg,omitempty"`
	Exp       *exprJSON `json:"exp,omitempty"`
	Modifiers []string  `json:"modifiers,omitempty"`
}

type loopJSON struct {
	Source *exprJSON `json:"source"`
	Value  *exprJSON `json:"value,omitempty"`
	Key    *exprJSON `json:"key,omitempty"`
	Index  *exprJSON `json:"index,omitempty"`
}

type exprJSON struct {
	Type      string       `json:"type"`
	Content   string       `json:"content,omitempty"`
	Static    bool         `json:"isStatic,omitempty"`
	ConstType ConstantType `json:"constType,omitempty"`
	PatchFlag int32        `json:"patchFlag,omitempty"`
	IsBlock   bool         `json:"isBlock,omitempty"`
	Items     []*exprJSON  `json:"items,omitempty"`
}

// String gives Vue's name of the type, such as "IF_BRANCH".
func (t NodeType) String() string {
	return [...]string{
		"ROOT", "ELEMENT", "TEXT", "COMMENT", "INTERPOLATION", "IF", "IF_BRANCH", "FOR", "COMPOUND_EXPRESSION", "TEXT_CALL", "STATIC_RUN", "REMOVED",
	}[t]
}

func describeAll[T, D any](items []*T, describe func(*T) *D) []*D {
	described := make([]*D, len(items))
	for i, item := range items {
		described[i] = describe(item)
	}
	return described
}

func (w *describer) node(n *Node) *nodeJSON {
	d := &nodeJSON{
		Type: n.Type.String(), Span: n.Span, Tag: n.Tag, Content: n.Content, Exp: w.expr(n.Exp),
		Children: describeAll(n.Children, w.node),
	}
	// The code of an If or a For holds that of its children, and would repeat it at each level.
	if n.Type != If && n.Type != For {
		d.Codegen = w.expr(n.Codegen)
	}
	if n.Type == Element {
		d.TagType = [...]string{"ELEMENT", "COMPONENT", "SLOT", "TEMPLATE"}[n.TagType]
		d.Namespace = [...]string{"HTML", "SVG", "MATH_ML"}[n.Namespace]
		d.Props = describeAll(n.Props, w.prop)
	}
	if l := n.Loop; l != nil {
		d.Loop = &loopJSON{w.expr(l.Source), w.expr(l.Value), w.expr(l.Key), w.expr(l.Index)}
	}
	return d
}

func (w *describer) prop(p *Prop) *propJSON {
	d := &propJSON{Type: "ATTRIBUTE", Span: p.Span, Name: p.Name, Arg: w.expr(p.Arg), Exp: w.expr(p.Exp), Modifiers: p.Modifiers}
	if p.IsDirective {
		d.Type = "DIRECTIVE"
	} else if p.HasValue {
		d.Value = &p.Value
	}
	return d
}

func (w *describer) expr(e *Expr) *exprJSON {
	if w.tooDeep = w.tooDeep || w.depth > maxJSONDepth; e == nil || w.tooDeep {
		return nil
	}
	w.depth++
	defer func() { w.depth-- }()
	d := &exprJSON{Content: e.Content, Static: e.Static, ConstType: e.ConstType, Items: describeAll(e.Items, w.expr)}
	d.Type = [...]string{
		"SIMPLE_EXPRESSION", "COMPOUND_EXPRESSION", "RAW_CODE", "VNODE_CALL", "JS_CALL_EXPRESSION", "JS_OBJECT_EXPRESSION",
		"JS_ARRAY_EXPRESSION", "JS_FUNCTION_EXPRESSION", "JS_CONDITIONAL_EXPRESSION", "JS_CACHE_EXPRESSION",
		"CHILD", "CHILDREN", "JS_BLOCK_STATEMENT", "JS_IF_STATEMENT", "JS_TEMPLATE_LITERAL",
	}[e.Kind]
	if e.Callee != 0 {
		d.Content = e.Callee.Local()
	}
	if e.Kind == VNodeCall {
		d.PatchFlag, d.IsBlock = e.Number, e.Has(IsBlock)
	}
	return d
}
