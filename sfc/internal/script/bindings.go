package script

import (
	"slices"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/internal/js"
)

// A declaration is a name that either script declares at its top level.
type declaration struct {
	kind    compiler.BindingType
	inSetup bool
	isConst bool

	isModelTarget bool // of a v-model
}

// A declarer records the names of one top-level statement.
type declarer struct {
	*Compiler
	inSetup, isConst bool
}

// declare records what a statement declares, and reports whether all of that is made of literals.
func (c *Compiler) declare(n *js.Node, inSetup bool) (allLiteral bool) {
	if n.Has(js.Declare) {
		return false
	}
	d := declarer{Compiler: c, inSetup: inSetup}
	switch n.Kind {
	case js.VariableDeclaration:
		d.isConst = n.Text == "const"
		allLiteral = d.isConst
		for _, declarator := range n.List {
			isLiteral := d.isConst && declarator.Left.Kind == js.Identifier && isStatic(declarator.Right)
			allLiteral = allLiteral && isLiteral
			d.declarator(declarator.Left, js.Unwrap(declarator.Right), isLiteral)
		}
	case js.TSEnumDeclaration:
		allLiteral = !slices.ContainsFunc(n.List, func(member *js.Node) bool {
			return member.Right != nil && !isStatic(member.Right)
		})
		if allLiteral {
			d.add(n.Left, compiler.BindingLiteralConst)
		} else {
			d.add(n.Left, compiler.BindingSetupConst)
		}
	case js.FunctionDeclaration, js.ClassDeclaration:
		d.add(n.Left, compiler.BindingSetupConst)
	}
	return allLiteral
}

// add also finds a var and a const of one name, which hoisting would put in two scopes, where no later tool objects.
func (d declarer) add(name *js.Node, kind compiler.BindingType) {
	earlier, existed := d.declared.Put(name.Text, declaration{kind: kind, inSetup: d.inSetup, isConst: d.isConst})
	if existed && earlier.inSetup == d.inSetup && (earlier.isConst || d.isConst) {
		d.fail(name, codeSyntax, js.Quote(name.Text)+" is already declared")
	}
}

func (d declarer) declarator(target, init *js.Node, isLiteral bool) {
	callee := calleeName(init)
	fromMacro := d.isConst && (callee == defineProps || callee == defineEmits || callee == withDefaults || callee == defineSlots)
	if target.Kind != js.Identifier {
		if target != d.props.pattern {
			d.pattern(target, fromMacro)
		}
		return
	}
	kind := compiler.BindingSetupMaybeRef
	switch {
	case !d.isConst:
		kind = compiler.BindingSetupLet
	case isLiteral && (!d.inSetup || d.hoistsLiterals()):
		kind = compiler.BindingLiteralConst
	case d.vue.makesReactive(callee), callee == defineProps:
		kind = compiler.BindingSetupReactiveConst
	case fromMacro, d.isNeverRef(init):
		kind = compiler.BindingSetupConst
	case d.vue.makesRef(callee):
		kind = compiler.BindingSetupRef
	}
	d.add(target, kind)
}

// pattern records the names in an object or array pattern. What a macro returns holds no refs at its first level.
func (d declarer) pattern(n *js.Node, fromMacro bool) {
	for _, item := range n.List {
		if item.Is(js.ObjectProperty) {
			item = item.Right
		}
		isRest := item.Is(js.RestElement)
		if isRest || item.Is(js.AssignmentPattern) {
			item = item.Left
		}
		switch {
		case item == nil:
		case item.Kind != js.Identifier:
			d.pattern(item, false)
		case !d.isConst:
			d.add(item, compiler.BindingSetupLet)
		case isRest || fromMacro:
			d.add(item, compiler.BindingSetupConst)
		default:
			d.add(item, compiler.BindingSetupMaybeRef)
		}
	}
}

// hoistsLiterals reports whether constants move out of setup(). Beside a <script> they could clash with its names.
func (c *Compiler) hoistsLiterals() bool { return c.script.program == nil }

func (c *Compiler) isNeverRef(n *js.Node) bool {
	if n == nil {
		return false
	}
	switch n.Kind {
	case js.UnaryExpression, js.BinaryExpression, js.UpdateExpression, js.ArrayExpression, js.ObjectExpression,
		js.FunctionExpression, js.ArrowFunctionExpression, js.ClassExpression, js.TaggedTemplateExpression:
		return true
	case js.SequenceExpression:
		return c.isNeverRef(n.List[len(n.List)-1])
	}
	return n.Kind.IsLiteral() || c.vue.makesReactive(calleeName(n))
}

// isStatic reports an expression that is made of primitive literals only.
func isStatic(n *js.Node) bool {
	if n = js.Unwrap(n); n == nil {
		return false
	}
	switch n.Kind {
	case js.StringLiteral, js.NumericLiteral, js.BigIntLiteral, js.BooleanLiteral, js.NullLiteral, js.TemplateElement:
		return true
	case js.UnaryExpression, js.BinaryExpression, js.LogicalExpression, js.ConditionalExpression,
		js.SequenceExpression, js.TemplateLiteral:
		for child := range n.Children {
			if !isStatic(child) {
				return false
			}
		}
		return true
	}
	return false
}

// publishBindings gives the template the imports and declarations, which win over props and options of the same name.
func (c *Compiler) publishBindings() {
	for i := range c.imports.Entries {
		if e := &c.imports.Entries[i]; !e.Value.isType {
			c.types[e.Name] = e.Value.bindingType()
		}
	}
	for _, e := range c.declared.Entries {
		c.types[e.Name] = e.Value.kind
	}
}

// bindProp gives the template a prop, unless the name is taken. In Vue those of Object.prototype are, and the
// template reaches such a prop through _ctx.
func (c *Compiler) bindProp(key string) {
	if _, taken := c.types[key]; !taken && !js.IsInheritedKey(key) {
		c.types[key] = compiler.BindingProps
	}
}

// bindOptions gives the template the names in the options of the Options API, as far as they can be read.
func (c *Compiler) bindOptions(options *js.Node) {
	bind := func(list *js.Node, kind compiler.BindingType) {
		keysOf(list, func(key string) { c.types[key] = kind })
	}
	for _, member := range options.List {
		name := optionName(member)
		if member.Kind == js.ObjectProperty && !member.Has(js.Computed) {
			switch value := member.Right; {
			case name == "props":
				bind(value, compiler.BindingProps)
			case name == "inject", (name == "computed" || name == "methods") && value.Kind == js.ObjectExpression:
				bind(value, compiler.BindingOptions)
			}
		} else if member.Kind == js.ObjectMethod && (name == "setup" || name == "data") {
			kind := compiler.BindingData
			if name == "setup" {
				kind = compiler.BindingSetupMaybeRef
			}
			for _, statement := range member.Body.List {
				if statement.Kind == js.ReturnStatement && statement.Left.Is(js.ObjectExpression) {
					bind(statement.Left, kind)
				}
			}
		}
	}
}
