package link

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/js"
)

// A purity says on what it depends whether running some code has side effects. Scanning sees one piece, so the names in
// it are looked up later.
type purity struct {
	effect    bool
	annotated bool // it has a call that is marked as pure, whose result may depend on anything
	names     []nameUse
}

type nameUse struct {
	index int32 // of the piece's names
	kind  useKind
	key   string // for useProperty
}

type useKind uint8

const (
	useRead     useKind = iota
	useCall             // pure if the function is
	useProperty         // pure if the name is an object literal that has the key
	useBuiltin          // pure if the name is the global
)

// A timing says how much it matters when a module runs.
type timing uint8

const (
	anyTime    timing = iota // after what it uses
	afterSetup               // also after the polyfills before it: it has no effects, but looks at the world
	inTurn                   // just where ES modules would run it
	effectful                // the same, and it cannot be left out. Only parts have this one
)

// builtins are the globals whose properties can be read without an effect.
var builtins = setOf(`Array ArrayBuffer BigInt Boolean DataView Date Error Function Infinity Intl JSON Map Math NaN Number Object Promise
	Proxy RangeError Reflect RegExp Set String Symbol SyntaxError TypeError Uint8Array WeakMap WeakSet console undefined
	Float32Array Float64Array Int32Array Uint16Array Uint32Array isFinite isNaN parseFloat parseInt`)

// hostGlobals are other globals that stay the same while a program runs.
var hostGlobals = setOf(`Element Event EventTarget HTMLElement SVGElement document global globalThis navigator process self window`)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

const (
	pureComment         = "/* @__PURE__ */ "
	noSideEffectsLine   = "// @__NO_SIDE_EFFECTS__\n"
	noSideEffectsInline = "/* @__NO_SIDE_EFFECTS__ */ "
)

// A judge finds the purity of code. What it does not know to be pure has an effect.
type judge struct {
	*scanner
	purity
	params []*js.Node
}

func (s *scanner) judge(p *part, n *js.Node) {
	j := judge{scanner: s}
	var pure bool
	switch p.kind {
	case partVariable:
		pure = true
	case partFunction:
		pure, p.function = true, s.judgeCall(n)
		if s.follows(n, noSideEffectsLine) {
			p.start -= int32(len(noSideEffectsLine))
		}
	case partDeclarator:
		pure, p.function = j.isPure(n.Right), s.judgeCall(n.Right)
		p.constants = constantsOf(n.Right)
	case partClass:
		pure = j.isPure(n)
	case partStatement:
		pure = n.Kind == js.ExpressionStatement && j.isPure(n.Left)
	}
	if p.purity = j.purity; !pure {
		p.purity = purity{effect: true}
	}
}

func (s *scanner) follows(n *js.Node, comment string) bool {
	return strings.HasSuffix(s.piece.text[:n.Start], comment)
}

// judgeCall returns the purity of calling n, or nil if that may have effects.
func (s *scanner) judgeCall(n *js.Node) *purity {
	if n.Kind == js.Identifier {
		return &purity{names: []nameUse{{index: s.nameIndex(n.Text), kind: useCall}}}
	}
	if !n.Kind.IsFunction() {
		return nil
	}
	if s.follows(n, noSideEffectsLine) || s.follows(n, noSideEffectsInline) {
		return &purity{annotated: true}
	}
	if n.Has(js.Async) || slices.ContainsFunc(n.List, func(param *js.Node) bool { return param.Kind != js.Identifier }) {
		return nil
	}
	result := n.Body
	if result.Kind == js.BlockStatement {
		if len(result.List) != 1 || result.List[0].Kind != js.ReturnStatement {
			return nil
		}
		result = result.List[0].Left
	}
	j := judge{scanner: s, params: n.List}
	if !j.isPure(result) {
		return nil
	}
	return new(j.purity)
}

// note records the use of a name, and reports whether that may be pure.
func (j *judge) note(n *js.Node, kind useKind) bool {
	if slices.ContainsFunc(j.params, func(param *js.Node) bool { return param.Text == n.Text }) {
		return kind == useRead
	}
	j.names = append(j.names, nameUse{index: j.nameIndex(n.Text), kind: kind})
	return true
}

func (j *judge) arePure(nodes ...*js.Node) bool {
	for _, n := range nodes {
		if !j.isPure(n) {
			return false
		}
	}
	return true
}

func (j *judge) isPure(n *js.Node) bool {
	if n == nil {
		return true
	}
	switch n.Kind {
	case js.StringLiteral, js.NumericLiteral, js.BigIntLiteral, js.BooleanLiteral, js.NullLiteral, js.RegExpLiteral,
		js.TemplateElement, js.FunctionExpression, js.ArrowFunctionExpression, js.MetaProperty, js.ThisExpression:
		return true
	case js.Identifier:
		return j.note(n, useRead)
	case js.ArrayExpression, js.ObjectExpression, js.SequenceExpression, js.ClassBody:
		return j.arePure(n.List...)
	case js.TemplateLiteral:
		return !slices.ContainsFunc(n.List, func(item *js.Node) bool { return !isPrimitive(item) }) && j.arePure(n.List...)
	case js.SpreadElement:
		return n.Left.Kind == js.ArrayExpression && j.isPure(n.Left)
	case js.ObjectProperty:
		return j.isPureKey(n) && j.isPure(n.Right)
	case js.ObjectMethod, js.ClassMethod:
		return j.isPureKey(n)
	case js.ClassProperty:
		return j.isPureKey(n) && (!n.Has(js.Static) || j.isPure(n.Right))
	case js.ClassDeclaration, js.ClassExpression:
		return n.Decorators == nil && (n.Right == nil || j.isPure(n.Right.Left)) && j.isPure(n.Body)
	case js.LogicalExpression, js.ConditionalExpression:
		return j.arePure(n.Left, n.Right, n.Body)
	case js.UnaryExpression:
		converts := n.Text != "typeof" && n.Text != "void" && n.Text != "!"
		return (!converts || isPrimitive(n.Left)) && j.isPure(n.Left)
	case js.BinaryExpression:
		isNullCheck := (n.Text == "==" || n.Text == "!=") && n.Right.Kind == js.NullLiteral
		converts := n.Text != "===" && n.Text != "!==" && !isNullCheck
		return (!converts || isPrimitive(n.Right) && isPrimitive(n.Left)) && j.arePure(n.Left, n.Right)
	case js.MemberExpression:
		if n.Left.Kind != js.Identifier || n.Has(js.Computed) || builtins[n.Left.Text] {
			return j.isBuiltin(n)
		}
		if !j.note(n.Left, useProperty) {
			return false
		}
		j.names[len(j.names)-1].key = n.Right.Text
		return true
	case js.CallExpression, js.NewExpression, js.OptionalCallExpression:
		if j.follows(n, pureComment) {
			j.annotated = true
			return j.arePure(n.List...)
		}
		if n.Left.Source(j.piece.text) == "Object.freeze" && len(n.List) == 1 {
			isFresh := n.List[0].Kind == js.ObjectExpression || n.List[0].Kind == js.ArrayExpression
			return isFresh && j.isBuiltin(n.Left) && j.isPure(n.List[0])
		}
		return n.Kind == js.CallExpression && n.Left.Kind == js.Identifier && j.note(n.Left, useCall) && j.arePure(n.List...)
	}
	return false
}

func (j *judge) isPureKey(n *js.Node) bool {
	if n.Decorators != nil {
		return false
	}
	return !n.Has(js.Computed) || (isPrimitive(n.Left) || n.Left.Kind == js.MemberExpression) && j.isPure(n.Left)
}

// isBuiltin reports whether n is like Math.max, Object.prototype.toString or import.meta.url.
func (j *judge) isBuiltin(n *js.Node) bool {
	object := n.Left
	if object.Kind == js.MemberExpression && !object.Has(js.Computed) && object.Right.Text == "prototype" {
		object = object.Left
	}
	if n.Has(js.Computed) {
		return false
	}
	return object.Kind == js.MetaProperty || object.Kind == js.Identifier && builtins[object.Text] && j.note(object, useBuiltin)
}

// constantsOf lists the keys of an object literal that is a table of constants, such as error codes.
func constantsOf(n *js.Node) []string {
	if n.Kind != js.ObjectExpression {
		return nil
	}
	var keys []string
	for _, property := range n.List {
		if property.Kind != js.ObjectProperty || property.Has(js.Computed) || !isPrimitive(property.Right) && property.Right.Kind != js.Identifier {
			return nil
		}
		keys = append(keys, keyName(property.Left))
	}
	return keys
}

// isPrimitive reports whether converting the value of n surely runs no code.
func isPrimitive(n *js.Node) bool {
	switch n.Kind {
	case js.StringLiteral, js.NumericLiteral, js.BooleanLiteral, js.NullLiteral, js.TemplateLiteral, js.TemplateElement,
		js.UnaryExpression, js.BinaryExpression:
		return true
	case js.ConditionalExpression:
		return isPrimitive(n.Right) && isPrimitive(n.Body)
	}
	return false
}

// maxCallDepth ends the search through functions that call each other.
const maxCallDepth = 4

// timing says how much it matters when the part runs, now that its names are bound.
func (p *part) timing() timing { return p.module.timingOf(p.piece, &p.purity, maxCallDepth) }

func (m *Module) timingOf(in *piece, code *purity, depth int) timing {
	if code.effect || depth == 0 {
		return effectful
	}
	result := anyTime
	if code.annotated {
		result = afterSetup
	}
	for _, use := range code.names {
		s := in.symbols[use.index]
		switch {
		case use.kind == useBuiltin && s.module != nil:
			return effectful
		case use.kind == useProperty:
			if s.mutated || len(s.parts) != 1 || !slices.Contains(s.parts[0].constants, use.key) {
				return effectful
			}
			result = max(result, inTurn) // the property may be assigned
		case use.kind == useCall:
			if s.mutated || len(s.parts) != 1 || s.parts[0].function == nil {
				return effectful
			}
			result = max(result, m.timingOf(s.parts[0].piece, s.parts[0].function, depth-1))
		}
		result = max(result, m.timingOfRead(s))
	}
	return result
}

func (m *Module) timingOfRead(s *symbol) timing {
	switch {
	case s.module == nil && (builtins[s.name] || hostGlobals[s.name] || strings.HasPrefix(s.name, PlaceholderPrefix)):
		return afterSetup
	case s.module == nil || s.mutated:
		return inTurn
	case s.module != m && s.module.cycle == m.cycle && s.parts[0].kind != partFunction:
		return inTurn // whether it is set yet depends on where the cycle is entered
	}
	return anyTime
}
