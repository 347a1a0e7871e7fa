package node

import (
	"maps"
	"slices"
	"sync"
)

// children holds the running children of all Processes.
var children = struct {
	sync.Mutex
	running  map[*child]bool
	shutDown bool
}{running: map[*child]bool{}}

// Shutdown kills every child, waits until their temporary folders are gone, and lets no other start. It is for a
// program that is about to exit without having closed its Processes.
func Shutdown() {
	children.Lock()
	children.shutDown = true
	running := slices.Collect(maps.Keys(children.running))
	children.Unlock()
	for _, c := range running {
		c.kill(ErrClosed)
		<-c.gone
	}
}

// startTracked starts a child that Shutdown knows of.
func startTracked(options Options, fallback func(string) Handler) (*child, error) {
	children.Lock()
	defer children.Unlock()
	if children.shutDown {
		return nil, ErrClosed
	}
	c, err := start(options, fallback)
	if err != nil {
		return nil, err
	}
	children.running[c] = true
	go func() {
		<-c.gone
		children.Lock()
		defer children.Unlock()
		delete(children.running, c)
	}()
	return c, nil
}
