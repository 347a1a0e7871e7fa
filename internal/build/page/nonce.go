package page

import (
	"html"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/text/splice"
	"github.com/esvue/esvue/plugin"
)

// A Nonce is the plugin for html.cspNonce. It marks a finished page's scripts, styles and the links to them, and leaves the
// value in a <meta> for those that scripts add later.
type Nonce string

// Name is empty, as the plugin is built in.
func (Nonce) Name() string { return "" }

// Enforce puts it after those that add tags.
func (Nonce) Enforce() plugin.Order { return plugin.Post }

// TransformIndexHTML adds the attributes and the <meta>.
func (n Nonce) TransformIndexHTML(_ plugin.Context, _, text string) (string, error) {
	attribute := ` nonce="` + html.EscapeString(string(n)) + `"`
	meta := `<meta property="csp-nonce"` + attribute + ">"
	editor := splice.Editor{Source: text}
	for _, e := range scanElements(text) {
		isMarked := takesNonce(&e)
		if meta != "" && (isMarked || e.name == "/head" || e.name == "body") {
			editor.InsertBefore(int32(e.start), meta)
			meta = ""
		}
		if isMarked && e.attribute("nonce") == nil {
			editor.InsertBefore(int32(e.start+len("<")+len(e.name)), attribute)
		}
	}
	text, _ = editor.Apply(false)
	return text + meta, nil
}

func takesNonce(e *element) bool {
	if e.name != "link" {
		return e.name == "script" || e.name == "style"
	}
	return slices.ContainsFunc(strings.Fields(e.keyword("rel")), func(rel string) bool {
		return rel == "stylesheet" || rel == "modulepreload" || rel == "preload"
	})
}
