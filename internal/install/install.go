// Package install runs a project's package manager.
package install

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/esvue/esvue/internal/fscache"
	"github.com/esvue/esvue/internal/packagejson"
	"github.com/esvue/esvue/internal/paths"
)

// installGrace is the time that a package manager has to stop before it is killed.
const installGrace = 2 * time.Second

// Run runs the package manager of the nearest package.json, unless all that it depends on is there.
func Run(ctx context.Context, root string) error {
	for dir := range fscache.Ancestors(root) {
		file := filepath.Join(dir, "package.json")
		data, err := os.ReadFile(file)
		if err != nil {
			continue
		}
		var manifest struct {
			PackageManager                string
			Dependencies, DevDependencies map[string]string
		}
		if err := json.Unmarshal([]byte(strings.TrimPrefix(string(data), "\uFEFF")), &manifest); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		packages := packagejson.NewCache(new(fscache.FS))
		names := slices.AppendSeq(slices.Collect(maps.Keys(manifest.Dependencies)), maps.Keys(manifest.DevDependencies))
		if !slices.ContainsFunc(names, func(name string) bool { return packages.Installed(name, dir) == nil }) {
			return nil
		}
		arguments := installCommand(dir, manifest.PackageManager)
		command := exec.CommandContext(ctx, arguments[0], arguments[1:]...)
		command.Dir, command.WaitDelay = dir, installGrace
		command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) } // so that it can end its scripts
		if output, err := command.CombinedOutput(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
			return fmt.Errorf("%q failed in %s: %w\n%s", strings.Join(arguments, " "), dir, err, output)
		}
		return nil
	}
	return fmt.Errorf("there is nothing to install: %s has no package.json", root)
}

// installCommand chooses the package manager by package.json's field, or else by the nearest lock file.
func installCommand(dir, declared string) []string {
	npm := []string{"npm", "install", "--no-audit", "--no-fund", "--include=dev"}
	switch name, _, _ := strings.Cut(declared, "@"); name {
	case "npm":
		return npm
	case "pnpm", "yarn", "bun":
		return []string{name, "install"}
	}
	for dir := range fscache.Ancestors(dir) {
		has := func(lock string) bool { return paths.Exists(filepath.Join(dir, lock)) }
		switch {
		case has("package-lock.json"):
			return npm
		case has("pnpm-lock.yaml"):
			return []string{"pnpm", "install"}
		case has("yarn.lock"):
			return []string{"yarn", "install"}
		case has("bun.lock") || has("bun.lockb"):
			return []string{"bun", "install"}
		}
	}
	return npm
}
