package config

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

	"github.com/esvue/esvue/internal/build/placeholder"
	"github.com/esvue/esvue/internal/bundler/merge"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/project/dotenv"
)

// readEnv fills in the public variables, and decides on NODE_ENV. As in Vite, the mode has no say in that.
func (c *Config) readEnv() error {
	o := &c.Options
	c.Files = append(c.Files, dotenv.Files(o.EnvDir, o.Mode)...)
	loaded, err := dotenv.Load(o.EnvDir, o.Mode, o.EnvPrefix, c.viteEnv...)
	if err != nil {
		return err
	}
	c.Env = map[string]string{}
	for name, value := range loaded.Public {
		c.Env[name] = js.Quote(value)
	}
	switch given := os.Getenv("NODE_ENV"); {
	case c.Dev, given == "" && loaded.NodeEnv == "development":
		c.nodeEnv = "development"
	default:
		c.nodeEnv = cmp.Or(given, "production")
	}
	return nil
}

// define completes esbuild's Define, which so far holds what the flags say.
func (c *Config) define(build *api.BuildOptions) {
	o := &c.Options
	callers := merge.Maps(o.Define, build.Define)
	o.Define = merge.Maps(c.viteDefine, o.Define)
	define := merge.Maps(c.viteDefine, callers)
	fallback := func(name, value string) {
		if _, ok := define[name]; !ok {
			define[name] = value
		}
	}

	// A library leaves the environment to its users, and a server has its own.
	keepsEnv := o.Library != nil || o.SSR && c.inputsFromVite && !c.ssrInWebWorker
	if keepsEnv {
		fallback("process.env.NODE_ENV", "process.env.NODE_ENV")
	}
	fallback("process.env.NODE_ENV", js.Quote(c.nodeEnv))
	// As in Vite, a config's definition changes only the text that it names.
	c.Production = TextOf(cmp.Or(callers["process.env.NODE_ENV"], c.nodeEnv)) == "production"
	if build.Platform == api.PlatformBrowser && build.Packages != api.PackagesExternal && !keepsEnv {
		for _, env := range []string{"process.env", "global.process.env", "globalThis.process.env"} {
			fallback(env, "{}")
			fallback(env+".NODE_ENV", define["process.env.NODE_ENV"])
		}
	}
	if !c.Dev {
		fallback("import.meta.hot", "undefined")
	}

	c.Env["BASE_URL"], c.Env["MODE"] = js.Quote(c.baseURL()), js.Quote(o.Mode)
	c.Env["DEV"], c.Env["PROD"] = strconv.FormatBool(!c.Production), strconv.FormatBool(c.Production)
	c.Env["SSR"] = strconv.FormatBool(o.SSR)
	for key, value := range define {
		if name, ok := strings.CutPrefix(key, "import.meta.env."); ok {
			c.Env[name] = value
		}
	}
	var members []string
	for _, name := range slices.Sorted(maps.Keys(c.Env)) {
		members = append(members, js.Quote(name)+":"+c.Env[name])
		if IsName(name) {
			fallback("import.meta.env."+name, c.Env[name])
		}
	}
	_, c.ownEnv = define["import.meta.env"]
	fallback("import.meta.env", "{"+strings.Join(members, ",")+"}")
	build.Define = define
	c.moveToVariables(build)
}

// IsUnset reports whether import.meta.env surely lacks a variable.
func (c *Config) IsUnset(name string) bool {
	_, set := c.Env[name]
	return !set && !c.ownEnv && !c.Dev
}

// moveToVariables gives a variable to each definition that is more than a literal or a name. esbuild refuses other
// expressions, and makes every module import each JSON object, which costs time and bytes.
func (c *Config) moveToVariables(build *api.BuildOptions) {
	c.Variables = map[string]string{}
	for key, value := range build.Define {
		value = strings.TrimSpace(value)
		isJSON := json.Valid([]byte(value))
		isLiteral := isJSON && value[0] != '{' && value[0] != '['
		if value == "" || isLiteral || isMemberPath(value) || isJSON && c.Dev {
			continue
		}
		if !isJSON {
			if value = initializerOf(value); value == "" {
				continue // for esbuild to refuse
			}
		}
		name := placeholder.New(placeholder.Variable, placeholder.Digest(key, value))
		build.Define[key], c.Variables[name] = name, value
	}
	if c.Dev && len(c.Variables) > 0 {
		build.Banner["js"] += c.Declare(slices.Sorted(maps.Keys(c.Variables)))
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

// Declare returns the statements that give some of the Variables their values.
func (c *Config) Declare(variables []string) string {
	var text strings.Builder
	for _, name := range variables {
		text.WriteString("var " + name + "=" + c.Variables[name] + ";")
	}
	return text.String()
}

// TextOf returns the value of a JSON string, and any other expression as it is written.
func TextOf(expression string) string {
	text := expression
	if strings.HasPrefix(expression, `"`) && json.Unmarshal([]byte(expression), &text) != nil {
		return expression
	}
	return text
}

// IsName reports whether a text is an identifier.
func IsName(text string) bool {
	for i, r := range text {
		if r != '_' && r != '$' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return false
		}
	}
	return text != ""
}

func isMemberPath(text string) bool {
	for name := range strings.SplitSeq(text, ".") {
		if !IsName(name) {
			return false
		}
	}
	return true
}
