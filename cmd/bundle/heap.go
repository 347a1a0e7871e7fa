package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// prepareHeap sets the collector up for a quick start. The heap may reach about this many megabytes before the first
// collection, which most runs then never pay for. Later ones come at laterPercent, as with GOGC, so that a large job's
// memory stays in proportion. Whoever sets GOGC or GOMEMLIMIT gets Go's own behaviour.
//
// Huge pages are not asked for: they pay in a loop of builds, but on a virtual machine that has been idle they cost a third more.
func prepareHeap(megabytes, laterPercent int) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	const firstHeap = 4 // megabytes, at 100 percent
	debug.SetGCPercent(100 * megabytes / firstHeap)
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, laterPercent)
}
