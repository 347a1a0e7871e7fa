package link

import (
	"iter"
	"math/bits"
	"slices"
)

// A bitset is a set of modules, by their indexes.
type bitset []uint64

func newBitset(size int) bitset { return make(bitset, size/64+1) }

func (s bitset) has(m *Module) bool { return s[m.index/64]&(1<<(m.index%64)) != 0 }

// add reports whether m is new to the set.
func (s bitset) add(m *Module) bool {
	isNew := !s.has(m)
	s[m.index/64] |= 1 << (m.index % 64)
	return isNew
}

func (s bitset) addAll(other bitset) {
	for i := range s {
		s[i] |= other[i]
	}
}

func (s bitset) complement() bitset {
	others := make(bitset, len(s))
	for i, word := range s {
		others[i] = ^word
	}
	return others
}

// intersect returns what both sets have, and changes neither. Here nil stands for everything.
func (s bitset) intersect(other bitset) bitset {
	switch {
	case s == nil:
		return other
	case other == nil:
		return s
	}
	both := slices.Clone(s)
	for i := range both {
		both[i] &= other[i]
	}
	return both
}

// common yields the indexes that both sets have, in order.
func (s bitset) common(other bitset) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range s {
			for word := s[i] & other[i]; word != 0; word &= word - 1 {
				if !yield(i*64 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
