package preprocess

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/css"
)

// Sheets in SCSS that load the same files first are compiled as one, with each body in a mixin of its own:
//
//	@import "theme";
//	@mixin esvue-body-0 { .a { color: $primary } }
//	/*! esvue-body */ @include esvue-body-0;
//	@mixin esvue-body-1 { … }
//
// That gives the same CSS as compiling each alone if no body can change what another sees, and none means something else
// inside a mixin. When in doubt, a sheet is compiled alone.
const bodyMark = "/*! esvue-body */"

// A sassSource is a sheet, cut after the @use and @import rules that it starts with.
type sassSource struct {
	prelude, body string
	imports       []string // what the prelude loads
	variables     []string // what the body assigns outside style rules, which alone would make it global
}

// splitSass reports false for a sheet that loads nothing first, or whose body cannot be put in a mixin.
func splitSass(code string) (source sassSource, ok bool) {
	inPrelude, startsStatement := true, true
	var statement, previous token
	var inStyleRule []bool // for each open brace
	for t := range tokens(code, true) {
		if startsStatement {
			statement = t
			inPrelude = inPrelude && (t.text == "@use" || t.text == "@import" || t.text == "$" && len(source.imports) == 0 || t.text == ";")
		}
		last := len(inStyleRule) - 1
		switch {
		case inPrelude && t.kind == css.StringToken && (previous.start == statement.start || statement.text == "@import"):
			address, _ := t.address()
			source.imports = append(source.imports, address)
		case inPrelude && t.kind == css.SemicolonToken:
			source.prelude = code[:t.end()]
		case inPrelude:
		case t.kind == css.LeftBraceToken:
			inStyleRule = append(inStyleRule, last >= 0 && inStyleRule[last] || statement.kind != css.AtKeywordToken)
		case t.kind == css.RightBraceToken && last < 0:
			return source, false
		case t.kind == css.RightBraceToken:
			inStyleRule = inStyleRule[:last]
		case previous.start == statement.start && previous.text == "$" && (last < 0 || !inStyleRule[last]):
			source.variables = append(source.variables, t.text)
		}
		startsStatement = t.kind == css.SemicolonToken || t.kind == css.LeftBraceToken || t.kind == css.RightBraceToken
		previous = t
	}
	source.body = code[len(source.prelude):]
	return source, len(source.imports) > 0 && len(inStyleRule) == 0 && !notInMixin.MatchString(source.body) && !leaks(source.body)
}

// notInMixin matches the rules that a mixin cannot hold, a module's variable being assigned, and the built-in functions
// that tell scopes apart.
var notInMixin = regexp.MustCompile(`@(use|forward|import|mixin|function|content|charset)\b|\.\$[\w-]+\s*:|-exists\(|esvue-body`)

// sassShared compiles the job in a batch if that is sure to give the same CSS, and otherwise alone.
func (j *job) sassShared(d dialect, compile func(*job) error) error {
	if j.source.Lang != "scss" || j.source.SourceMap {
		return compile(j)
	}
	source, ok := splitSass(j.code)
	if !ok {
		return compile(j)
	}
	key := source.prelude
	for _, specifier := range source.imports {
		key += "\x00" + j.find(d, specifier, filepath.Dir(j.source.Path))
	}
	compileBatch := func(leader *job, bodies []string) []string {
		return leader.compileBodies(source.prelude, bodies, compile)
	}

	// What a prelude loads is known once a sheet with it has been compiled, so the first goes in a batch of its own. That
	// may have been wrong for it, but harms no other.
	code, compiled := j.code, false
	effects := j.finder.view.preludes.Get(key, func() *sassEffects {
		if compiled = j.together(key+j.source.Path+source.body, source.body, compileBatch); !compiled {
			return nil
		}
		return effectsOf(append(j.loadedTexts(), source.prelude))
	})
	mayShare := effects != nil && !slices.ContainsFunc(source.variables, effects.knowsVariable)
	if mayShare && (compiled || !effects.leakFrom(source.body) && j.together(key, source.body, compileBatch)) {
		return nil
	}
	j.code = code
	return compile(j)
}

func (j *job) loadedTexts() (texts []string) {
	for _, f := range j.facts {
		if f.Ask == "partial" {
			texts = append(texts, j.finder.view.file(f.Specifier).text)
		}
	}
	return texts
}

// compileBodies returns, for each body, the prelude's CSS and its own.
func (j *job) compileBodies(prelude string, bodies []string, compile func(*job) error) []string {
	var code strings.Builder
	code.WriteString(prelude)
	for i, body := range bodies {
		fmt.Fprintf(&code, "\n@mixin esvue-body-%d {%s\n}\n%s\n@include esvue-body-%d;", i, body, bodyMark, i)
	}
	if j.code = code.String(); compile(j) != nil {
		return nil
	}
	// The charset depends on all bodies together, and later steps drop it anyway.
	sections := strings.Split(strings.TrimPrefix(strings.TrimPrefix(j.code, bom), `@charset "UTF-8";`), bodyMark)
	results := sections[1:]
	for i, section := range results {
		results[i] = strings.TrimSpace(strings.TrimSpace(sections[0]) + "\n" + strings.TrimSpace(section))
	}
	return results
}
