package link

import (
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/esvue/esvue/internal/base/nocopy"
)

// Chunks hold each other's names, so they are rendered with a stand-in for each hash. It looks like Rollup's, "!~{001}~",
// which plugins know. It is as long as the hash, so putting that in moves nothing in a source map.
const (
	standInStart = "!~{"
	standInEnd   = "}~"
)

// Hashes hands out stand-ins, and later finds their hashes.
type Hashes struct {
	inSource map[string]bool // look-alikes in the modules' own code
	counts   map[int]int     // of the stand-ins of each length
	owners   map[string]*HashedFile
	final    map[string]string
}

// A HashedFile is a file whose name may hold stand-ins.
type HashedFile struct {
	Name, Code string
	Salt       string // more that the hash depends on

	mentions []*HashedFile
	digest   string
}

// NewHashes starts the hashes of one output of the graph.
func (g *Graph) NewHashes() *Hashes {
	h := &Hashes{inSource: map[string]bool{}, counts: map[int]int{}, owners: map[string]*HashedFile{}, final: map[string]string{}}
	for start, end := range standInsIn(g.code) {
		h.inSource[g.code[start:end]] = true
	}
	return h
}

// StandIn returns a new stand-in for a hash, or "" if there are no more of that length.
func (h *Hashes) StandIn(length int) string {
	width := length - len(standInStart+standInEnd)
	for {
		number := strconv.FormatInt(int64(h.counts[length]), 36)
		if h.counts[length]++; len(number) > width {
			return ""
		}
		if standIn := standInStart + strings.Repeat("0", width-len(number)) + number + standInEnd; !h.inSource[standIn] {
			h.owners[standIn] = nil
			return standIn
		}
	}
}

// HasStandIn reports whether a name is yet to get a hash.
func (h *Hashes) HasStandIn(name string) bool {
	for start, end := range standInsIn(name) {
		if _, ok := h.owners[name[start:end]]; ok {
			return true
		}
	}
	return false
}

func standInsIn(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for at := 0; ; {
			skipped := strings.Index(text[at:], standInStart)
			if skipped < 0 {
				return
			}
			start := at + skipped
			at = start + len(standInStart)
			rest := strings.TrimLeft(text[at:], "0123456789abcdefghijklmnopqrstuvwxyz")
			if strings.HasPrefix(rest, standInEnd) && !yield(start, len(text)-len(rest)+len(standInEnd)) {
				return
			}
		}
	}
}

// Settle finds the hashes. Each covers its file and all that the file names, at any distance. encode turns a digest into
// at least as many characters as any hash has.
func (h *Hashes) Settle(files []*HashedFile, encode func(digest []byte) string) {
	for _, file := range files {
		for start, end := range standInsIn(file.Name) {
			h.owners[file.Name[start:end]] = file
		}
	}
	inParallel(files, func() func(*HashedFile) { return h.digestOwnText })
	for _, cycle := range stronglyConnected(files, func(file *HashedFile) []*HashedFile { return file.mentions }) {
		described := make([]string, len(cycle))
		for i, file := range cycle {
			digests := []string{file.digest}
			for _, other := range file.mentions {
				digests = append(digests, other.digest)
			}
			described[i] = digestOf(digests...)
		}
		shared := digestOf(slices.Sorted(slices.Values(described))...)
		for i, file := range cycle {
			file.digest = digestOf(described[i], shared)
		}
	}
	taken := map[string]bool{}
	for _, file := range files {
		// Two files can have the same name and text, and yet must stay two modules.
		for h.name(file, encode); taken[strings.ToLower(h.Replace(file.Name))] && h.Replace(file.Name) != file.Name; h.name(file, encode) {
			file.digest = digestOf(file.digest)
		}
		taken[strings.ToLower(h.Replace(file.Name))] = true
	}
}

func (h *Hashes) name(file *HashedFile, encode func([]byte) string) {
	digest, _ := hex.DecodeString(file.digest)
	for start, end := range standInsIn(file.Name) {
		h.final[file.Name[start:end]] = encode(digest)[:end-start]
	}
}

// digestOwnText leaves the stand-ins out, since their numbers depend on what other chunks there are.
func (h *Hashes) digestOwnText(file *HashedFile) {
	texts, done := []string{file.Salt}, 0
	for start, end := range standInsIn(file.Code) {
		if owner := h.owners[file.Code[start:end]]; owner != nil {
			texts, done = append(texts, file.Code[done:start]), end
			file.mentions = append(file.mentions, owner)
		}
	}
	file.digest = digestOf(append(texts, file.Code[done:])...)
}

func digestOf(texts ...string) string {
	hash := sha256.New()
	for _, text := range texts {
		hash.Write(nocopy.Bytes(text))
		hash.Write([]byte{0})
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// Replace puts the hashes in the place of their stand-ins.
func (h *Hashes) Replace(text string) string {
	var replaced []byte
	for start, end := range standInsIn(text) {
		if hash, ok := h.final[text[start:end]]; ok {
			if replaced == nil {
				replaced = []byte(text)
			}
			copy(replaced[start:], hash)
		}
	}
	if replaced == nil {
		return text
	}
	return nocopy.String(replaced)
}
