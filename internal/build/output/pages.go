package output

import (
	"fmt"
	"strings"

	"github.com/esvue/esvue/internal/build/link"
)

// addPage adds an entry's page, with the tags that load it.
func (b *bundle) addPage(entry *chunk) {
	input := entry.input.page
	var tags []string
	tag := func(format, file string) {
		tags = append(tags, fmt.Sprintf(format, strings.ReplaceAll(b.href(file, input.Name, false), `"`, "&quot;")))
	}
	scripts, sheets := entry.needs(map[*link.Chunk]bool{})
	if entry.isWritten() {
		scripts = scripts[:len(scripts)-1]
		if input.Async {
			tag(`<script async type="module" crossorigin src="%s"></script>`, entry.FileName)
		} else {
			tag(`<script type="module" crossorigin src="%s"></script>`, entry.FileName)
		}
	}
	for _, script := range b.choosePreloads(entry.FileName, scripts, input.Name) {
		tag(`<link rel="modulepreload" crossorigin href="%s">`, script)
	}
	for _, sheet := range sheets {
		tag(`<link rel="stylesheet" crossorigin href="%s">`, sheet)
	}
	text, assets := b.fillURLs(input.WithTags(tags), input.Name)
	entry.assets = append(entry.assets, assets...)
	text, err := b.TransformPage(false, input.File, text)
	b.fail(err)
	file := b.add(input.Name, []byte(text))
	file.name, file.source, file.isPage = input.Name, input.File, true
}
