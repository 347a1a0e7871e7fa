package main

import (
	"runtime"
	"runtime/debug"
	"syscall"
)

// useHugePages grows the heap ahead of need, and asks that the new part be backed by huge pages. Faults on first
// touching 4 kB pages are otherwise about a fifth of a short job. Memory that is never touched costs nothing.
func useHugePages(bytes int) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	_ = syscall.Madvise(make([]byte, bytes), syscall.MADV_HUGEPAGE) // only advice: a kernel may lack them
	runtime.GC()                                                    // hands the block back to the allocator
}
