package link

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/js"
)

// A Format is a kind of script, by Rollup's name.
type Format string

// The formats. The last two need SplitOptions.Inline.
const (
	ES       Format = "es"
	CommonJS Format = "cjs"
	IIFE     Format = "iife"
	UMD      Format = "umd"
)

// ScriptOptions are Rollup's output options of the same names, for the formats other than ES.
type ScriptOptions struct {
	Name     string
	Extend   bool
	Globals  map[*Module]string
	Exports  string // "auto", "named", "default" or "none"; empty is "auto"
	ESModule *bool  // nil is "if-default-prop"
	NoStrict bool
	AMDID    string
}

// exportMode says whether a chunk's exports are an object's properties, or its default export alone.
func (r *renderer) exportMode(c *Chunk) string {
	switch mode := r.options.Script.Exports; {
	case c.Entry == nil && (!r.Layout.options.PreserveModules || c.IsDynamicEntry), c.IsDynamicEntry:
		return "named"
	case mode != "" && mode != "auto":
		return mode
	case c.plan != nil && len(c.plan.stars) > 0:
		return "named"
	case len(c.exports) == 0:
		return "none"
	case len(c.exports) == 1 && c.exports[0].name == "default":
		return "default"
	}
	return "named"
}

func (r *renderer) useImportMeta(floor uint16) {
	if r.importMeta == nil {
		r.importMeta = &symbol{name: "import_meta", added: true}
	}
	r.names.use(r.importMeta, floor)
}

// declareRequired adds a variable for each import. The imported symbols become its properties, and need no names.
func (r *renderer) declareRequired() {
	for _, word := range formatWords {
		r.names.taken[word] = true
	}
	r.required = map[*Chunk]*symbol{}
	for _, other := range r.importedFiles() {
		name := other.Name
		if other.external != nil {
			name = other.external.stem()
		}
		r.required[other] = &symbol{name: identifierFrom(name), added: true}
		r.names.use(r.required[other], 0)
		for _, s := range r.chunk.imported[other] {
			r.names.use(r.required[other], uint16(r.names.bySymbol[s].floor))
		}
	}
	r.names.symbols = slices.DeleteFunc(r.names.symbols, func(v *variable) bool {
		return r.required[r.homeOf(v.symbol)] != nil && !needsInterop(v.symbol)
	})
}

// needsInterop reports whether an external's symbol depends on whether the external was an ES module.
func needsInterop(s *symbol) bool { return s.imported == "default" || s.imported == "*" }

func (r *renderer) nameRequired() {
	for other, variable := range r.required {
		for _, s := range r.chunk.imported[other] {
			switch {
			case needsInterop(s):
			case other.external == nil && r.exportMode(other) == "default":
				r.names.bySymbol[s].text = r.nameOf(variable)
			default:
				r.names.bySymbol[s].text = r.nameOf(variable) + property(exportName(other, s))
			}
		}
	}
}

func property(name string) string {
	if js.IsIdentifier(name) {
		return "." + name
	}
	return "[" + js.Quote(name) + "]"
}

func propertyPath(dotted string) string {
	var code string
	for name := range strings.SplitSeq(dotted, ".") {
		code += property(name)
	}
	return code
}

func (r *renderer) checkScript(mode string) error {
	c, format := r.chunk, r.options.Format
	if i := slices.IndexFunc(c.modules, (*Module).awaits); i >= 0 {
		return fmt.Errorf("%s awaits at the top level, which the format %q cannot do", c.modules[i].Path, format)
	}
	isDefaultOnly := len(c.exports) == 1 && c.exports[0].name == "default"
	if mode == "default" && !isDefaultOnly || mode == "none" && len(c.exports) > 0 {
		return fmt.Errorf("output.exports is %q, but %s exports: %s", mode, c.Facade.Path, cmp.Or(strings.Join(c.Exports, ", "), "nothing"))
	}
	if format == UMD && mode != "none" && r.options.Script.Name == "" {
		return fmt.Errorf("the format %q needs a name for the global variable: set build.lib.name or output.name", format)
	}
	return nil
}

// writeScript writes a chunk in a format other than ES.
func (r *renderer) writeScript() {
	mode := r.exportMode(r.chunk)
	if r.err = r.checkScript(mode); r.err != nil {
		return
	}
	var params []string
	if mode == "named" {
		params = append(params, "exports")
	}
	for _, other := range r.importedFiles() {
		params = append(params, r.nameOf(r.required[other]))
	}
	switch r.options.Format {
	case IIFE:
		r.code(r.iifeTarget(mode), "(function(", strings.Join(params, ", "), ") {\n")
	case UMD:
		r.code(r.umdLoader(mode), "function(", strings.Join(params, ", "), ") {\n")
	}
	if !r.options.Script.NoStrict {
		r.code("\"use strict\";\n")
	}
	r.line(r.chunk.Intro)
	r.writeGetters(mode)
	r.writeRequires()
	r.writeBody()
	r.writeAssignedExports(mode)
	r.line(r.chunk.Outro)
	switch r.options.Format {
	case IIFE:
		if mode == "named" && !r.options.Script.Extend {
			r.code("return exports;\n")
		}
		r.code("})(", strings.Join(r.iifeArguments(mode), ", "), ");\n")
	case UMD:
		r.code("});\n")
	}
}

func (r *renderer) globalOf(external *Chunk) string {
	return cmp.Or(r.options.Script.Globals[external.external], identifierFrom(external.external.Path))
}

// globalTarget returns the place for a dotted name in an object, making the objects on the way.
func globalTarget(object, dotted string) string {
	names := strings.Split(dotted, ".")
	for _, name := range names[:len(names)-1] {
		place := object + property(name)
		object = "(" + place + " = " + place + " || {})"
	}
	return object + property(names[len(names)-1])
}

// exportsObject returns the expression that makes the global object for named exports.
func (r *renderer) exportsObject(global string) string {
	script := &r.options.Script
	if script.Extend {
		return globalTarget(global, script.Name) + " = " + global + propertyPath(script.Name) + " || {}"
	}
	return globalTarget(global, script.Name) + " = {}"
}

func (r *renderer) iifeTarget(mode string) string {
	switch script := &r.options.Script; {
	case mode == "none" || script.Name == "" || mode == "named" && script.Extend:
		return ""
	case js.IsIdentifier(script.Name) && !script.Extend:
		return "var " + script.Name + " = "
	default:
		return globalTarget("this", script.Name) + " = "
	}
}

func (r *renderer) iifeArguments(mode string) []string {
	var arguments []string
	if mode == "named" && r.options.Script.Extend && r.options.Script.Name != "" {
		arguments = append(arguments, r.exportsObject("this"))
	} else if mode == "named" {
		arguments = append(arguments, "{}")
	}
	for _, other := range r.importedFiles() {
		arguments = append(arguments, "globalThis"+propertyPath(r.globalOf(other)))
	}
	return arguments
}

func (r *renderer) umdLoader(mode string) string {
	var required, defined, globals []string
	if mode == "named" {
		required, defined, globals = []string{"exports"}, []string{`"exports"`}, []string{r.exportsObject("g")}
	}
	for _, other := range r.importedFiles() {
		specifier := js.Quote(r.pathTo(other))
		required, defined = append(required, "require("+specifier+")"), append(defined, specifier)
		globals = append(globals, "g"+propertyPath(r.globalOf(other)))
	}
	asModule, asScript := "f("+strings.Join(required, ", ")+")", "f("+strings.Join(globals, ", ")+")"
	if mode == "default" {
		asModule, asScript = "module.exports = "+asModule, globalTarget("g", r.options.Script.Name)+" = "+asScript
	}
	var id string
	if r.options.Script.AMDID != "" {
		id = js.Quote(r.options.Script.AMDID) + ", "
	}
	return `(function(g, f) {
  typeof exports == "object" && typeof module != "undefined" ? ` + asModule + ` :
  typeof define == "function" && define.amd ? define(` + id + "[" + strings.Join(defined, ", ") + `], f) :
  (g = typeof globalThis != "undefined" ? globalThis : g || self, ` + asScript + `);
})(this, `
}

func (r *renderer) writeRequires() {
	for _, other := range r.importedFiles() {
		name := r.nameOf(r.required[other])
		if r.options.Format == CommonJS {
			r.code("var ", name, " = require(", js.Quote(r.pathTo(other)), ");\n")
		}
		for _, s := range r.chunk.imported[other] {
			isModule := name + " && " + name + ".__esModule"
			switch s.imported {
			case "default":
				r.code("var ", r.nameOf(s), " = ", isModule, " ? ", name, ".default : ", name, ";\n")
			case "*":
				r.code("var ", r.nameOf(s), " = ", isModule, " ? ", name, " : Object.assign({}, ", name, ", { default: ", name, " });\n")
			}
		}
	}
	if r.importMeta != nil {
		r.code("var ", r.nameOf(r.importMeta), " = ", ImportMeta(r.options.Format), ";\n")
	}
}

// ImportMeta returns an expression that stands for import.meta while a script starts.
func ImportMeta(format Format) string {
	const inNode = `{ url: require("url").pathToFileURL(__filename).href, filename: __filename, dirname: __dirname }`
	const inBrowser = `{ url: typeof document != "undefined" ? document.currentScript && document.currentScript.src || document.baseURI : ` +
		`typeof location != "undefined" ? location.href : void 0 }`
	switch format {
	case CommonJS:
		return inNode
	case UMD:
		return `typeof __filename == "string" ? ` + inNode + " : " + inBrowser
	}
	return inBrowser
}

// needsGetter reports whether an export's value may be asked for before the chunk ends, or change after.
func (r *renderer) needsGetter(e export) bool {
	s := e.symbol
	return r.chunk.Entry == nil || s.mutated || r.homeOf(s) != r.chunk || r.deferred[s.module.index] || s.module.wrapper != nil
}

func (r *renderer) writeGetters(mode string) {
	if mode != "named" {
		return
	}
	c, isESModule := r.chunk, r.options.Script.ESModule
	if c.Facade != nil {
		if isESModule == nil && slices.Contains(c.Exports, "default") || isESModule != nil && *isESModule {
			r.code("Object.defineProperty(exports, \"__esModule\", { value: true });\n")
		}
		r.code("Object.defineProperty(exports, Symbol.toStringTag, { value: \"Module\" });\n")
	}
	for _, e := range c.exports {
		if r.needsGetter(e) {
			r.code("Object.defineProperty(exports, ", js.Quote(e.name), ", { enumerable: true, get: function() { return ", r.nameOf(e.symbol), "; } });\n")
		}
	}
}

func (r *renderer) writeAssignedExports(mode string) {
	for _, e := range r.chunk.exports {
		switch {
		case mode == "default" && r.options.Format == CommonJS:
			r.code("module.exports = ", r.nameOf(e.symbol), ";\n")
		case mode == "default":
			r.code("return ", r.nameOf(e.symbol), ";\n")
		case !r.needsGetter(e):
			r.code("exports", property(e.name), " = ", r.nameOf(e.symbol), ";\n")
		}
	}
	for _, star := range r.stars() {
		name := r.nameOf(r.required[star])
		r.code("Object.keys(", name, `).forEach(function(key) {
  if (key !== "default" && !Object.prototype.hasOwnProperty.call(exports, key))
    Object.defineProperty(exports, key, { enumerable: true, get: function() { return `, name, "[key]; } });\n});\n")
	}
}
