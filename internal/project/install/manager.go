package install

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/project/paths"
)

// managerGrace is the time that a package manager has to stop before it is killed.
const managerGrace = 2 * time.Second

// managerOf chooses the package manager by package.json's field, or else by the nearest lock file.
func managerOf(dir, declared string) string {
	switch name, _, _ := strings.Cut(declared, "@"); name {
	case "npm", "pnpm", "yarn", "bun":
		return name
	}
	for dir := range fscache.Ancestors(dir) {
		has := func(lock string) bool { return paths.Exists(filepath.Join(dir, lock)) }
		switch {
		case has(lockName):
			return "npm"
		case has("pnpm-lock.yaml"):
			return "pnpm"
		case has("yarn.lock"):
			return "yarn"
		case has("bun.lock") || has("bun.lockb"):
			return "bun"
		}
	}
	return "npm"
}

func runManager(ctx context.Context, manager, dir string) error {
	command := exec.CommandContext(ctx, manager, "install")
	if manager == "npm" {
		command.Args = append(command.Args, "--no-audit", "--no-fund", "--include=dev")
	}
	command.Dir, command.WaitDelay = dir, managerGrace
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) } // so that it can end its scripts
	if output, err := command.CombinedOutput(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return fmt.Errorf("%q failed in %s: %w\n%s", strings.Join(command.Args, " "), dir, err, output)
	}
	return nil
}
