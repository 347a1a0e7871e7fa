package script

import (
	"slices"

	"github.com/esvue/esvue/internal/text/splice"
	"github.com/esvue/esvue/sfc/internal/tstype"
)

// runtimeTypes is the type option of a prop that a TypeScript type declares.
type runtimeTypes struct {
	names []string
	// skipCheck says that the names are only some of what the value can be.
	skipCheck bool
}

var anyType = []string{"null"}

// newRuntimeTypes gives up on a type that is partly unknown, but for what changes how Vue treats a prop.
func newRuntimeTypes(names []string) runtimeTypes {
	t := runtimeTypes{names: names}
	switch {
	case !t.has(tstype.Unknown):
	case t.has("Boolean") || t.has("Function"):
		t.names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == tstype.Unknown })
		t.skipCheck = true
	default:
		t.names = anyType
	}
	return t
}

func (t runtimeTypes) has(name string) bool { return slices.Contains(t.names, name) }

func (t runtimeTypes) write(out *splice.Buffer) {
	switch len(t.names) {
	case 0:
		out.Write("type: undefined")
	case 1:
		out.Write("type: ", t.names[0])
	default:
		separator := "type: ["
		for _, name := range t.names {
			out.Write(separator, name)
			separator = ", "
		}
		out.Write("]")
	}
}

// keepsTypes reports whether a prop's types are written. Production checks none, so it needs only those that change
// the value: Boolean casts it, Function stops a default from being called, and custom elements convert attributes.
func (c *Compiler) keepsTypes(t runtimeTypes, mayHaveDefault bool) bool {
	return !c.in.Production || c.in.CustomElement || t.changesValue(mayHaveDefault)
}

func (t runtimeTypes) changesValue(mayHaveDefault bool) bool {
	return t.has("Boolean") || mayHaveDefault && t.has("Function")
}
