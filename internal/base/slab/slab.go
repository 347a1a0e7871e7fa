// Package slab allocates many small values of one type in few blocks that can be used again.
package slab

import "slices"

const (
	firstBlock = 16
	maxBlock   = 1024
	// maxKept bounds the blocks that survive a Reset, so that one huge file does not pin its memory.
	maxKept = 40
)

// A Slab hands out zeroed values of T. Its zero value is ready; it is not safe for concurrent use.
type Slab[T any] struct {
	block  []T // the block in use
	used   int // how much of block is handed out
	blocks [][]T
	next   int // index in blocks of the first one not yet in use
}

// New returns a pointer to a zero T.
func (s *Slab[T]) New() *T {
	if s.used == len(s.block) {
		s.advance(1)
	}
	s.used++
	return &s.block[s.used-1]
}

// Make returns n zero values. The slice has no spare capacity, so an append never overwrites a neighbour.
func (s *Slab[T]) Make(n int) []T {
	if n > len(s.block)-s.used {
		if n > maxBlock/4 {
			return make([]T, n)
		}
		s.advance(n)
	}
	s.used += n
	return s.block[s.used-n : s.used : s.used]
}

// Copy returns a copy of items in the slab, or nil for none.
func (s *Slab[T]) Copy(items []T) []T {
	if len(items) == 0 {
		return nil
	}
	out := s.Make(len(items))
	copy(out, items)
	return out
}

// Append is the built-in append with the slab as its allocator.
func (s *Slab[T]) Append(list []T, item T) []T {
	if len(list) == cap(list) {
		grown := s.Make(max(2*len(list), 4))
		list = grown[:copy(grown, list)]
	}
	return append(list, item)
}

// advance moves on to a block with room for n values.
func (s *Slab[T]) advance(n int) {
	for {
		if s.next == len(s.blocks) {
			size := min(max(firstBlock, len(s.block)*3/2, n), maxBlock)
			s.blocks = append(s.blocks, make([]T, size))
		}
		s.block, s.used = s.blocks[s.next], 0
		s.next++
		if n <= len(s.block) {
			return
		}
	}
}

// A Mark is how much a slab had handed out at some time. The zero Mark is nothing.
type Mark struct{ next, used int }

// Mark returns the place that Rewind can go back to.
func (s *Slab[T]) Mark() Mark { return Mark{s.next, s.used} }

// Rewind takes back the values that were handed out since m.
func (s *Slab[T]) Rewind(m Mark) {
	for s.next > m.next {
		clear(s.block[:s.used])
		if s.next--; s.next == 0 {
			s.block = nil
		} else {
			s.block = s.blocks[s.next-1]
		}
		s.used = len(s.block)
	}
	clear(s.block[m.used:s.used])
	s.used = m.used
}

// Reset takes back every value that the slab has handed out.
func (s *Slab[T]) Reset() {
	if len(s.blocks) > maxKept {
		if s.next > maxKept {
			s.next, s.block, s.used = maxKept, s.blocks[maxKept-1], len(s.blocks[maxKept-1])
		}
		s.blocks = slices.Delete(s.blocks, maxKept, len(s.blocks))
	}
	s.Rewind(Mark{})
}
