package testkit

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// Program finds the first of the named programs on PATH. Without any it skips the test, or fails it when CI=true.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	stop := t.Skipf
	if os.Getenv("CI") == "true" {
		stop = t.Fatalf
	}
	stop("this test needs %s on PATH", names[0])
	return ""
}

// Packages returns the node_modules folder with the packages of fixtures/package.json, and installs them on first
// use. It is in the user's cache and shared by all tests: never write to it.
func Packages(t testing.TB) string {
	t.Helper()
	return PackagesOf(t, "fixtures")
}

// PackagesOf is Packages for the package.json in another folder of the repository.
func PackagesOf(t testing.TB, folder string) string {
	t.Helper()
	Program(t, "npm")
	dir, err := install(folder)
	check(t, err)
	return filepath.Join(dir, "node_modules")
}

func install(folder string) (string, error) {
	manifest, err := os.ReadFile(filepath.Join(Root(), folder, "package.json"))
	if err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "esvue-tests", fmt.Sprintf("%.8x", sha256.Sum256(manifest)))
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}

	// Each package's tests are a process of their own.
	unlock, err := lockedfile.MutexAt(filepath.Join(dir, "lock")).Lock()
	if err != nil {
		return "", err
	}
	defer unlock()
	done := filepath.Join(dir, "installed")
	if _, err := os.Stat(done); err == nil {
		return dir, nil
	}
	if err := os.WriteFile(filepath.Join(dir, "package.json"), manifest, 0o666); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 4*time.Minute)
	defer cancel()
	npm := exec.CommandContext(ctx, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", "--ignore-scripts", "--legacy-peer-deps")
	npm.Dir, npm.WaitDelay = dir, time.Second
	if output, err := npm.CombinedOutput(); err != nil {
		return "", fmt.Errorf("npm install in %s: %w\n%s", dir, err, output)
	}
	return dir, os.WriteFile(done, nil, 0o666)
}

// Node runs node with the arguments in dir, and returns what it printed. If it fails, so does the test.
func Node(t testing.TB, dir string, args ...string) string {
	t.Helper()
	return Run(t, dir, Program(t, "node"), args...)
}

// Eval is Node for the text of an ES module.
func Eval(t testing.TB, dir, module string) string {
	t.Helper()
	return Node(t, dir, "--input-type=module", "--eval", module)
}

// Run runs a program in dir, and returns its standard output. If it fails, so does the test.
func Run(t testing.TB, dir, program string, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 8*time.Minute)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = dir, &stderr, time.Second
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", filepath.Base(program), err, stdout, &stderr)
	}
	return string(stdout)
}
