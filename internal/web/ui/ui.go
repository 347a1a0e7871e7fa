// Package ui holds what the build report and the inspector share: their look, a few helpers for the DOM, and the frame
// of a page that loads nothing else.
package ui

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io/fs"
	"strings"
)

var (
	//go:embed ui.css
	sharedStyle string
	//go:embed ui.js
	sharedScript string
)

// Signature is text that every page holds.
const Signature = `<meta name="generator" content="esvue">`

// Page joins a folder's body.html, style.css and scripts into one document. The scripts become one module, in the order
// given and without their import lines. They find data, as JSON, in the element "data".
func Page(title string, data any, files fs.FS, scripts ...string) ([]byte, error) {
	texts := map[string]string{}
	for _, name := range append([]string{"body.html", "style.css"}, scripts...) {
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		texts[name] = string(text)
	}
	var joined strings.Builder
	joined.WriteString(sharedScript)
	for _, name := range scripts {
		for line := range strings.Lines(texts[name]) {
			if !strings.HasPrefix(line, "import ") {
				joined.WriteString(line)
			}
		}
	}
	script := strings.ReplaceAll(joined.String(), "\r\n", "\n") // as the browser does before it takes the hash
	hash := sha256.Sum256([]byte(script))
	encoded, err := json.Marshal(data) // it escapes "<", so no text ends the element

	var page bytes.Buffer
	fmt.Fprintf(&page, frame, Signature, base64.StdEncoding.EncodeToString(hash[:]), html.EscapeString(title),
		sharedStyle+texts["style.css"], texts["body.html"], encoded, script)
	return page.Bytes(), err
}

const frame = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
%s
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'sha256-%s'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
<link rel="icon" href="data:,">
<style>%s</style>
%s
<script id="data" type="application/json">%s</script>
<script type="module">%s</script>
`
