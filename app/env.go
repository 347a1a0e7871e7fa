package app

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/dotenv"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/merge"
)

// readEnv fills in the public variables, and decides on NODE_ENV. As in Vite, the mode has no say in that.
func (p *Project) readEnv() error {
	o := &p.options
	p.configFiles = append(p.configFiles, dotenv.Files(o.EnvDir, o.Mode)...)
	loaded, err := dotenv.Load(o.EnvDir, o.Mode, o.EnvPrefix)
	if err != nil {
		return err
	}
	p.env = map[string]string{}
	for name, value := range loaded.Public {
		p.env[name] = js.Quote(value)
	}
	switch given := os.Getenv("NODE_ENV"); {
	case p.dev != nil, given == "" && loaded.NodeEnv == "development":
		p.nodeEnv = "development"
	default:
		p.nodeEnv = cmp.Or(given, "production")
	}
	return nil
}

// define completes esbuild's Define, which so far holds what the flags say.
func (p *Project) define(build *api.BuildOptions) {
	o := &p.options
	define := merge.Maps(o.Define, build.Define)
	fallback := func(name, value string) {
		if _, ok := define[name]; !ok {
			define[name] = value
		}
	}

	fallback("process.env.NODE_ENV", js.Quote(p.nodeEnv))
	p.production = textOf(define["process.env.NODE_ENV"]) == "production"
	if build.Platform == api.PlatformBrowser && build.Packages != api.PackagesExternal {
		for _, env := range []string{"process.env", "global.process.env", "globalThis.process.env"} {
			fallback(env, "{}")
			fallback(env+".NODE_ENV", define["process.env.NODE_ENV"])
		}
	}
	if p.dev == nil {
		fallback("import.meta.hot", "undefined")
	}

	p.env["BASE_URL"], p.env["MODE"] = js.Quote(o.Base), js.Quote(o.Mode)
	p.env["DEV"], p.env["PROD"] = strconv.FormatBool(!p.production), strconv.FormatBool(p.production)
	p.env["SSR"] = strconv.FormatBool(o.SSR)
	for key, value := range define {
		if name, ok := strings.CutPrefix(key, "import.meta.env."); ok {
			p.env[name] = value
		}
	}
	var members []string
	for _, name := range slices.Sorted(maps.Keys(p.env)) {
		members = append(members, js.Quote(name)+":"+p.env[name])
		if isName(name) {
			fallback("import.meta.env."+name, p.env[name])
		}
	}
	_, p.ownEnv = define["import.meta.env"]
	fallback("import.meta.env", "{"+strings.Join(members, ",")+"}")
	build.Define = define
	p.moveToVariables(build)
}

// isUnset reports whether import.meta.env surely lacks a variable.
func (p *Project) isUnset(name string) bool {
	_, set := p.env[name]
	return !set && !p.ownEnv && p.dev == nil
}

// moveToVariables gives a variable to each definition that is more than a literal or a name. esbuild refuses other
// expressions, and makes every module import each JSON object, which costs time and bytes.
func (p *Project) moveToVariables(build *api.BuildOptions) {
	p.variables = map[string]string{}
	for key, value := range build.Define {
		value = strings.TrimSpace(value)
		isJSON := json.Valid([]byte(value))
		isLiteral := isJSON && value[0] != '{' && value[0] != '['
		if value == "" || isLiteral || isMemberPath(value) || isJSON && p.dev != nil {
			continue
		}
		if !isJSON {
			if value = initializerOf(value); value == "" {
				continue // for esbuild to refuse
			}
		}
		name := placeholder(markVariable, digest(key, value))
		build.Define[key], p.variables[name] = name, value
	}
	if p.dev != nil && len(p.variables) > 0 {
		build.Banner["js"] += p.declare(slices.Sorted(maps.Keys(p.variables)))
	}
}

// initializerOf returns an expression so that it can stand between "=" and ";", or "" if the text is no expression.
func initializerOf(text string) string {
	expression, err := new(js.Parser).Expression(text, 0, len(text), js.Options{})
	if err != nil {
		return ""
	}
	if text = expression.Source(text); expression.Kind == js.SequenceExpression {
		return "(" + text + ")"
	}
	return text
}

func (p *Project) declare(variables []string) string {
	var text strings.Builder
	for _, name := range variables {
		text.WriteString("var " + name + "=" + p.variables[name] + ";")
	}
	return text.String()
}

// textOf returns the value of a JSON string, and any other expression as it is written.
func textOf(expression string) string {
	text := expression
	if strings.HasPrefix(expression, `"`) && json.Unmarshal([]byte(expression), &text) != nil {
		return expression
	}
	return text
}

func isName(text string) bool {
	for i, r := range text {
		if r != '_' && r != '$' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return false
		}
	}
	return text != ""
}

func isMemberPath(text string) bool {
	for name := range strings.SplitSeq(text, ".") {
		if !isName(name) {
			return false
		}
	}
	return true
}
