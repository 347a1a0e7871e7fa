package dist

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// lockName is the file that a build holds while it writes. It is in the folder itself, the one place that builds of
// other projects, users and containers are sure to share.
const lockName = ".esvue-lock"

// lock makes a folder and waits for its turn there. unlock leaves no trace: not even the folder, if it is new and empty.
func lock(ctx context.Context, dir string) (unlock func() error, err error) {
	name := filepath.Join(dir, lockName)
	existing := dir
	for !exists(existing) && existing != filepath.Dir(existing) {
		existing = filepath.Dir(existing)
	}
	for {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return nil, err
		}
		file := flock.New(name, flock.SetPermissions(0o666))
		_, err := file.TryLockContext(ctx, 10*time.Millisecond)
		if errors.Is(err, fs.ErrNotExist) && !exists(dir) {
			continue // the build before us failed, and took its new folder with it
		}
		if err != nil {
			removeEmpty(dir, existing)
			return nil, err
		}
		if isCurrent(file) {
			return func() error {
				defer removeEmpty(dir, existing)
				return release(file)
			}, nil
		}
		if err := file.Unlock(); err != nil {
			return nil, err
		}
	}
}

// isCurrent reports whether a locked file is still in its place. The build before us removes it as it leaves.
func isCurrent(file *flock.Flock) bool {
	held, err := file.Stat()
	if err != nil {
		return false
	}
	current, err := os.Stat(file.Path())
	return err == nil && os.SameFile(held, current)
}

// release removes a lock's file while it is still held. Windows removes no open file, so there it goes afterwards,
// unless the next build has opened it.
func release(file *flock.Flock) error {
	removeErr := os.Remove(file.Path())
	err := file.Unlock()
	if removeErr != nil {
		_ = os.Remove(file.Path())
	}
	return err
}

// removeEmpty removes dir and the folders above it, short of top, as long as they are empty.
func removeEmpty(dir, top string) {
	for ; len(dir) > len(top); dir = filepath.Dir(dir) {
		info, err := os.Lstat(dir)
		if err == nil && (!info.IsDir() || os.Remove(dir) != nil) {
			return
		}
	}
}
