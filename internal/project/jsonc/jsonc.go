// Package jsonc reads JSON with comments and trailing commas, and keeps the order and the place of its members.
package jsonc

import (
	"bytes"
	"fmt"
	"iter"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/text/charset"
)

// maxContainers bounds nesting, and with it the parser's stack.
const maxContainers = 100_000

// A Value is a JSON value. The zero Value is an absent one, and each method accepts a value of any kind.
type Value struct{ v *hujson.Value }

// Check refuses a file that is not UTF-8, or has too many objects and arrays. The error is a diag.Diagnostic.
func Check(file *diag.File) error {
	if problems := charset.Check(file); problems != nil {
		return problems[0]
	}
	if strings.Count(file.Text, "[")+strings.Count(file.Text, "{") > maxContainers {
		return problem(file, 0, fmt.Sprintf("this file has more than %d objects and arrays", maxContainers))
	}
	return nil
}

func problem(file *diag.File, at int, message string) error {
	return diag.Diagnostic{File: file, Span: diag.Span{Start: int32(at), End: int32(at)}, Code: "INVALID_JSON", Message: message}
}

// Parse reads file. An empty one gives an absent value. The error is a diag.Diagnostic.
func Parse(file *diag.File) (Value, error) {
	if err := Check(file); err != nil {
		return Value{}, err
	}
	// hujson takes neither a BOM nor a last comment without its line break.
	text := []byte(file.Text + "\n")
	if bytes.HasPrefix(text, []byte("\uFEFF")) {
		copy(text, "   ")
	}
	root, err := hujson.Parse(text)
	if err == nil {
		return Value{&root}, nil
	}
	if _, notBlank := hujson.Parse(append(text, "null"...)); notBlank == nil {
		return Value{}, nil
	}
	at, reason := locate(file.Text, err)
	return Value{}, problem(file, at, "invalid JSON: "+reason)
}

// locate takes the place out of hujson's message, which is all that holds it.
func locate(text string, err error) (offset int, reason string) {
	var line, column int
	if _, failed := fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &line, &column); failed != nil {
		return 0, err.Error()
	}
	for range line - 1 {
		offset += strings.IndexByte(text[offset:], '\n') + 1
	}
	return min(offset+column-1, len(text)), strings.SplitN(err.Error(), ": ", 3)[2]
}

func (v Value) inner() hujson.ValueTrimmed {
	if v.v == nil {
		return nil
	}
	return v.v.Value
}

// Kind is '{', '[', '"', '0', 't', 'f' or 'n', and 0 for an absent value.
func (v Value) Kind() byte {
	if v.v == nil {
		return 0
	}
	return byte(v.v.Value.Kind())
}

// Span is the value's place in its file.
func (v Value) Span() diag.Span {
	if v.v == nil {
		return diag.Span{}
	}
	return diag.Span{Start: int32(v.v.StartOffset), End: int32(v.v.EndOffset)}
}

// Text returns a string's value, and "" for anything else.
func (v Value) Text() string {
	if v.Kind() != '"' {
		return ""
	}
	literal := v.inner().(hujson.Literal)
	if bytes.IndexByte(literal, '\\') < 0 {
		return string(literal[1 : len(literal)-1])
	}
	return literal.String()
}

// Members yields an object's members in the order of the file.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		object, ok := v.inner().(*hujson.Object)
		for i := 0; ok && i < len(object.Members); i++ {
			member := &object.Members[i]
			ok = yield(Value{&member.Name}.Text(), Value{&member.Value})
		}
	}
}

// Get returns an object's last member of that name.
func (v Value) Get(name string) (found Value) {
	for key, value := range v.Members() {
		if key == name {
			found = value
		}
	}
	return found
}

// List returns an array's elements, or a string as a list of one.
func (v Value) List() []Value {
	if v.Kind() == '"' {
		return []Value{v}
	}
	array, ok := v.inner().(*hujson.Array)
	if !ok {
		return nil
	}
	list := make([]Value, len(array.Elements))
	for i := range list {
		list[i] = Value{&array.Elements[i]}
	}
	return list
}

// Strings returns the strings in List.
func (v Value) Strings() []string {
	var list []string
	for _, element := range v.List() {
		if element.Kind() == '"' {
			list = append(list, element.Text())
		}
	}
	return list
}
