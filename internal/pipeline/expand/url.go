package expand

import (
	"strconv"
	"strings"

	"github.com/esvue/esvue/internal/js"
)

func isNew(n *js.Node, class string) bool {
	return n.Kind == js.NewExpression && n.Left.Kind == js.Identifier && n.Left.Text == class && len(n.List) > 0
}

// isRelativeURL reports whether n is new URL(…, import.meta.url) with a string or a template.
func isRelativeURL(n *js.Node) bool {
	return isNew(n, "URL") && len(n.List) == 2 && isImportMeta(n.List[1], "url") &&
		(n.List[0].Kind == js.StringLiteral || n.List[0].Kind == js.TemplateLiteral)
}

func (e *expander) expandURL(n *js.Node) {
	specifier, ok := constant(n.List[0])
	switch {
	case e.isIgnored(n):
	case !ok:
		e.expandTemplateURL(n.List[0])
	case e.Asset != nil && specifier != "" && !hasScheme(specifier):
		expression, err := e.Asset(specifier)
		e.replaceURL(n.List[0], specifier, expression, err)
	}
}

func (e *expander) replaceURL(literal *js.Node, specifier, expression string, err error) {
	switch {
	case err != nil:
		e.fail(literal, err.Error())
	case expression == "":
		e.warn(literal, strconv.Quote(specifier)+" is no file now, so the URL is left to run time."+
			" If that is meant, put /* @vite-ignore */ before the path.")
	default:
		e.editor.Replace(literal.Start, literal.End, expression)
	}
}

// expandTemplateURL looks the template's value up among the URLs of all files that it can name.
func (e *expander) expandTemplateURL(template *js.Node) {
	target := readPath(template)
	if strings.HasPrefix(target.glob, "*") || hasScheme(target.glob) {
		return
	}
	p, ok := e.locate(target.glob, e.dir)
	if !ok { // unlike an import, a URL is relative without "./" too
		p, _ = e.locate("./"+target.glob, e.dir)
		p.written = strings.TrimPrefix(p.written, "./")
	}
	query := "?url" + strings.Replace(target.query, "?", "&", 1)
	entries := e.candidates(template, p, func(specifier string) string { return e.importAtTop(specifier+query, "default") })
	if len(entries) == 0 {
		return
	}
	end := "]"
	if target.query != "" {
		end = `.split("?")[0]]`
	}
	e.editor.InsertBefore(template.Start, object(entries)+"[")
	e.editor.InsertAfter(template.End, end)
}

func (e *expander) expandWorker(n *js.Node) {
	url := n.List[0]
	if !isRelativeURL(url) || e.Worker == nil {
		return
	}
	e.done[url] = true
	specifier, ok := constant(url.List[0])
	switch {
	case e.isIgnored(url), hasScheme(specifier):
	case !ok:
		e.fail(url.List[0], "a worker's path cannot have variables, since its script is bundled during the build")
	default:
		expression, err := e.Worker(specifier, len(n.List) > 1 && asksForModule(js.Unwrap(n.List[1])))
		e.replaceURL(url.List[0], specifier, expression, err)
	}
}

func asksForModule(options *js.Node) bool {
	kind := ""
	if options.Kind == js.ObjectExpression {
		for _, property := range options.List {
			if property.Kind == js.ObjectProperty && !property.Has(js.Computed) && js.StringValue(property.Left) == "type" {
				kind, _ = constant(property.Right)
			}
		}
	}
	return kind == "module"
}
