package script

import (
	"cmp"

	"github.com/esvue/esvue/internal/splice"
)

// A helperSet holds the functions of Vue's runtime that the generated script calls.
type helperSet uint16

const (
	helperUseModel helperSet = 1 << iota
	helperUseSlots
	helperUseCSSVars
	helperUnref
	helperIsRef
	helperWithAsyncContext
	helperCreatePropsRestProxy
	helperMergeDefaults
	helperMergeModels
	helperDefineComponent
)

// helperNames is in the order of the bits.
var helperNames = [...]string{
	"useModel", "useSlots", "useCssVars", "unref", "isRef", "withAsyncContext",
	"createPropsRestProxy", "mergeDefaults", "mergeModels", "defineComponent",
}

// writeHelperImports imports each helper under its name with an underscore.
func (c *Compiler) writeHelperImports(out *splice.Buffer, helpers helperSet) {
	if helpers == 0 {
		return
	}
	separator := "import { "
	for i, name := range helperNames {
		if helpers&(1<<i) != 0 {
			out.Write(separator, name, " as _", name)
			separator = ", "
		}
	}
	out.Write(" } from ")
	writeQuoted(out, cmp.Or(c.in.RuntimeModule, "vue"))
	out.Write("\n")
}
