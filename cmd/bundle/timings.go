package main

import (
	"cmp"
	"slices"
	"text/tabwriter"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/internal/base/timing"
)

// timings prints where a build's time went: the phases in order, then the rest by kind, the costliest first.
func (c console) timings(timings []app.Timing) {
	rank := func(t app.Timing) int {
		return slices.Index([]timing.Kind{timing.Phase, timing.Plugin, timing.Preprocessor, timing.CacheHit, timing.CacheMiss}, t.Kind)
	}
	sorted := slices.SortedStableFunc(slices.Values(timings), func(a, b app.Timing) int {
		if a.Kind == timing.Phase && b.Kind == timing.Phase {
			return 0
		}
		return cmp.Or(rank(a)-rank(b), cmp.Compare(b.CPU, a.CPU))
	})
	table := tabwriter.NewWriter(c, 0, 0, 2, ' ', 0)
	say(table, "\n\t\tcalls\twall\tCPU\n")
	for _, t := range sorted {
		say(table, "%s\t%s\t%d", t.Kind, t.Name, t.Calls)
		if t.Kind == timing.CacheHit || t.Kind == timing.CacheMiss {
			say(table, "\t\t\n")
		} else {
			say(table, "\t%d ms\t%d ms\n", t.Wall.Milliseconds(), t.CPU.Milliseconds())
		}
	}
	_ = table.Flush() // as with all that is printed, there is nobody to tell
}
