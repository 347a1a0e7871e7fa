// Package constant works out, at compile time, the JavaScript values that static markup holds, and prints them as Vue would.
package constant

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/esvue/esvue/internal/js"
)

// A Value is nil for undefined, Null, a bool, a float64, a string, a []Value, an *Object or a Function.
type Value = any

// Null is JavaScript's null.
type Null struct{}

// A Function is a function's source text.
type Function string

// An Object keeps its properties in JavaScript's order: array indexes first, then the rest as they were added.
type Object struct {
	keys    []string
	values  map[string]Value
	indexes bool
}

func (o *Object) set(key string, value Value) {
	if o.values == nil {
		o.values = map[string]Value{}
	}
	if _, known := o.values[key]; !known {
		o.keys = append(o.keys, key)
		o.indexes = o.indexes || js.IsArrayIndex(key)
	}
	o.values[key] = value
}

func (o *Object) all(yield func(string, Value) bool) {
	if o.indexes {
		slices.SortStableFunc(o.keys, js.CompareKeys)
	}
	for _, key := range o.keys {
		if !yield(key, o.values[key]) {
			return
		}
	}
}

// IsNullish reports null and undefined.
func IsNullish(v Value) bool {
	_, null := v.(Null)
	return null || v == nil
}

// IsTruthy is JavaScript's Boolean(v).
func IsTruthy(v Value) bool {
	switch v := v.(type) {
	case nil, Null:
		return false
	case bool:
		return v
	case float64:
		return v != 0 && !math.IsNaN(v)
	case string:
		return v != ""
	}
	return true
}

// String is JavaScript's String(v).
func String(v Value) string {
	switch v := v.(type) {
	case nil:
		return "undefined"
	case Null:
		return "null"
	case bool:
		return strconv.FormatBool(v)
	case float64:
		return js.FormatNumber(v)
	case string:
		return v
	case Function:
		return string(v)
	case []Value:
		parts := make([]string, len(v))
		for i, item := range v {
			if !IsNullish(item) {
				parts[i] = String(item)
			}
		}
		return strings.Join(parts, ",")
	}
	return "[object Object]"
}

// Display is Vue's toDisplayString(v).
func Display(v Value) string {
	switch v.(type) {
	case nil, Null:
		return ""
	case []Value, *Object:
		return string(appendJSON(nil, v, "\n"))
	}
	return String(v)
}

// JSON is JSON.stringify(v).
func JSON(v Value) string { return string(appendJSON(nil, v, "")) }

// appendJSON indents by two spaces from the given line start, or not at all if that is empty.
func appendJSON(out []byte, v Value, line string) []byte {
	inner, colon := "", ":"
	if line != "" {
		inner, colon = line+"  ", ": "
	}
	// Each item is written with a comma after it, and the last comma then gives way to the bracket.
	closeWith := func(bracket byte) []byte {
		if out[len(out)-1] == ',' {
			out = append(out[:len(out)-1], line...)
		}
		return append(out, bracket)
	}
	switch v := v.(type) {
	case string:
		return js.AppendQuoted(out, v)
	case []Value:
		out = append(out, '[')
		for _, item := range v {
			out = append(appendJSON(append(out, inner...), item, inner), ',')
		}
		return closeWith(']')
	case *Object:
		out = append(out, '{')
		for key, item := range v.all {
			if _, isFunction := item.(Function); item != nil && !isFunction {
				out = append(js.AppendQuoted(append(out, inner...), key), colon...)
				out = append(appendJSON(out, item, inner), ',')
			}
		}
		return closeWith('}')
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return append(out, "null"...)
		}
	case nil, Function:
		return append(out, "null"...)
	}
	return append(out, String(v)...)
}
