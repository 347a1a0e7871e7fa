package preprocess

import (
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/base/nocopy"
	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/project/packagejson"
	"github.com/esvue/esvue/internal/text/charset"
)

// A View remembers what the disk said to the jobs that share it, which must have the same Resolve. To see changes, make a
// new one. Its zero value is ready.
type View struct {
	fs       fscache.FS
	packages fscache.Memo[struct{}, *packagejson.Cache]
	found    fscache.Memo[question, string]
	files    fscache.Memo[string, viewedFile]
	preludes fscache.Memo[string, *sassEffects]  // by the key of their batches; nil if one does not compile
	partials fscache.Memo[[2]string, viewedFile] // by path and the folder of the importing sheet
}

type viewedFile struct {
	text, hash string
	hasURLs    bool
	err        error
}

func (v *View) packageCache() *packagejson.Cache {
	return v.packages.Get(struct{}{}, func() *packagejson.Cache { return packagejson.NewCache(&v.fs) })
}

// file returns an imported file, without its byte order mark.
func (v *View) file(path string) viewedFile {
	return v.files.Get(path, func() viewedFile {
		data, err := v.fs.ReadFile(path)
		text := strings.TrimPrefix(string(data), bom)
		if err == nil {
			err = charset.Check(&diag.File{Name: path, Text: text}).Err()
		}
		file := viewedFile{text: text, hash: hashOf(text), err: err}
		file.hasURLs = mayHaveURLs(text) && hasRelativeURL(text, path)
		return file
	})
}

func hashOf(text string) string {
	sum := sha256.Sum256(nocopy.Bytes(text))
	return base64.RawStdEncoding.EncodeToString(sum[:16])
}

func mayHaveURLs(text string) bool {
	return slices.ContainsFunc([]string{"url(", "URL(", "image-set(", "data-uri(", ".css"}, func(sign string) bool { return strings.Contains(text, sign) })
}

// hasRelativeURL reports whether rebasing may change a file.
func hasRelativeURL(text, path string) bool {
	for t := range urlTokens(text, !isPlain(LangOf(path))) {
		address, _ := t.address()
		if first, _ := firstName(address); first != "" && !strings.Contains(first, ":") && first[0] != '$' {
			return true
		}
	}
	return false
}
