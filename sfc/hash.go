package sfc

import (
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"github.com/esvue/esvue/internal/text/casing"
)

// A digest hashes a sequence of texts. Carriage returns do not count, so that a checkout on Windows hashes the same.
type digest struct{ *xxhash.Digest }

func newDigest(texts ...string) digest {
	d := digest{xxhash.New()}
	d.add(texts...)
	return d
}

func (d digest) add(texts ...string) {
	for _, text := range texts {
		_, _ = d.WriteString(strings.ReplaceAll(text, "\r", "")) // a hash never fails
		_, _ = d.WriteString("\x00")
	}
}

func (d digest) addBlock(b *Block) {
	d.add(b.Type, b.Content)
	for _, attr := range b.Attrs {
		d.add(attr.Name, attr.Value)
	}
}

// defaultID does not depend on the source in development, where hot updates find a component by it.
func defaultID(o *Options, source string) string {
	d := newDigest(o.Project, o.Name)
	if o.Production {
		d.add(source)
	}
	return hex.EncodeToString(d.Sum(nil)[:4])
}

// isValidID reports whether an id can stand as it is in an attribute's name, a selector and a string.
func isValidID(id string) bool {
	return !strings.ContainsFunc(id, func(r rune) bool { return r != '-' && (r >= utf8.RuneSelf || !casing.IsWord(byte(r))) })
}

func (j *job) hashes(module string, parts moduleParts) Hashes {
	reload := newDigest(module[:parts.scriptEnd], module[parts.renderEnd:])
	if j.options.ImportCustomBlocks {
		for _, b := range j.CustomBlocks {
			reload.addBlock(b)
		}
	}
	styles := make([]uint64, len(j.Styles))
	for i, b := range j.Styles {
		style := newDigest()
		style.addBlock(b)
		styles[i] = style.Sum64()
		if b.Module != "" || j.options.CustomElement {
			reload.addBlock(b)
		}
	}
	return Hashes{Script: reload.Sum64(), Template: newDigest(module[parts.scriptEnd:parts.renderEnd]).Sum64(), Styles: styles}
}
