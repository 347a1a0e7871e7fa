// Package timing records where a build's time goes.
package timing

import (
	"slices"
	"sync"
	"time"
)

// A Kind says what a Timing is of.
type Kind string

// The kinds.
const (
	Phase        Kind = "phase"
	Plugin       Kind = "plugin"
	Preprocessor Kind = "preprocessor"
	CacheHit     Kind = "cache hit"
	CacheMiss    Kind = "cache miss"
)

// A Timing is the time of one phase, plugin or preprocessor, or a count of the cache's hits or misses for one tool.
type Timing struct {
	Kind  Kind
	Name  string
	Calls int

	// Wall is how long at least one call was under way, waiting included. CPU is, for a phase, that of all of this
	// process's threads, and for what runs in Node, how long it kept Node busy.
	Wall, CPU time.Duration
}

// A Recorder adds up timings by kind and name. It is safe for concurrent use, and a nil one records nothing.
type Recorder struct {
	mu      sync.Mutex
	timings []Timing
}

// Add adds to a timing.
func (r *Recorder) Add(more Timing) {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	i := slices.IndexFunc(r.timings, func(t Timing) bool { return t.Kind == more.Kind && t.Name == more.Name })
	if i < 0 {
		r.timings = append(r.timings, more)
		return
	}
	sum := &r.timings[i]
	sum.Calls, sum.Wall, sum.CPU = sum.Calls+more.Calls, sum.Wall+more.Wall, sum.CPU+more.CPU
}

// Phase starts a phase, and returns the function that ends it.
func (r *Recorder) Phase(name string) (end func()) {
	start, used := time.Now(), processCPU()
	return func() {
		r.Add(Timing{Kind: Phase, Name: name, Calls: 1, Wall: time.Since(start), CPU: processCPU() - used})
	}
}

// Take returns what has been recorded, and starts afresh.
func (r *Recorder) Take() []Timing {
	if r == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	timings := r.timings
	r.timings = nil
	return timings
}
