package link

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/esvue/esvue/internal/js"
)

// renderedGlobals are the globals that the linker's own code, or the caller's for a placeholder, may mention.
var renderedGlobals = strings.Fields("Object Promise Symbol URL Error Event document self globalThis process location dispatchEvent")

// formatWords mean something at the top level of a CommonJS or UMD file.
var formatWords = strings.Fields("exports module require __filename __dirname")

// letters are in about the order of their frequency in JavaScript, which helps compression.
const (
	firstLetters = "etnrioasuclfdpmhgvybxwkSCETAODIMNPRLjF_BzVUHqWKGJYXZQ$"
	laterLetters = firstLetters + "0123456789"
)

// shortNames hands out names, the shortest first.
type shortNames struct{ count int }

func (s *shortNames) next(taken map[string]bool) string {
	for {
		number := s.count
		s.count++
		name := []byte{firstLetters[number%len(firstLetters)]}
		for number /= len(firstLetters); number > 0; number /= len(laterLetters) {
			number--
			name = append(name, laterLetters[number%len(laterLetters)])
		}
		if !taken[string(name)] && js.CanNameVariable(string(name)) {
			return string(name)
		}
	}
}

func identifierFrom(text string) string {
	name := strings.Map(func(r rune) rune {
		if strings.ContainsRune(laterLetters, r) {
			return r
		}
		return '_'
	}, text)
	if !js.IsIdentifier(name) || !js.CanNameVariable(name) {
		return "_" + name
	}
	return name
}

// A namer names the variables of one chunk.
type namer struct {
	symbols  []*variable // in the order of their first mention
	bySymbol map[*symbol]*variable
	taken    map[string]bool
	short    shortNames
	slots    []string
}

type variable struct {
	*symbol
	text  string // its name, or the expression that stands for it
	count int
	floor int
}

func newNamer() *namer {
	return &namer{bySymbol: map[*symbol]*variable{}, taken: map[string]bool{}}
}

func (n *namer) use(s *symbol, floor uint16) {
	v := n.bySymbol[s]
	if v == nil {
		v = &variable{symbol: s}
		n.bySymbol[s] = v
		if s.module == nil && !s.added || s.pinned {
			v.text, n.taken[s.name] = s.name, true
		} else {
			n.symbols = append(n.symbols, v)
		}
	}
	v.count, v.floor = v.count+1, max(v.floor, int(floor))
}

func (n *namer) slot(number int) string {
	for len(n.slots) <= number {
		n.slots = append(n.slots, n.short.next(n.taken))
	}
	return n.slots[number]
}

// keepNames leaves esbuild's names, which shadow nothing. Those that the linker adds get a suffix, which esbuild's lack.
func (n *namer) keepNames() {
	for _, v := range n.symbols {
		v.text = v.name
		if v.added {
			v.text += "$0"
		}
		for number := 1; n.taken[v.text]; number++ {
			v.text = v.name + "$" + strconv.Itoa(number)
		}
		n.taken[v.text] = true
	}
}

// shorten gives the names of one letter to the symbols that are used most. The others are named in the order of the
// text, since that compresses better. slotCount is above every slot.
func (n *namer) shorten(slotCount int) {
	free := map[int]int{} // for a number that is taken, a higher one to try
	take := func(v *variable, limit int) {
		if v.floor == aboveAllSlots {
			v.floor = slotCount
		}
		number := v.floor
		for free[number] != 0 {
			number = free[number]
		}
		if number >= limit {
			return
		}
		for passed := v.floor; passed != number; {
			passed, free[passed] = free[passed], number+1
		}
		v.text, free[number] = n.slot(number), number+1
	}
	byCount := slices.Clone(n.symbols)
	slices.SortStableFunc(byCount, func(a, b *variable) int { return cmp.Compare(b.count, a.count) })
	if len(byCount) > len(firstLetters) {
		for _, v := range byCount {
			take(v, len(firstLetters))
		}
	}
	for _, v := range n.symbols {
		if v.text == "" {
			take(v, int(^uint(0)>>1))
		}
	}
}
