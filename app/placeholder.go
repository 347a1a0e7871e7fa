package app

import (
	"iter"
	"strings"
)

// A placeholder stands, in what esbuild bundles, for something that only the step after it can know. It is
// placeholderPrefix, a mark, an id of idLength characters, and "__".
const (
	placeholderPrefix = "__esvue_"
	idLength          = 12
)

// A mark says what a placeholder stands for.
type mark byte

const (
	markURL      mark = 'u' // an asset's URL, in CSS or HTML
	markCall     mark = 'x' // followed by "()": an expression for an asset's URL, in a script
	markSheet    mark = 's' // the path of an external import, which shows that a sheet is in use
	markVariable mark = 'v' // a variable with a definition's value
	markChunk    mark = 'c' // esbuild's public path, which precedes the name of a chunk
)

func placeholder(kind mark, id string) string {
	return placeholderPrefix + string(kind) + id[:idLength] + "__"
}

// A spot is a placeholder at text[start:end].
type spot struct {
	start, end int
	kind       mark
	id         string
}

// placeholdersIn yields what looks like a placeholder. Users' text may too, so look its id up before acting on it.
func placeholdersIn(text string) iter.Seq[spot] {
	const length = len(placeholderPrefix) + 1 + idLength + len("__")
	return func(yield func(spot) bool) {
		for at := 0; ; {
			skipped := strings.Index(text[at:], placeholderPrefix)
			start := at + skipped
			if skipped < 0 || start+length > len(text) {
				return
			}
			at = start + len(placeholderPrefix)
			end := start + length
			if text[end-2:end] == "__" && !yield(spot{start, end, mark(text[at]), text[at+1 : end-2]}) {
				return
			}
		}
	}
}
