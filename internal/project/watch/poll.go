package watch

import (
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
)

// A poller finds changes by looking, where the system gives no notice of them, as on a shared drive.
type poller struct {
	ticks *time.Ticker
	seen  map[string]state // the wanted paths that exist; nil unless polling
}

type state struct {
	isDir          bool
	size, modified int64
}

// Poll makes the watcher look for changes at an interval, instead of waiting for notices. Zero turns that off.
func (w *Watcher) Poll(interval time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if interval <= 0 {
		w.ticks.Stop()
		w.seen = nil
		return
	}
	w.ticks.Reset(interval)
	if w.seen == nil {
		w.seen = map[string]state{}
		w.lookAtAll()
	}
}

func (w *Watcher) isPolling() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.seen != nil
}

func (w *Watcher) lookAtAll() {
	for path := range w.files {
		w.lookAt(path)
	}
	for dir := range w.added {
		w.look(dir)
	}
}

// look notes the entries of a folder, if they are all wanted.
func (w *Watcher) look(dir string) {
	if w.seen == nil || !w.folders[dir] {
		return
	}
	entries, _ := os.ReadDir(dir) // one that has gone has none
	for _, entry := range entries {
		w.lookAt(filepath.Join(dir, entry.Name()))
	}
}

func (w *Watcher) lookAt(path string) {
	if _, known := w.seen[path]; known || w.seen == nil {
		return
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		w.seen[path] = state{isDir: true}
	} else if err == nil {
		w.seen[path] = state{size: info.Size(), modified: info.ModTime().UnixNano()}
	}
}

// poll returns the notices that the system would have given since the last call.
func (w *Watcher) poll() (events []fsnotify.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.seen == nil {
		return nil
	}
	before := maps.Clone(w.seen)
	clear(w.seen)
	w.lookAtAll()
	for path := range before {
		if _, stays := w.seen[path]; !stays {
			events = append(events, fsnotify.Event{Name: path, Op: fsnotify.Remove})
		}
	}
	for path, now := range w.seen {
		if was, known := before[path]; !known {
			events = append(events, fsnotify.Event{Name: path, Op: fsnotify.Create})
		} else if was != now {
			events = append(events, fsnotify.Event{Name: path, Op: fsnotify.Write})
		}
	}
	return events
}
