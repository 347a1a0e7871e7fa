// Package placeholder makes and finds the names that stand, in bundled code, for what only the finished output can tell.
package placeholder

import (
	"crypto/sha256"
	"encoding/base32"
	"iter"
	"strings"

	"github.com/esvue/esvue/internal/base/nocopy"
)

// A placeholder stands, in what esbuild bundles, for something that only the step after it can know. It is
// Prefix, a mark, an id of IDLength characters, and "__".
const (
	Prefix   = "__esvue_"
	IDLength = 12
)

// A Mark says what a placeholder stands for.
type Mark byte

// The marks.
const (
	URL      Mark = 'u' // an asset's URL, in CSS or HTML
	Call     Mark = 'x' // followed by "()": an expression for an asset's URL, in a script
	Sheet    Mark = 's' // the path of an external import, which shows that a sheet is in use
	Variable Mark = 'v' // a variable with a definition's value
	Emitted  Mark = 'e' // as Call, for a file that a plugin has emitted; the id is its number
	Preload  Mark = 'p' // while plugins work on a chunk, the list of what one of its dynamic imports preloads
)

// New returns the placeholder for an id, of which it takes the start.
func New(kind Mark, id string) string {
	return Prefix + string(kind) + id[:IDLength] + "__"
}

// A Spot is a placeholder at text[Start:End].
type Spot struct {
	Start, End int
	Kind       Mark
	ID         string
}

// In yields what looks like a placeholder. Users' text may too, so look its id up before acting on it.
func In(text string) iter.Seq[Spot] {
	const length = len(Prefix) + 1 + IDLength + len("__")
	return func(yield func(Spot) bool) {
		for at := 0; ; {
			skipped := strings.Index(text[at:], Prefix)
			start := at + skipped
			if skipped < 0 || start+length > len(text) {
				return
			}
			at = start + len(Prefix)
			end := start + length
			if text[end-2:end] == "__" && !yield(Spot{start, end, Mark(text[at]), text[at+1 : end-2]}) {
				return
			}
		}
	}
}

// Digest hashes texts to 52 capital letters and digits, which differ on file systems that ignore case too.
func Digest(texts ...string) string {
	hash := sha256.New()
	for _, text := range texts {
		hash.Write(nocopy.Bytes(text))
		hash.Write([]byte{0})
	}
	return base32.StdEncoding.EncodeToString(hash.Sum(nil))[:52]
}
