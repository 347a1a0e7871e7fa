package expand

import (
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/project/paths"
)

// globOptions are the second argument of import.meta.glob.
type globOptions struct {
	matching
	eager      bool
	importName string // "" for the whole module
	query      string // with its "?"
	base       string
}

func (e *expander) expandGlob(call, parent *js.Node) {
	if len(call.List) == 0 || len(call.List) > 2 {
		e.fail(call, "import.meta.glob takes a pattern or an array of them, and then options if any")
		return
	}
	problems := len(e.diagnostics)
	options := e.readOptions(call.List[1:])
	base := path.Join(e.dir, options.base)
	if strings.HasPrefix(options.base, "/") {
		base = path.Join(e.Root, options.base)
	}
	files, allRelative := e.globFiles(js.Unwrap(call.List[0]), base, options)
	if e.diagnostics[problems:].HasErrors() {
		return
	}
	onlyKeys := parent.Is(js.CallExpression) && isMember(parent.Left, "keys") && parent.Left.Left.Text == "Object"
	entries := make([]string, len(files))
	for i, file := range files {
		key := paths.Relative(e.Root, file)
		if options.base != "" || allRelative {
			key = dotted(paths.Relative(base, file))
		} else if !isDotted(key) {
			key = "/" + key
		}
		value := "0"
		if !onlyKeys {
			value = e.globValue(e.specifier(file)+options.query, options)
		}
		entries[i] = js.Quote(key) + ": " + value
	}
	e.editor.Replace(call.Start, call.End, object(entries))
}

// object writes an object literal so that it can stand anywhere, also at the start of a statement.
func object(entries []string) string {
	return "/* @__PURE__ */ Object.assign({" + strings.Join(entries, ", ") + "})"
}

func (e *expander) globValue(specifier string, options globOptions) string {
	if options.eager {
		return e.importAtTop(specifier, options.importName)
	}
	load := "() => import(" + js.Quote(specifier) + ")"
	if options.importName != "" {
		load += ".then(m => m[" + js.Quote(options.importName) + "])"
	}
	return load
}

// globFiles lists what the first argument matches, in order, and says whether its patterns start from the module.
func (e *expander) globFiles(argument *js.Node, base string, options globOptions) (files []string, allRelative bool) {
	list := []*js.Node{argument}
	if argument.Kind == js.ArrayExpression {
		list = slices.DeleteFunc(slices.Clone(argument.List), func(n *js.Node) bool { return n == nil })
	}
	var negated []pattern
	allRelative = !e.virtual
	for _, n := range list {
		text, ok := constant(n)
		if !ok {
			e.fail(n, "a pattern of import.meta.glob must be a string literal, since it is expanded during the build")
			continue
		}
		text, isNegated := strings.CutPrefix(text, "!")
		allRelative = allRelative && (isNegated || strings.HasPrefix(text, "."))
		if e.virtual && options.base == "" && isDotted(text) {
			e.fail(n, `in a virtual module, a pattern must start with "/"`)
			continue
		}
		p, ok := e.locate(text, base)
		if !ok {
			e.fail(n, "the pattern "+strconv.Quote(text)+` must start with "./", "../", "/" or an alias`)
			continue
		}
		found, err := []string(nil), p.validate()
		if isNegated {
			negated = append(negated, p)
		} else {
			found, err = e.find(p, options.matching)
		}
		if files = append(files, found...); err != nil {
			e.fail(n, "cannot expand "+strconv.Quote(text)+": "+err.Error())
			return nil, false
		}
	}
	files = slices.DeleteFunc(files, func(file string) bool {
		return slices.ContainsFunc(negated, func(p pattern) bool { return p.covers(file, options.matching) })
	})
	slices.Sort(files)
	return slices.Compact(files), allRelative
}

func (e *expander) readOptions(arguments []*js.Node) (options globOptions) {
	if len(arguments) == 0 {
		return options
	}
	var as string
	var asNode *js.Node
	e.eachProperty(arguments[0], "the options of import.meta.glob", func(name string, key, value *js.Node) {
		switch name {
		case "eager":
			options.eager = e.boolOption(name, value)
		case "exhaustive":
			options.exhaustive = e.boolOption(name, value)
		case "caseSensitive":
			options.foldCase = !e.boolOption(name, value)
		case "import":
			options.importName = e.stringOption(name, value)
		case "query":
			options.query = e.readQuery(value)
		case "as":
			as, asNode = e.stringOption(name, value), key
		case "base":
			if options.base = e.stringOption(name, value); options.base != "" && options.base[0] != '/' && !isDotted(options.base) {
				e.fail(value, `the option "base" must start with "./", "../" or "/"`)
			}
		default:
			e.fail(key, "import.meta.glob has no option "+strconv.Quote(name))
		}
	})
	if as != "" {
		e.applyAs(&options, as, asNode)
	}
	if options.importName == "*" {
		options.importName = ""
	}
	if options.query != "" && options.query[0] != '?' {
		options.query = "?" + options.query
	}
	return options
}

// applyAs reads the older spelling of query.
func (e *expander) applyAs(options *globOptions, as string, at *js.Node) {
	if options.query != "" {
		e.fail(at, `the options "as" and "query" exclude each other`)
	}
	if options.query = as; as != "raw" && as != "url" {
		return
	}
	switch options.importName {
	case "":
		options.importName = "default"
	case "default", "*":
	default:
		e.fail(at, "with as: "+strconv.Quote(as)+`, the option "import" must be "default" or "*"`)
	}
}

func (e *expander) eachProperty(n *js.Node, what string, visit func(name string, key, value *js.Node)) {
	if n = js.Unwrap(n); n.Kind != js.ObjectExpression {
		e.fail(n, what+" must be an object literal")
		return
	}
	for _, property := range n.List {
		if property.Kind != js.ObjectProperty || property.Has(js.Computed) {
			e.fail(property, what+" must be written out, since they are read during the build")
		} else {
			visit(js.StringValue(property.Left), property.Left, js.Unwrap(property.Right))
		}
	}
}

func (e *expander) boolOption(name string, value *js.Node) bool {
	if value.Kind == js.UnaryExpression && value.Text == "!" && value.Left.Kind == js.NumericLiteral { // minified
		return js.NumberValue(value.Left) == 0
	}
	if value.Kind != js.BooleanLiteral {
		e.fail(value, "the option "+strconv.Quote(name)+" must be true or false")
	}
	return value.Text == "true"
}

func (e *expander) stringOption(name string, value *js.Node) string {
	text, ok := constant(value)
	if !ok {
		e.fail(value, "the option "+strconv.Quote(name)+" must be a string literal")
	}
	return text
}

func (e *expander) readQuery(n *js.Node) string {
	if text, ok := constant(n); ok {
		return text
	}
	var pairs []string
	e.eachProperty(n, `the option "query", unless it is a string,`, func(name string, _, value *js.Node) {
		text := value.Text
		if value.Kind == js.NumericLiteral {
			text = js.FormatNumber(js.NumberValue(value))
		} else if value.Kind != js.BooleanLiteral {
			text = e.stringOption("query."+name, value)
		}
		pairs = append(pairs, strings.TrimSuffix(url.QueryEscape(name)+"="+url.QueryEscape(text), "="))
	})
	return strings.Join(pairs, "&")
}
