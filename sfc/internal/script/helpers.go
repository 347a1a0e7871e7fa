package script

import (
	"cmp"
	"strings"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/text/splice"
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
	helperDefineVaporComponent
	helperUseVaporCSSVars
)

// helperNames is in the order of the bits.
var helperNames = [...]string{
	"useModel", "useSlots", "useCssVars", "unref", "isRef", "withAsyncContext",
	"createPropsRestProxy", "mergeDefaults", "mergeModels", "defineComponent", "defineVaporComponent", "useVaporCssVars",
}

// writeHelperImports imports each helper under its name with an underscore, and goes on with the template's preamble.
// If that starts with helpers too, one statement has them all: each costs the bundler time, and stays in a library.
func (c *Compiler) writeHelperImports(out *splice.Buffer, helpers helperSet, preamble string) {
	if helpers == 0 {
		out.Write(preamble)
		return
	}
	const opening = "import { "
	separator := opening
	for i, name := range helperNames {
		if helpers&(1<<i) != 0 {
			out.Write(separator, name, " as _", name)
			separator = ", "
		}
	}
	closing := " } from " + js.Quote(cmp.Or(c.in.RuntimeModule, "vue"))
	if line, _, _ := strings.Cut(preamble, "\n"); strings.HasPrefix(line, opening) && strings.HasSuffix(line, closing) {
		out.Write(separator, preamble[len(opening):])
	} else {
		out.Write(closing, "\n", preamble)
	}
}
