package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// prepareHeap sets the collector up for a quick start. The heap may reach about this many megabytes before the first
// collection, which most runs then never pay for. After each, it may grow by as many again, or by half if that is more,
// so that a large job's memory stays in proportion. Whoever sets GOGC or GOMEMLIMIT gets Go's own behaviour.
//
// Huge pages are not asked for: they pay in a loop of builds, but on a virtual machine that has been idle they cost a third more.
func prepareHeap(megabytes int) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	const firstHeap = 4 // megabytes, at 100 percent
	debug.SetGCPercent(100 * megabytes / firstHeap)
	runtime.AddCleanup(new(*int), allowGrowth, megabytes)
}

// allowGrowth runs after each collection.
func allowGrowth(megabytes int) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	liveMegabytes := max(int(live[0].Value.Uint64()>>20), 4)
	debug.SetGCPercent(max(100*megabytes/liveMegabytes, 50))
	runtime.AddCleanup(new(*int), allowGrowth, megabytes)
}
