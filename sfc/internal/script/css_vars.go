package script

import (
	"strings"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/sfc/internal/css"
)

// generateCSSVars makes the call that keeps the styles' v-bind() values up to date. On a server the template does that.
func (c *Compiler) generateCSSVars(bindings *compiler.Bindings) {
	for _, v := range c.in.CSSVars {
		// Alone, so that the text cannot close the parentheses that it is put in.
		_, err := c.parser.Expression(v.Expr, 0, len(v.Expr), js.Options{TS: true})
		if err != nil {
			c.report(v.Span, codeExpression, "in v-bind(): invalid expression: "+err.Error(), false)
		}
	}
	if len(c.in.CSSVars) == 0 || c.in.SSR || c.diagnostics.HasErrors() {
		return
	}
	out := &c.cssVars
	if c.in.Vapor {
		c.helpers |= helperUseVaporCSSVars
		out.Write("_useVaporCssVars(_ctx => ({")
	} else {
		c.helpers |= helperUseCSSVars
		out.Write("_useCssVars(_ctx => ({")
	}
	for _, v := range c.in.CSSVars {
		value := compiler.RewriteExpression("("+v.Expr+")", compiler.Options{PrefixIdentifiers: true, Inline: true, Bindings: bindings})
		for _, problem := range value.Diagnostics {
			c.report(v.Span, problem.Code, "in v-bind(): "+problem.Message, problem.Warning)
		}
		c.helpers |= sharedHelpers(&value)
		out.Write("\n  \"", css.VarName(c.in.ID, v.Expr, c.in.Production, false), "\": ")
		out.WriteAt(value.Code, v.Start)
		out.Write(",")
	}
	out.Write("\n}))\n")
}

// sharedHelpers returns those of a script's helpers that code from the template compiler uses.
func sharedHelpers(code *compiler.Result) (helpers helperSet) {
	if code.UsesHelper("unref") {
		helpers |= helperUnref
	}
	if code.UsesHelper("isRef") {
		helpers |= helperIsRef
	}
	return helpers
}

// SSRCSSVars returns the object expression from which a server's render function sets the styles' v-bind() values.
func SSRCSSVars(vars []css.Var, id string, production bool) string {
	if len(vars) == 0 {
		return ""
	}
	entries := make([]string, len(vars))
	for i, v := range vars {
		// The colon tells the renderer to reset an empty value, which would otherwise be inherited.
		entries[i] = `":--` + css.VarName(id, v.Expr, production, true) + `": (` + v.Expr + ")"
	}
	return "{\n  " + strings.Join(entries, ",\n  ") + "\n}"
}
