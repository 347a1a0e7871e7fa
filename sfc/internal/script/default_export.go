package script

import (
	"slices"

	"github.com/esvue/esvue/internal/js"
)

// A defaultExport is what <script> exported as its default, before that became a variable.
type defaultExport struct {
	exists   bool
	isObject bool     // an object literal, or defineComponent() of one
	options  *js.Node // the object literal that is exported, if it is
	// prologue and epilogue go before and after the script.
	prologue, epilogue string

	hasName, hasRender bool
}

// captureDefault edits <script> so that its default export is a variable instead.
func (c *Compiler) captureDefault(variable string) {
	statements := c.script.program.List
	c.guardStatement(statements, 0)
	for i, n := range statements {
		switch n.Kind {
		case js.ExportDefaultDeclaration:
			if n.Left.Kind == js.TSDeclareFunction {
				c.removeStatement(statements, i) // the signature of an overload
			} else {
				c.captureDeclaration(n, variable)
			}
		case js.ExportNamedDeclaration:
			at := slices.IndexFunc(n.List, func(specifier *js.Node) bool { return js.StringValue(specifier.Right) == "default" })
			if at >= 0 {
				c.noteDefault(n)
				c.captureSpecifier(statements, i, at, variable)
			}
		}
	}
}

func (c *Compiler) noteDefault(n *js.Node) {
	if c.exported.exists {
		c.fail(n, codeSyntax, "the script already has a default export")
	}
	c.exported.exists = true
}

// captureDeclaration edits only the two keywords, so parentheses and decorators around them stay.
func (c *Compiler) captureDeclaration(n *js.Node, variable string) {
	value := n.Left
	start, keywords := min(n.Start, value.Start), n.Start
	if c.source[keywords] == '@' {
		keywords = c.nextToken(&c.script, value.Decorators.End)
	}
	c.edits.Remove(keywords, c.nextToken(&c.script, keywords+int32(len("export")))+int32(len("default")))
	if value.Kind == js.TSInterfaceDeclaration {
		return
	}
	c.noteDefault(n)
	if value.Kind == js.ClassDeclaration && value.Left != nil && (c.setup.program == nil || value.Has(js.Abstract)) {
		c.exported.epilogue = "\nconst " + variable + " = " + value.Left.Text
		return
	}
	c.edits.InsertBefore(start, "const ")
	c.edits.InsertBefore(start, variable)
	c.edits.InsertBefore(start, " =")
	if value.Kind == js.ClassDeclaration || value.Kind == js.FunctionDeclaration {
		c.edits.InsertAfter(n.End, ";")
	}
	c.readOptions(value)
}

func (c *Compiler) readOptions(value *js.Node) {
	options := value
	if value.Kind == js.CallExpression {
		options = argument(value, 0)
	}
	if !options.Is(js.ObjectExpression) {
		return
	}
	if options == value {
		c.exported.options = options
	}
	isDefined := c.vue.defineComponent != "" && calleeName(value) == c.vue.defineComponent
	if isDefined { // esbuild does not know that of a function from another module, and would keep an unused component
		c.edits.InsertBefore(value.Start, "/*@__PURE__*/")
	}
	c.exported.isObject = options == value || isDefined
	for _, member := range options.List {
		switch optionName(member) {
		case "name":
			c.exported.hasName = c.exported.hasName || member.Kind == js.ObjectProperty
		case "render":
			c.exported.hasRender = true
		}
	}
}

// captureSpecifier handles export { a as default }, with or without a source.
func (c *Compiler) captureSpecifier(statements []*js.Node, i, at int, variable string) {
	n := statements[i]
	specifier := n.List[at]
	switch {
	case len(n.List) > 1:
		c.removeItem(n.List, at)
	case c.setup.program != nil:
		c.removeStatement(statements, i)
	case n.Right == nil:
		c.edits.Replace(n.Start, n.End, "export {};")
	default:
		c.edits.Replace(n.Start, n.Right.Start, "export {} from ")
	}
	if n.Right == nil {
		c.exported.epilogue = "\nconst " + variable + " = " + specifier.Left.Text
		return
	}
	local := variable
	if c.setup.program == nil {
		local = "__VUE_DEFAULT__"
		c.exported.epilogue = "\nconst " + variable + " = " + local
	}
	clause := "* as " + local
	if specifier.Kind == js.ExportSpecifier {
		clause = "{ " + specifier.Left.Text + " as " + local + " }"
	}
	c.exported.prologue = "import " + clause + " from " + c.source[n.Right.Start:n.End] + "\n"
}
