package watch

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/esvue/esvue/internal/project/paths"
)

// A Listing remembers which paths exist, each with whether it is a folder, to tell what a Batch did to them.
type Listing map[string]bool

// An Event is what became of one path, in chokidar's words: "add", "change", "unlink", "addDir" or "unlinkDir".
type Event struct {
	Kind string `json:"kind"`
	Path string `json:"path"`
}

// Add lists a file, or what Watcher.Tree watches of a folder. It returns what is new.
func (l Listing) Add(root string, skip func(dir string) bool) (events []Event) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error { // what cannot be read is not watched either
		if err != nil {
			return nil //nolint:nilerr // see above
		}
		if entry.IsDir() && path != root && isSkipped(path, skip) {
			return fs.SkipDir
		}
		if _, known := l[path]; !known {
			l[path] = entry.IsDir()
			events = append(events, Event{kindOf("add", entry.IsDir()), path})
		}
		return nil
	})
	return events
}

// Update takes in the paths of a Batch, and returns what became of each and of those beneath it.
func (l Listing) Update(changed []string, skip func(dir string) bool) (events []Event) {
	added := map[string]bool{}
	for _, path := range changed {
		wasDir, existed := l[path]
		if wasDir {
			events = append(events, l.removeGone(path)...)
		}
		switch info, err := os.Stat(path); {
		case err != nil && existed && !wasDir:
			delete(l, path)
			events = append(events, Event{"unlink", path})
		case err != nil, added[path], info.IsDir() && isSkipped(path, skip):
		case existed && !info.IsDir():
			events = append(events, Event{"change", path})
		default:
			for _, event := range l.Add(path, skip) {
				added[event.Path], events = true, append(events, event)
			}
		}
	}
	return events
}

func (l Listing) removeGone(dir string) (events []Event) {
	for _, path := range slices.Backward(slices.Sorted(maps.Keys(l))) {
		if paths.Within(dir, path) && !paths.Exists(path) {
			events = append(events, Event{kindOf("unlink", l[path]), path})
			delete(l, path)
		}
	}
	return events
}

func kindOf(change string, isDir bool) string {
	if isDir {
		return change + "Dir"
	}
	return change
}

// isSkipped reports whether a tree leaves out a folder. skip may be nil.
func isSkipped(dir string, skip func(string) bool) bool {
	name := filepath.Base(dir)
	return name == "node_modules" || name[0] == '.' || skip != nil && skip(dir)
}
