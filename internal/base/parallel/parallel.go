// Package parallel shares numbered jobs among the processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Run runs a worker on each processor, up to most. Their calls of next share out the numbers below n.
func Run(n, most int, worker func(next func() (int, bool))) {
	var taken atomic.Int64
	next := func() (int, bool) {
		i := int(taken.Add(1)) - 1
		return i, i < n
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), n, most) - 1 {
		others.Go(func() { worker(next) })
	}
	worker(next)
	others.Wait()
}
