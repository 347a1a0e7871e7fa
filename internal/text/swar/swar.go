// Package swar looks at eight bytes of a text at once, for scans that stop at several kinds of byte.
package swar

import (
	"encoding/binary"
	"math/bits"
)

// Size is the number of bytes in a Word.
const Size = 8

// A Word is that many bytes of a text.
type Word uint64

// Matches is a set of a Word's bytes. Sets are joined with "|", and the empty one is 0.
type Matches uint64

const (
	ones     = 0x0101010101010101
	highBits = 0x8080808080808080
)

// Load takes the first Size bytes of text.
func Load(text string) Word { return Word(binary.LittleEndian.Uint64([]byte(text[:Size]))) }

// Below finds the bytes that are less than limit, which is at most 128.
func (w Word) Below(limit byte) Matches {
	return Matches(^((w&^highBits + ones*Word(0x80-limit)) | w) & highBits)
}

// Equal finds the bytes that are c.
func (w Word) Equal(c byte) Matches { return (w ^ ones*Word(c)).Below(1) }

// NotASCII finds the bytes from 128 up.
func (w Word) NotASCII() Matches { return Matches(w & highBits) }

// First is the index of the first byte in a set that is not empty.
func (m Matches) First() int { return bits.TrailingZeros64(uint64(m)) / 8 }

// Rest is the set without its first byte.
func (m Matches) Rest() Matches { return m & (m - 1) }
