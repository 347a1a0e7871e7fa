package install

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"github.com/esvue/esvue/internal/project/paths"
)

// downloads is the number of packages that are fetched and unpacked at once.
const downloads = 24

// A layout is one install from a lock file.
type layout struct {
	*lockFile
	staging string // packages are unpacked under it, by their keys
}

func fromLock(ctx context.Context, lock *lockFile, progress Progress) (err error) {
	folders, err := lock.checkCurrent()
	if err != nil {
		return err
	}
	settings := readSettings(lock.dir)
	packages, err := lock.selectFor(folders, platformOf(settings))
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(packages, lock.leavesProject); i >= 0 {
		return lock.errorf("puts a package at %q, which may be outside the project", packages[i].key)
	}
	client, err := newClient(settings, lock.dir)
	if err != nil {
		return err
	}
	defer client.transport.CloseIdleConnections()

	if err := os.MkdirAll(lock.path(modules), 0o777); err != nil {
		return err
	}
	turn := flock.New(lock.path(modules + ".esvue-lock"))
	if _, err := turn.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return err
	}
	l := layout{lock, lock.path(modules + ".esvue-staging")}
	defer func() { err = errors.Join(err, os.RemoveAll(l.staging), turn.Close()) }()
	if err := os.RemoveAll(l.staging); err != nil { // left by a process that was killed
		return err
	}
	missing := l.missing(packages)
	if err := l.stage(ctx, client, missing, progress); err != nil {
		return err
	}
	return l.commit(missing, packages)
}

// leavesProject reports whether a package's place is above the project, or behind a link, which may lead anywhere.
func (l *lockFile) leavesProject(e *entry) bool {
	for key := path.Dir(e.key); key != path.Dir(key); key = path.Dir(key) {
		if outer := l.Packages[key]; outer != nil && outer.Link {
			return true
		}
	}
	return !filepath.IsLocal(e.key)
}

// outermost returns the key of the package that holds the one at key, and is itself in no other.
func outermost(key string) string {
	for {
		parent, _, _ := splitKey(key)
		if _, _, isNested := splitKey(parent); !isNested {
			return key
		}
		key = parent
	}
}

// missing returns the packages that are not in place. A package is replaced as a whole, with those inside it.
func (l layout) missing(packages []*entry) []*entry {
	replaced := map[string]bool{}
	for _, e := range packages {
		if !l.isInPlace(e) {
			replaced[outermost(e.key)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(packages), func(e *entry) bool {
		return !replaced[outermost(e.key)] || l.comesWithParent(e)
	})
}

// comesWithParent reports whether a package is in the archive of another. What the project itself bundles is not.
func (l layout) comesWithParent(e *entry) bool {
	outer := l.Packages[outermost(e.key)]
	return e.InBundle && outer != nil && !outer.InBundle
}

func (l layout) isInPlace(e *entry) bool {
	if e.Link {
		return false // making it again costs no more than checking it
	}
	var installed struct{ Name, Version string }
	_, err := readJSON(l.path(path.Join(e.key, manifestName)), &installed)
	isLocalArchive := strings.HasPrefix(e.Resolved, "file:") // it may change and keep its version
	return err == nil && installed.Name == e.realName() && installed.Version == e.Version && !isLocalArchive
}

func (l layout) staged(key string) string { return filepath.Join(l.staging, filepath.FromSlash(key)) }

// stage fetches and unpacks packages side by side.
func (l layout) stage(ctx context.Context, client *client, packages []*entry, progress Progress) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(downloads)
	var counting sync.Mutex
	done := 0
	for _, e := range packages {
		group.Go(func() error {
			if err := l.stageOne(ctx, client, e); err != nil {
				return fmt.Errorf("cannot install %s: %w", e, err)
			}
			counting.Lock()
			defer counting.Unlock()
			if done++; progress != nil {
				progress(done, len(packages))
			}
			return nil
		})
	}
	return group.Wait()
}

func (l layout) stageOne(ctx context.Context, client *client, e *entry) error {
	if e.Link {
		return nil
	}
	archive, err := client.archive(ctx, e)
	if e.Optional && errors.Is(err, errNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	return unpack(ctx, archive, l.staged(e.key))
}

// commit moves what was staged into place, and then makes links, so that no archive is ever written through one.
func (l layout) commit(staged, all []*entry) error {
	if err := os.WriteFile(stampOf(l.dir), nil, 0o666); err != nil {
		return err
	}
	for _, e := range staged {
		if e.key == outermost(e.key) && paths.Exists(l.staged(e.key)) {
			if err := l.replace(e.key, func(to string) error { return os.Rename(l.staged(e.key), to) }); err != nil {
				return err
			}
		}
	}
	for _, e := range staged {
		if e.Link {
			if err := l.replace(e.key, func(at string) error { return link(l.path(e.Resolved), at) }); err != nil {
				return err
			}
		}
	}
	if err := errors.Join(l.removeUnlisted(), l.linkCommands(all)); err != nil {
		return err
	}
	return os.WriteFile(stampOf(l.dir), []byte(l.hash), 0o666)
}

// replace clears a package's place in one step, so that no half of it is ever there, and calls put to fill it.
func (l layout) replace(key string, put func(place string) error) error {
	place, old := l.path(key), l.staged(".old")
	if err := errors.Join(os.MkdirAll(filepath.Dir(place), 0o777), os.MkdirAll(l.staging, 0o777)); err != nil {
		return err
	}
	if err := os.Rename(place, old); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return errors.Join(put(place), os.RemoveAll(old))
}

// removeUnlisted takes away the packages that the lock file no longer has. Links that the user made stay.
func (l layout) removeUnlisted() error {
	for _, pattern := range []string{"[^.@]*", "@*/*"} {
		keys, _ := fs.Glob(os.DirFS(l.dir), modules+pattern) // the patterns are valid
		for _, key := range keys {
			if info, err := os.Lstat(l.path(key)); err != nil || !info.IsDir() || l.Packages[key] != nil {
				continue
			}
			if err := l.replace(key, func(string) error { return nil }); err != nil {
				return err
			}
		}
	}
	return nil
}

func link(target, at string) error {
	return os.Symlink(filepath.FromSlash(paths.Relative(filepath.Dir(at), target)), at)
}

// linkCommands fills the .bin folders. Of two commands with one name, the first package's is kept.
func (l layout) linkCommands(packages []*entry) error {
	if runtime.GOOS == "windows" {
		return nil // there they are scripts that npm generates
	}
	for _, e := range slices.Backward(packages) {
		commands := e.Bin
		if target := l.Packages[e.Resolved]; e.Link && target != nil {
			commands = target.Bin
		}
		parent, _, _ := splitKey(e.key)
		for name, script := range commands {
			file := l.path(path.Join(e.key, script))
			if !filepath.IsLocal(name) || !filepath.IsLocal(script) || !paths.Exists(file) {
				continue
			}
			key := path.Join(parent, modules, ".bin", path.Base(name))
			if err := errors.Join(os.Chmod(file, 0o755), l.replace(key, func(at string) error { return link(file, at) })); err != nil {
				return err
			}
		}
	}
	return nil
}
