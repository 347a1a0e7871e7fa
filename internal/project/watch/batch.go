package watch

import (
	"errors"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// An editor that saves by truncating, or by moving the old file away, is given this long to finish.
	saveTime = 50 * time.Millisecond
	// More paths than this are a tool's work and not one save.
	burstSize = 8
	// A burst has ended after this long without an event.
	quietTime = 30 * time.Millisecond
	// No change waits longer than this, however busy the disk is.
	longestWait = time.Second
)

// pending holds the changes that have not been delivered.
type pending struct {
	paths       map[string]bool // true for one that did not exist before
	err         error
	first, last time.Time
}

// wait says how much longer the changes should be held back.
func (p *pending) wait() time.Duration {
	hold := time.Duration(0)
	if len(p.paths) > burstSize {
		hold = quietTime
	} else {
		for path := range p.paths {
			if halfSaved(path, p.paths) {
				hold = saveTime
			}
		}
	}
	return min(hold-time.Since(p.last), longestWait-time.Since(p.first))
}

// halfSaved reports whether a file is empty, or is missing without having been created in this batch,
// as an editor's temporary file is.
func halfSaved(path string, created map[string]bool) bool {
	info, err := os.Stat(path)
	if err != nil {
		return !created[path]
	}
	return !info.IsDir() && info.Size() == 0
}

func (w *Watcher) run() {
	defer close(w.done)
	defer close(w.changes)
	defer w.ticks.Stop()
	p := pending{paths: map[string]bool{}}
	for {
		var deliver chan Batch
		var later <-chan time.Time
		var batch Batch
		idle := len(p.paths) == 0 && p.err == nil
		if !idle && (len(w.notify.Events) == 0 || time.Since(p.first) > longestWait && len(p.paths) <= burstSize) {
			if wait := p.wait(); wait > 0 {
				later = time.After(wait)
			} else {
				deliver, batch = w.changes, Batch{Paths: slices.Sorted(maps.Keys(p.paths)), Err: p.err}
			}
		}
		select {
		case deliver <- batch:
			p = pending{paths: map[string]bool{}}
		case <-later:
		case event, open := <-w.notify.Events:
			if !open {
				return
			}
			if !w.isPolling() {
				w.record(&p, event)
			}
		case <-w.ticks.C:
			for _, event := range w.poll() {
				w.record(&p, event)
			}
		case err, open := <-w.notify.Errors:
			if !open {
				return
			}
			p.err = errors.Join(p.err, err)
		}
	}
}

func (w *Watcher) record(p *pending, event fsnotify.Event) {
	if event.Op == fsnotify.Chmod {
		return
	}
	wanted, err := w.track(event)
	p.err = errors.Join(p.err, err)
	if !wanted {
		return
	}
	if _, seen := p.paths[event.Name]; !seen {
		p.paths[event.Name] = event.Has(fsnotify.Create)
	}
	p.last = time.Now()
	if p.first.IsZero() {
		p.first = p.last
	}
}
