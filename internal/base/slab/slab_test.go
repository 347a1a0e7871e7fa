package slab

import (
	"math/rand/v2"
	"testing"
)

// Whatever is taken, rewound or reset, new values are zero and those still held keep what was put in them.
func TestValuesAreZeroAndStayApart(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	type place struct {
		mark Mark
		held int
	}
	var slab Slab[int]
	var held []*int
	var places []place
	for step := range 20_000 {
		switch choice := random.IntN(2000); {
		case choice == 0:
			slab.Reset()
			held, places = nil, nil
		case choice < 200:
			places = append(places, place{slab.Mark(), len(held)})
		case choice < 300 && len(places) > 0:
			back := places[len(places)-1]
			slab.Rewind(back.mark)
			held, places = held[:back.held], places[:len(places)-1]
		default:
			values := slab.Make(random.IntN(maxBlock / 3))
			for i := range values {
				if values[i] != 0 {
					t.Fatalf("step %d: a new value is %d", step, values[i])
				}
				held = append(held, &values[i])
				values[i] = len(held)
			}
		}
		for i := 0; step%100 == 0 && i < len(held); i++ {
			if *held[i] != i+1 {
				t.Fatalf("step %d: value %d has become %d", step, i+1, *held[i])
			}
		}
	}
}
