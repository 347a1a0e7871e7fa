package compiler

import (
	"encoding/json"

	"github.com/esvue/esvue/diag"
)

// MarshalJSON writes the tree for people and tools to read, with Vue's names for the types of node.
func (a *AST) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		*nodeJSON
		Components []string    `json:"components,omitempty"`
		Directives []string    `json:"directives,omitempty"`
		Imports    []string    `json:"imports,omitempty"`
		Hoists     []*exprJSON `json:"hoists,omitempty"`
	}{describeNode(a.Root), a.Components, a.Directives, a.Imports, describeAll(a.Hoists, describeExpr)})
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

func describeNode(n *Node) *nodeJSON {
	d := &nodeJSON{
		Type: n.Type.String(), Span: n.Span, Tag: n.Tag, Content: n.Content, Exp: describeExpr(n.Exp),
		Children: describeAll(n.Children, describeNode),
	}
	// The code of an If or a For holds that of its children, and would repeat it at each level.
	if n.Type != If && n.Type != For {
		d.Codegen = describeExpr(n.Codegen)
	}
	if n.Type == Element {
		d.TagType = [...]string{"ELEMENT", "COMPONENT", "SLOT", "TEMPLATE"}[n.TagType]
		d.Namespace = [...]string{"HTML", "SVG", "MATH_ML"}[n.Namespace]
		d.Props = describeAll(n.Props, describeProp)
	}
	if l := n.Loop; l != nil {
		d.Loop = &loopJSON{describeExpr(l.Source), describeExpr(l.Value), describeExpr(l.Key), describeExpr(l.Index)}
	}
	return d
}

func describeProp(p *Prop) *propJSON {
	d := &propJSON{Type: "ATTRIBUTE", Span: p.Span, Name: p.Name, Arg: describeExpr(p.Arg), Exp: describeExpr(p.Exp), Modifiers: p.Modifiers}
	if p.IsDirective {
		d.Type = "DIRECTIVE"
	} else if p.HasValue {
		d.Value = &p.Value
	}
	return d
}

func describeExpr(e *Expr) *exprJSON {
	if e == nil {
		return nil
	}
	d := &exprJSON{Content: e.Content, Static: e.Static, ConstType: e.ConstType, Items: describeAll(e.Items, describeExpr)}
	d.Type = [...]string{
		"SIMPLE_EXPRESSION", "COMPOUND_EXPRESSION", "RAW_CODE", "VNODE_CALL", "JS_CALL_EXPRESSION", "JS_OBJECT_EXPRESSION",
		"JS_ARRAY_EXPRESSION", "JS_FUNCTION_EXPRESSION", "JS_CONDITIONAL_EXPRESSION", "JS_CACHE_EXPRESSION",
		"CHILD", "CHILDREN", "JS_BLOCK_STATEMENT", "JS_IF_STATEMENT", "JS_TEMPLATE_LITERAL",
	}[e.Kind]
	if e.callee != 0 {
		d.Content = localNames[e.callee]
	}
	if e.Kind == VNodeCall {
		d.PatchFlag, d.IsBlock = e.number, e.has(isBlock)
	}
	return d
}
