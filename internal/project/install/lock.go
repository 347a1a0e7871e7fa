package install

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/bmatcuk/doublestar/v4"

	"github.com/esvue/esvue/internal/project/paths"
)

const (
	lockName    = "package-lock.json"
	lockCommand = "npm install --package-lock-only"
	modules     = "node_modules/"
)

// A lockFile is a package-lock.json of version 2 or 3.
type lockFile struct {
	LockfileVersion int
	Packages        map[string]*entry

	dir, hash string
}

// An entry is a package at one place. Its key is that place: "node_modules/a/node_modules/b", or for the project and
// its workspaces "" and "packages/ui".
type entry struct {
	dependencies
	Name, Version       string // Name is given for an alias
	Resolved, Integrity string // for a link, Resolved is the key of its target
	Link, InBundle      bool
	Optional            bool
	OS, CPU, Libc       list
	Bin                 map[string]string

	key string
}

// splitKey returns the key of the package or folder whose node_modules holds a package, and the name there.
func splitKey(key string) (parent, name string, ok bool) {
	parent, name, ok = strings.CutLast("/"+key, "/"+modules)
	return strings.TrimPrefix(parent, "/"), name, ok
}

// isFolder reports whether it is one of the user's own folders, rather than a place in node_modules.
func (e *entry) isFolder() bool {
	_, _, installed := splitKey(e.key)
	return !installed
}

// realName is the package's name in its registry.
func (e *entry) realName() string {
	_, name, _ := splitKey(e.key)
	return cmp.Or(e.Name, name)
}

func (e *entry) String() string { return e.realName() + "@" + e.Version }

func readLock(dir string) (*lockFile, error) {
	lock := &lockFile{dir: dir}
	data, err := readJSON(lock.path(lockName), lock)
	if err != nil {
		return nil, err
	}
	if lock.LockfileVersion != 2 && lock.LockfileVersion != 3 {
		return nil, lock.errorf("has version %d, and only 2 and 3 can be installed without npm", lock.LockfileVersion)
	}
	for key, e := range lock.Packages {
		if e == nil || key != "" && path.Clean(key) != key || strings.Contains(key, `\`) {
			return nil, lock.errorf("has the faulty entry %q", key)
		}
		e.key = key
	}
	if lock.Packages[""] == nil {
		return nil, lock.errorf("has no entry for the project")
	}
	lock.hash = hashOf(data)
	return lock, nil
}

func hashOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func (l *lockFile) path(key string) string { return filepath.Join(l.dir, filepath.FromSlash(key)) }

func (l *lockFile) keyOf(dir string) string {
	if dir == l.dir {
		return ""
	}
	return paths.Relative(l.dir, dir)
}

// errorf describes a fault of the lock file, and the way to mend it.
func (l *lockFile) errorf(format string, args ...any) error {
	return fmt.Errorf("%s %s. Update it with %q on a machine that has npm", l.path(lockName), fmt.Sprintf(format, args...), lockCommand)
}

// find returns the package that Node would find for an import in the one at key, or nil.
func (l *lockFile) find(key, name string) *entry {
	for ; ; key = path.Dir(key) {
		if found := l.Packages[path.Join(key, modules, name)]; found != nil {
			return found
		}
		if key == "" || key == "." || path.Base(key) == ".." {
			return nil
		}
	}
}

// checkCurrent compares the lock file with the package.json of the project and of each workspace, and returns their
// entries, which then have the dependencies of those files.
func (l *lockFile) checkCurrent() ([]*entry, error) {
	project, err := readManifest(l.dir)
	if err != nil {
		return nil, err
	}
	keys, err := l.workspaceKeys(project.Workspaces)
	if err != nil {
		return nil, err
	}
	var folders []*entry
	for _, key := range append(keys, "") {
		folder := l.Packages[key]
		if folder == nil {
			return nil, l.errorf("is out of date: it lacks the workspace %s", key)
		}
		own, err := readManifest(l.path(key))
		if err != nil {
			return nil, err
		}
		locked := folder.needs(true)
		for _, wanted := range own.needs(true) {
			found := l.find(key, wanted.name)
			isUnchanged := slices.Contains(locked, wanted) && (found != nil || wanted.optional || wanted.peer)
			if !isUnchanged && !satisfies(found, wanted) {
				return nil, l.errorf("is out of date: it lacks %s@%s, which %s asks for", wanted.name, wanted.spec, path.Join(key, manifestName))
			}
		}
		folder.dependencies = own.dependencies
		folders = append(folders, folder)
	}
	return folders, nil
}

func satisfies(found *entry, wanted need) bool {
	if found == nil {
		return wanted.optional && wanted.peer
	}
	versions, rangeErr := semver.NewConstraint(wanted.spec)
	version, versionErr := semver.NewVersion(found.Version)
	return rangeErr == nil && versionErr == nil && found.realName() == wanted.name && versions.Check(version)
}

func (l *lockFile) workspaceKeys(globs []string) ([]string, error) {
	var keys []string
	for _, glob := range globs {
		if excluded, ok := strings.CutPrefix(glob, "!"); ok {
			keys = slices.DeleteFunc(keys, func(key string) bool { return doublestar.MatchUnvalidated(path.Clean(excluded), key) })
			continue
		}
		files, err := doublestar.Glob(os.DirFS(l.dir), path.Join(glob, manifestName))
		if err != nil {
			return nil, fmt.Errorf("the workspace %q: %w", glob, err)
		}
		for _, file := range files {
			if key := path.Dir(file); key != "." && !strings.Contains(file, modules) {
				keys = append(keys, key)
			}
		}
	}
	return keys, nil
}
