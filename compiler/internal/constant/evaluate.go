package constant

import (
	"cmp"
	"math"

	"github.com/esvue/esvue/internal/js"
)

// Evaluate gives the value of an expression of literals and operators. For anything else, known is false.
func Evaluate(n *js.Node, source string) (value Value, known bool) {
	e := evaluator{source: source}
	value = e.evaluate(n)
	return value, !e.failed
}

// maxDepth leaves a deeper expression to run time: joining or indenting its text takes quadratic time.
const maxDepth = 100

type evaluator struct {
	source string
	depth  int
	failed bool
}

func (e *evaluator) fail() Value {
	e.failed = true
	return nil
}

func (e *evaluator) evaluate(n *js.Node) Value {
	if n = js.Unwrap(n); n == nil || e.depth == maxDepth {
		return e.fail()
	}
	e.depth++
	defer func() { e.depth-- }()
	switch n.Kind {
	case js.StringLiteral, js.TemplateElement:
		return js.StringValue(n)
	case js.NumericLiteral:
		return js.NumberValue(n)
	case js.BooleanLiteral:
		return n.Text == "true"
	case js.NullLiteral:
		return Null{}
	case js.ArrowFunctionExpression, js.FunctionExpression:
		return Function(n.Source(e.source))
	case js.Identifier:
		return e.global(n.Text)
	case js.TemplateLiteral:
		var text []byte
		for _, part := range n.List {
			text = append(text, String(e.evaluate(part))...)
		}
		return string(text)
	case js.ArrayExpression:
		items := make([]Value, len(n.List))
		for i, item := range n.List {
			items[i] = e.evaluate(item)
		}
		return items
	case js.ObjectExpression:
		return e.object(n)
	case js.UnaryExpression:
		return e.unary(n.Text, e.evaluate(n.Left))
	case js.BinaryExpression:
		return e.binary(n.Text, e.evaluate(n.Left), e.evaluate(n.Right))
	case js.LogicalExpression:
		left := e.evaluate(n.Left)
		if n.Text == "??" && IsNullish(left) || n.Text != "??" && IsTruthy(left) == (n.Text == "&&") {
			return e.evaluate(n.Right)
		}
		return left
	case js.ConditionalExpression:
		if IsTruthy(e.evaluate(n.Left)) {
			return e.evaluate(n.Right)
		}
		return e.evaluate(n.Body)
	}
	return e.fail()
}

func (e *evaluator) global(name string) Value {
	switch name {
	case "undefined":
		return nil
	case "NaN":
		return math.NaN()
	case "Infinity":
		return math.Inf(1)
	}
	return e.fail()
}

func (e *evaluator) object(n *js.Node) Value {
	object := new(Object)
	for _, property := range n.List {
		if property.Kind != js.ObjectProperty {
			return e.fail()
		}
		key := property.Left.Text
		if property.Has(js.Computed) || property.Left.Kind != js.Identifier {
			key = String(e.evaluate(property.Left))
		}
		if key == "__proto__" {
			return e.fail()
		}
		object.set(key, e.evaluate(property.Right))
	}
	return object
}

// number converts what needs no parsing of text.
func (e *evaluator) number(v Value) float64 {
	switch v := v.(type) {
	case float64:
		return v
	case nil:
		return math.NaN()
	case bool, Null:
		if IsTruthy(v) {
			return 1
		}
	default:
		e.fail()
	}
	return 0
}

func (e *evaluator) unary(operator string, v Value) Value {
	switch operator {
	case "!":
		return !IsTruthy(v)
	case "-":
		return -e.number(v)
	case "+":
		return e.number(v)
	case "void":
		return nil
	}
	return e.fail()
}

func isPrimitive(v Value) bool {
	switch v.(type) {
	case []Value, *Object, Function:
		return false
	}
	return true
}

func (e *evaluator) binary(operator string, left, right Value) Value {
	_, leftIsText := left.(string)
	_, rightIsText := right.(string)
	primitives := isPrimitive(left) && isPrimitive(right)
	switch {
	case operator == "+" && (leftIsText || rightIsText || !primitives):
		return String(left) + String(right)
	case (operator == "===" || operator == "!==") && primitives:
		return (left == right) == (operator == "===")
	}
	a, b := e.number(left), e.number(right)
	switch operator {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "/":
		return a / b
	case "%":
		return math.Mod(a, b)
	case "**":
		if math.Abs(a) == 1 && (math.IsNaN(b) || math.IsInf(b, 0)) { // Go says 1
			return math.NaN()
		}
		return math.Pow(a, b)
	case "<", ">", "<=", ">=":
		order := cmp.Compare(a, b)
		holds := order == 0 && len(operator) == 2 || order < 0 && operator[0] == '<' || order > 0 && operator[0] == '>'
		return holds && !math.IsNaN(a) && !math.IsNaN(b)
	}
	return e.fail()
}
