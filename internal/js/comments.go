package js

import (
	"sort"
	"strings"
)

// A Comment is the span of a comment, with its delimiters and without the line break that ends it.
type Comment struct{ Start, End int32 }

// Comments are the comments of one text, in order.
type Comments []Comment

// After returns the run of comments that only white space separates from offset, such as a node's End.
func (cs Comments) After(src string, offset int32) Comments {
	start := sort.Search(len(cs), func(i int) bool { return cs[i].Start >= offset })
	end := start
	for end < len(cs) && cs[end].Start == skipSpace(src, offset) {
		offset = cs[end].End
		end++
	}
	return cs[start:end]
}

// Skip returns the offset of the first token at or after offset, or len(src).
func (cs Comments) Skip(src string, offset int32) int32 {
	if run := cs.After(src, offset); len(run) > 0 {
		offset = run[len(run)-1].End
	}
	return skipSpace(src, offset)
}

func skipSpace(src string, offset int32) int32 {
	return int32(len(src) - len(strings.TrimLeftFunc(src[offset:], IsSpace)))
}
