package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// prepareHeap sets the collector up for a quick start. The heap may reach about this many megabytes before the first
// collection, which most runs then never pay for. Later ones come as usual, so that a large job's memory stays in
// proportion. Whoever sets GOGC or GOMEMLIMIT gets Go's own behaviour.
//
// Huge pages take about 2 ms to set up, so they are only for a job that is sure to be large.
func prepareHeap(megabytes int, large bool) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	const firstHeap = 4 // megabytes, at 100 percent
	if large {
		useHugePages(megabytes << 20)
	}
	debug.SetGCPercent(100 * megabytes / firstHeap)
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, 150)
}
