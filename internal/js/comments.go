package js

import (
	"sort"
	"strings"
)

// A Comment is the span of a comment, with its delimiters and without the line break that ends it.
type Comment struct{ Start, End int32 }

// Comments are the comments of one text, in order.
type Comments []Comment

// Before returns the run of comments that only white space separates from offset, such as a node's Start.
func (cs Comments) Before(src string, offset int32) Comments {
	end := sort.Search(len(cs), func(i int) bool { return cs[i].End > offset })
	start := end
	for start > 0 && isBlank(src[cs[start-1].End:offset]) {
		start--
		offset = cs[start].Start
	}
	return cs[start:end]
}

// After returns the run of comments that only white space separates from offset, such as a node's End.
func (cs Comments) After(src string, offset int32) Comments {
	start := sort.Search(len(cs), func(i int) bool { return cs[i].Start >= offset })
	end := start
	for end < len(cs) && isBlank(src[offset:cs[end].Start]) {
		offset = cs[end].End
		end++
	}
	return cs[start:end]
}

func isBlank(s string) bool { return strings.TrimLeftFunc(s, isSpace) == "" }
