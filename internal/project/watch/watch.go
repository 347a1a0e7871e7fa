// Package watch reports which files changed, promptly and in batches.
//
// It watches folders, never files, so that it sees a save by rename and a file that does not exist yet.
// A single save is reported at once. Only a burst, such as a branch switch, waits for quiet.
package watch

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/esvue/esvue/internal/project/paths"
)

// A Batch is the changes since the last one.
type Batch struct {
	// Paths are the files and folders that were written, created, removed or renamed: absolute and sorted.
	// A folder stands for all that is or was beneath it.
	Paths []string
	// Err is set when changes may have been missed, so that anything may have changed.
	Err error
}

// A Watcher watches files and trees of files. Its methods are safe to call from many goroutines.
type Watcher struct {
	notify  *fsnotify.Watcher
	changes chan Batch
	done    chan struct{}

	mu      sync.Mutex
	files   map[string]bool // wanted files, and the folders on the way to them
	folders map[string]bool // folders whose every entry is wanted
	trees   map[string]func(dir string) bool
	added   map[string]bool // folders that the system is watching

	poller
}

// New starts a watcher that watches nothing yet.
func New() (*Watcher, error) {
	notify, err := fsnotify.NewBufferedWatcher(1024)
	if err != nil {
		return nil, err
	}
	w := &Watcher{
		notify:  notify,
		changes: make(chan Batch),
		done:    make(chan struct{}),
		files:   map[string]bool{},
		folders: map[string]bool{},
		trees:   map[string]func(string) bool{},
		added:   map[string]bool{},
		poller:  poller{ticks: time.NewTicker(time.Hour)},
	}
	w.ticks.Stop()
	go w.run()
	return w, nil
}

// Changes delivers the batches, and is closed by Close. Changes gather while nobody receives.
func (w *Watcher) Changes() <-chan Batch { return w.changes }

// Close ends the watcher and waits for its goroutine.
func (w *Watcher) Close() error {
	err := w.notify.Close()
	<-w.done
	return err
}

// Files adds files, by absolute path. Neither a file nor its folder needs to exist.
func (w *Watcher) Files(paths ...string) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	var errs []error
	for _, path := range paths {
		errs = append(errs, w.want(filepath.Clean(path)))
	}
	return errors.Join(errs...)
}

// Folders adds the entries of folders, but not what is deeper down.
func (w *Watcher) Folders(dirs ...string) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	var errs []error
	for _, dir := range dirs {
		dir = filepath.Clean(dir)
		w.folders[dir] = true
		errs = append(errs, w.want(dir), w.add(dir))
	}
	return errors.Join(errs...)
}

// Tree adds all that is, or will be, beneath a folder. It leaves out node_modules, hidden folders,
// and the folders for which skip, which may be nil, is true.
func (w *Watcher) Tree(root string, skip func(dir string) bool) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	root = filepath.Clean(root)
	w.trees[root] = func(dir string) bool { return dir != root && isSkipped(dir, skip) }
	return errors.Join(w.want(root), w.walk(root, w.trees[root]))
}

// want watches a path's folder. Where that is missing, it watches for the folder to appear.
func (w *Watcher) want(path string) error {
	dir := filepath.Dir(path)
	if dir == path || w.files[path] && w.added[dir] {
		return nil
	}
	w.files[path] = true
	w.lookAt(path)
	if err := w.add(dir); err != nil || w.added[dir] {
		return err
	}
	// The second try finds a folder that appeared before its parent was watched.
	return errors.Join(w.want(dir), w.add(dir))
}

// add watches one folder, if it exists.
func (w *Watcher) add(dir string) error {
	if w.added[dir] {
		return nil
	}
	err := w.notify.Add(dir)
	if errors.Is(err, fsnotify.ErrClosed) {
		return nil
	}
	if err == nil {
		w.added[dir] = true
		w.look(dir)
	} else if info, statErr := os.Stat(dir); statErr == nil && info.IsDir() && !errors.Is(err, fs.ErrPermission) && !errors.Is(err, fs.ErrNotExist) {
		return &fs.PathError{Op: "watch", Path: dir, Err: err}
	}
	return nil
}

// walk watches a folder before it lists it, so that no entry falls between the two.
func (w *Watcher) walk(dir string, skip func(string) bool) error {
	if skip(dir) {
		return nil
	}
	w.folders[dir] = true
	if err := w.add(dir); err != nil {
		return err
	}
	entries, _ := os.ReadDir(dir) // a folder that has just gone has nothing to watch
	for _, entry := range entries {
		if entry.IsDir() {
			if err := w.walk(filepath.Join(dir, entry.Name()), skip); err != nil {
				return err
			}
		}
	}
	return nil
}

// track keeps the watched folders in step with an event, and reports whether anyone wants the event.
func (w *Watcher) track(event fsnotify.Event) (wanted bool, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	path := event.Name
	if event.Op == fsnotify.Write && w.added[path] {
		return false, nil // Windows says this of a folder whenever one of its entries changes
	}
	wanted = w.files[path] || w.folders[filepath.Dir(path)] || w.added[path]
	if event.Has(fsnotify.Remove|fsnotify.Rename) && w.added[path] {
		for dir := range w.added {
			if paths.Within(path, dir) {
				delete(w.added, dir)
				_ = w.notify.Remove(dir) // the system has dropped it already, unless it was moved
			}
		}
		return wanted, w.restore(path)
	}
	if wanted && event.Has(fsnotify.Create) {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return true, w.restore(path)
		}
	}
	return wanted, nil
}

// restore watches all that is wanted at or beneath a folder that has just come or gone.
func (w *Watcher) restore(dir string) error {
	var errs []error
	for _, path := range slices.Collect(maps.Keys(w.files)) {
		if paths.Within(dir, path) {
			errs = append(errs, w.want(path))
			if w.folders[path] {
				errs = append(errs, w.add(path))
			}
		}
	}
	for root, skip := range w.trees {
		if paths.Within(dir, root) {
			errs = append(errs, w.walk(root, skip))
		} else if info, err := os.Lstat(dir); err == nil && info.IsDir() && paths.Within(root, dir) && w.folders[filepath.Dir(dir)] {
			errs = append(errs, w.walk(dir, skip))
		}
	}
	return errors.Join(errs...)
}
