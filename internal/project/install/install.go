// Package install gives a project its packages: through its package manager if that is on PATH, and else from
// package-lock.json, without Node.
//
// Its own install resolves no versions and runs no scripts. Packages are unpacked in a staging folder, and moved into
// node_modules only when all have arrived.
package install

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/project/packagejson"
	"github.com/esvue/esvue/internal/project/paths"
)

// Progress hears how many packages have arrived, of how many. Calls come one at a time.
type Progress func(done, total int)

// Ensure installs the packages of the nearest package.json, unless they are there. progress may be nil.
func Ensure(ctx context.Context, root string, progress Progress) error {
	dir := nearest(root, manifestName)
	if dir == "" {
		return fmt.Errorf("there is nothing to install: %s has no package.json", root)
	}
	project, err := readManifest(dir)
	if err != nil {
		return err
	}
	lockDir, isComplete := nearest(dir, lockName), hasPackages(project, dir)
	if isComplete && (lockDir == "" || !isOutdated(lockDir)) {
		return nil
	}
	manager := managerOf(dir, project.PackageManager)
	if _, err := exec.LookPath(manager); err == nil {
		if err := runManager(ctx, manager, dir); err != nil || lockDir == "" {
			return err
		}
		return os.RemoveAll(stampOf(lockDir))
	}
	if lockDir == "" {
		return noLockError(manager, dir)
	}
	lock, err := readLock(lockDir)
	if err != nil {
		return err
	}
	// A lock file further up may be that of another project.
	if isOwn := lock.Packages[lock.keyOf(dir)] != nil; isOwn {
		return fromLock(ctx, lock, progress)
	}
	if isComplete {
		return nil
	}
	return noLockError(manager, dir)
}

func noLockError(manager, dir string) error {
	return fmt.Errorf(`%s is not on PATH, and %s has no package-lock.json to install from. `+
		`Run "%[1]s install" there, or make the file with "%[3]s" on a machine that has npm`, manager, dir, lockCommand)
}

// nearest returns the first folder, from dir upwards, that holds a file of the name, or "".
func nearest(dir, name string) string {
	for dir := range fscache.Ancestors(dir) {
		if paths.Exists(filepath.Join(dir, name)) {
			return dir
		}
	}
	return ""
}

func hasPackages(project *manifest, dir string) bool {
	installed := packagejson.NewCache(new(fscache.FS))
	for _, need := range project.needs(true) {
		if !need.optional && !need.peer && installed.Installed(need.name, dir) == nil {
			return false
		}
	}
	return project.Workspaces == nil || paths.Exists(filepath.Join(dir, "node_modules"))
}

// StampName is the file in node_modules that holds the hash of the lock file that was last installed without a package
// manager. It is empty while packages are being moved into place.
const StampName = ".esvue-installed"

func stampOf(dir string) string { return filepath.Join(dir, "node_modules", StampName) }

// isOutdated reports whether an install of our own was cut short, or was made from another lock file.
func isOutdated(dir string) bool {
	stamp, err := os.ReadFile(stampOf(dir))
	if err != nil {
		return false
	}
	lock, err := os.ReadFile(filepath.Join(dir, lockName))
	return err != nil || string(stamp) != hashOf(lock)
}
