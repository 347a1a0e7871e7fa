package preprocess

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/css"
)

// sassEffects tell what one body of a batch could do to the next through the files that their prelude loads. They go by
// names alone, whatever module those are in, and so err towards compiling a sheet alone.
type sassEffects struct {
	variables map[string]bool // all that the files mention
	leaking   []string        // the mixins and functions that leak, or call one that does
	extends   bool            // the files extend selectors as they load
}

// leaks reports whether code can change a global variable, or selectors outside itself, or call what it does not name.
func leaks(code string) bool {
	signs := []string{"!global", "@extend", "load-css", "get-function", "get-mixin", "module-functions", "module-mixins"}
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(code, sign) })
}

// sassName spells a name in one way: "-" and "_" are the same in it.
func sassName(text string) string { return strings.ReplaceAll(strings.TrimSuffix(text, "("), "_", "-") }

func effectsOf(texts []string) *sassEffects {
	effects := &sassEffects{variables: map[string]bool{}}
	callables := map[string]string{} // the code of each mixin and function
	for _, text := range texts {
		effects.read(text, callables)
	}
	for grew := true; grew; {
		grew = false
		for name, code := range callables {
			if leaks(code) || effects.callsLeaking(code) {
				effects.leaking, grew = append(effects.leaking, name), true
				delete(callables, name)
			}
		}
	}
	return effects
}

func (e *sassEffects) read(text string, callables map[string]string) {
	var previous, name token // name is that of the mixin or function being read
	depth, depthOfName := 0, 0
	for t := range tokens(text, true) {
		switch {
		case previous.text == "$":
			e.variables[sassName(t.text)] = true
		case name.text == "" && (previous.text == "@mixin" || previous.text == "@function"):
			name, depthOfName = t, depth
		case name.text == "" && t.text == "@extend":
			e.extends = true
		case t.kind == css.LeftBraceToken:
			depth++
		case t.kind == css.RightBraceToken:
			if depth--; name.text != "" && depth == depthOfName && opensBlock(text[name.start:t.start]) {
				callables[sassName(name.text)] += text[name.end():t.start]
				name = token{}
			}
		}
		previous = t
	}
	if name.text != "" { // as in the indented syntax, where the braces tell nothing
		e.extends = e.extends || leaks(text)
	}
}

// opensBlock reports whether code has a brace that starts no interpolation.
func opensBlock(code string) bool { return strings.Count(code, "{") > strings.Count(code, "#{") }

// callsLeaking heeds that a module may be forwarded with a prefix before its names.
func (e *sassEffects) callsLeaking(code string) bool {
	if len(e.leaking) == 0 {
		return false
	}
	var previous token
	for t := range tokens(code, true) {
		name := sassName(t.text)
		isCall := t.kind == css.FunctionToken || t.kind == css.IdentToken && (previous.text == "@include" || previous.text == ".")
		if isCall && slices.ContainsFunc(e.leaking, func(leaking string) bool { return name == leaking || strings.HasSuffix(name, "-"+leaking) }) {
			return true
		}
		previous = t
	}
	return false
}

func (e *sassEffects) leakFrom(body string) bool { return e.extends || e.callsLeaking(body) }

// knowsVariable reports whether assigning a variable may be more than making a local one.
func (e *sassEffects) knowsVariable(name string) bool { return e.variables[sassName(name)] }
