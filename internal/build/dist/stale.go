package dist

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// removeStale removes what earlier builds left. all are the folders of this build, which may lie inside each other.
func (f *folder) removeStale(all []*folder) error {
	for _, file := range f.files {
		if f.records(file.Path) {
			f.record.settle(file.Path)
		}
	}
	defer f.record.save()
	if !f.sweeps {
		return nil
	}
	current := writtenTo(all)
	for name, entry := range f.record.Files {
		file := f.path(name)
		if entry.Kept || current.has(file) || !filepath.IsLocal(filepath.FromSlash(name)) {
			continue
		}
		if f.isAsRecorded(name) {
			if err := os.Remove(file); err != nil {
				return err
			}
		}
		removeEmpty(filepath.Dir(file), f.dir)
		delete(f.record.Files, name)
	}
	if f.dedicated {
		return f.empty(current)
	}
	return nil
}

// empty removes all but the current files and the preserved ones. It follows no link.
func (f *folder) empty(current written) error {
	var dirs []string
	err := filepath.WalkDir(f.dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == f.dir:
			return err
		case isPreserved(entry) && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir():
			dirs = append(dirs, name)
		case !isPreserved(entry) && !current.has(name):
			return os.Remove(name)
		}
		return nil
	})
	for _, name := range slices.Backward(dirs) {
		_ = os.Remove(name) // one that still holds a file stays
	}
	return err
}

// isPreserved reports whether an entry is a Go file or one of Git's, which are how a folder is embedded and kept.
func isPreserved(entry fs.DirEntry) bool {
	return strings.HasPrefix(entry.Name(), ".git") || !entry.IsDir() && filepath.Ext(entry.Name()) == ".go"
}

// records reports whether a file goes into the record: it does unless emptying the folder would remove it anyway.
func (f *folder) records(name string) bool {
	return !f.dedicated || strings.Contains("/"+name, "/.git") || filepath.Ext(name) == ".go"
}

// written holds the paths of a build's files and locks, under their lower-case forms.
type written map[string][]string

func writtenTo(folders []*folder) written {
	w := written{}
	add := func(name string) {
		key := strings.ToLower(name)
		w[key] = append(w[key], name)
	}
	for _, f := range folders {
		add(f.path(lockName))
		for _, file := range f.files {
			add(f.path(file.Path))
		}
	}
	return w
}

// has reports whether a file is one of them. Where case does not count, Logo.png may be the logo.png just written.
func (w written) has(name string) bool {
	return slices.ContainsFunc(w[strings.ToLower(name)], func(other string) bool {
		return other == name || isSameFile(name, other)
	})
}

func isSameFile(a, b string) bool {
	infoA, errA := os.Lstat(a)
	infoB, errB := os.Lstat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
