package swar

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMatchesAgreeWithALoop(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	edges := []byte{0, 1, '\n', 31, ' ', '"', 127, 128, 128 + '\n', 255}
	for range 5000 {
		text := make([]byte, Size)
		for i := range text {
			text[i] = edges[random.IntN(len(edges))]
		}
		word := Load(string(text))
		check := func(name string, found Matches, matches func(byte) bool) {
			var got, want []int
			for ; found != 0; found = found.Rest() {
				got = append(got, found.First())
			}
			for i, c := range text {
				if matches(c) {
					want = append(want, i)
				}
			}
			if !slices.Equal(got, want) {
				t.Fatalf("%s in %v: got %v, want %v", name, text, got, want)
			}
		}
		check("Below", word.Below(' '), func(c byte) bool { return c < ' ' })
		check("Equal", word.Equal('\n'), func(c byte) bool { return c == '\n' })
		check("NotASCII", word.NotASCII(), func(c byte) bool { return c >= 128 })
	}
}
