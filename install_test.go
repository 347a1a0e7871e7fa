package esvue_test

import (
	"archive/zip"
	"bufio"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/esvue/esvue/internal/testkit"
)

const module = "github.com/esvue/esvue"

// installing sets the go command up as the release does, so that these tests share what they compile.
func installing(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles the product afresh")
	}
	t.Setenv("CGO_ENABLED", "0")
	t.Setenv("GOFLAGS", "-trimpath -modcacherw")
	t.Setenv("GOWORK", "off")
}

func goEnv(t *testing.T, name string) string {
	return strings.TrimSpace(testkit.Run(t, ".", "go", "env", name))
}

func fileURL(path string) string {
	return "file:///" + strings.TrimPrefix(filepath.ToSlash(path), "/")
}

// wantBuildsDemo runs an installed command on a copy of the demo, outside the checkout.
func wantBuildsDemo(t *testing.T, program string, args ...string) {
	t.Helper()
	dir := testkit.Fixture(t, "demo")
	testkit.Run(t, dir, program, args...)
	for name, text := range testkit.Files(t, filepath.Join(dir, "dist")) {
		if strings.HasSuffix(name, ".js") && strings.Contains(text, "compile in parallel") {
			return
		}
	}
	t.Error("no script in dist holds the demo")
}

// clone copies the checkout's sources.
func clone(t *testing.T) string {
	repository := testkit.Dir(t, "")
	for name, text := range testkit.Files(t, ".", ".git", "node_modules") {
		isOutput := strings.Contains("/"+name, "/dist/") && !strings.HasSuffix(name, ".go")
		if name != ".git" && !isOutput { // .git is a file in a work tree
			testkit.Write(t, repository, name, text)
		}
	}
	return repository
}

// withGoAlone runs steps with neither Node nor npm on PATH.
func withGoAlone(t *testing.T, steps func()) {
	path := os.Getenv("PATH")
	t.Setenv("PATH", filepath.Join(goEnv(t, "GOROOT"), "bin"))
	defer t.Setenv("PATH", path)
	steps()
}

// serve starts a server until the test ends, and returns the first URL that it prints.
func serve(t *testing.T, dir, program string, args ...string) string {
	server := exec.CommandContext(t.Context(), program, args...)
	output, err := server.StdoutPipe()
	server.Dir, server.Stderr, server.WaitDelay = dir, server.Stdout, 5*time.Second
	server.Cancel = func() error { return server.Process.Signal(syscall.SIGTERM) } // npm passes it on
	if err = errors.Join(err, server.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // the end of the test has stopped it
	var printed []string
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if url := regexp.MustCompile(`http://\S+`).FindString(lines.Text()); url != "" {
			return url
		}
		printed = append(printed, lines.Text())
	}
	t.Fatalf("the server ended with %q", printed)
	return ""
}

func TestReadmesFirstScreen(t *testing.T) {
	installing(t)
	dir := clone(t)
	t.Setenv("GOBIN", filepath.Join(dir, "bin"))
	commands := regexp.MustCompile(`(?m)^go (run|install) \./cmd/bundle ?([^#]*)#`).FindAllStringSubmatch(testkit.Read(t, dir, "README.md"), -1)
	if len(commands) != 3 {
		t.Fatalf("got %q, want commands to build, serve and install", commands)
	}
	build, dev, install := strings.Fields(commands[0][2]), strings.Fields(commands[1][2]), commands[2][1]
	bundle := filepath.Join(dir, "bin", "bundle") // in place of "go run", which would outlive a kill
	var url string
	withGoAlone(t, func() {
		testkit.Run(t, dir, "go", install, "./cmd/bundle")
		wantContains(t, testkit.Run(t, dir, bundle, build...), "fixtures/demo/dist/index.html")
		url = serve(t, dir, bundle, dev...)
	})
	testkit.Open(t, url).WantText(".status", "5 to go.")

	t.Run("a new project", func(t *testing.T) { testNewProject(t, bundle) })
}

func testNewProject(t *testing.T, bundle string) {
	dir := filepath.Join(testkit.Dir(t, ""), "My Shop")
	var url string
	withGoAlone(t, func() {
		wantContains(t, testkit.Run(t, ".", bundle, "init", "--go", dir), "go generate && go build")
		testkit.Run(t, dir, bundle, "--install", "web")
		testkit.Write(t, dir, "go.sum", testkit.Read(t, ".", "go.sum"))
		testkit.Run(t, dir, "go", "mod", "edit", "-replace="+module+"="+testkit.Root())
		testkit.Run(t, dir, "go", "build", "-mod=mod")
		testkit.Run(t, dir, "go", "list", "-mod=mod", "-export", "-tags=dev") // compiles without linking
		if err := os.RemoveAll(filepath.Join(dir, "web")); err != nil {
			t.Fatal(err)
		}
		url = serve(t, dir, filepath.Join(dir, "my-shop"), "-listen=127.0.0.1:0")
	})
	page := testkit.Open(t, url+"about")
	page.WantText("h1", "About")
	page.Click("nav a")
	page.Click(".card button")
	page.WantText(".card button", "Count: 1")
	page.WantStyle(".cards", "display", "grid")
	page.Want("document.querySelector('[role=status]').textContent.startsWith('Hello from Go')", "true")
	page.WantNoProblems()
}

func TestInstallFromGit(t *testing.T) {
	installing(t)
	git, repository := testkit.Program(t, "git"), clone(t)
	testkit.Run(t, repository, git, "init", "--quiet")
	testkit.Run(t, repository, git, "add", "--all")
	testkit.Run(t, repository, git, "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false", "commit", "--quiet", "--message=test")
	testkit.Run(t, repository, git, "tag", "v0.0.1")

	// A module cache of its own, filled from the user's, keeps this made-up version out of theirs.
	bin := t.TempDir()
	for name, value := range map[string]string{
		"GOPROXY":            fileURL(filepath.Join(goEnv(t, "GOMODCACHE"), "cache", "download")) + "," + goEnv(t, "GOPROXY"),
		"GOMODCACHE":         t.TempDir(),
		"GOBIN":              bin,
		"GONOPROXY":          module,
		"GONOSUMDB":          "*",
		"GIT_ALLOW_PROTOCOL": "file",
		"GIT_CONFIG_COUNT":   "1",
		"GIT_CONFIG_KEY_0":   "url." + fileURL(repository) + ".insteadOf",
		"GIT_CONFIG_VALUE_0": "https://" + module,
	} {
		t.Setenv(name, value)
	}
	testkit.Run(t, bin, "go", "install", module+"/cmd/bundle@v0.0.1")

	program := filepath.Join(bin, "bundle")
	wantContains(t, testkit.Run(t, bin, program, "--version"), "esvue v0.0.1")
	wantBuildsDemo(t, program)
}

func TestInstallFromArchive(t *testing.T) {
	installing(t)
	out := t.TempDir()
	printed := testkit.Run(t, ".", "go", "run", "./tools/release", "-version=v0.0.2", "-out="+out, "-targets="+runtime.GOOS+"/"+runtime.GOARCH)
	written := strings.Split(strings.TrimSpace(printed), "\n")
	testkit.Run(t, out, testkit.Program(t, "tar"), "-xf", written[0])

	folder := filepath.Join(out, "esvue-v0.0.2-"+runtime.GOOS+"-"+runtime.GOARCH)
	wantContains(t, testkit.Read(t, folder, "LICENSE"), "MIT License")
	wantContains(t, testkit.Run(t, out, filepath.Join(folder, "bundle"), "--version"), "esvue v0.0.2")
	wantBuildsDemo(t, filepath.Join(folder, "bundle"))

	t.Run("npm packages", func(t *testing.T) { testNpmPackages(t, written[1:]) })
}

func testNpmPackages(t *testing.T, packages []string) {
	npm, dir := testkit.Program(t, "npm"), testkit.Fixture(t, "demo")
	testkit.Write(t, dir, "package.json", `{ "scripts": { "dev": "esvue", "build": "esvue build", "preview": "esvue preview" } }`)
	testkit.Run(t, dir, npm, append([]string{"install", "--offline", "--no-audit", "--ignore-scripts", "--save-dev"}, packages...)...)
	wantContains(t, testkit.Run(t, dir, npm, "run", "build"), "dist/index.html")
	for _, script := range []string{"dev", "preview"} {
		testkit.Open(t, serve(t, dir, npm, "run", script, "--", "--port", "0")).WantText(".status", "5 to go.")
	}
}

func TestInstallAsLibrary(t *testing.T) {
	installing(t)
	dir := testkit.Dir(t, `
-- main.go --
package main

import (
	"log"

	"`+module+`/plugin"
	"github.com/evanw/esbuild/pkg/api"
)

func main() {
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{"src/main.ts"},
		Outdir:      "dist",
		Bundle:      true,
		Write:       true,
		Plugins:     []api.Plugin{plugin.New(plugin.Options{})},
	})
	if len(result.Errors) > 0 {
		log.Fatal(result.Errors)
	}
}
`)
	testkit.Write(t, dir, "go.sum", testkit.Read(t, ".", "go.sum"))
	testkit.Run(t, dir, "go", "mod", "init", "example.com/builder")
	testkit.Run(t, dir, "go", "mod", "edit", "-require="+module+"@v0.0.0", "-replace="+module+"="+testkit.Root())
	testkit.Run(t, dir, "go", "build", "-mod=mod")
	wantBuildsDemo(t, filepath.Join(dir, "builder"))
}

func TestCrossCompiles(t *testing.T) {
	installing(t)
	if os.Getenv("CI") != "true" {
		t.Skip("compiles the standard library for two more platforms; set CI=true")
	}
	t.Setenv("GOFLAGS", os.Getenv("GOFLAGS")+" -gcflags=all=-N") // these programs never run, and optimising takes long
	out := t.TempDir()
	testkit.Run(t, ".", "go", "run", "./tools/release", "-out="+out, "-targets=windows/amd64,darwin/arm64")
	wantContains(t, testkit.Read(t, out, "SHA256SUMS"), "  esvue-dev-windows-amd64.zip\n", "  esvue-dev-darwin-arm64.tar.gz\n", "  npm/esvue-win32-x64-0.0.0-dev.tgz\n")

	zipped := testkit.Read(t, out, "esvue-dev-windows-amd64.zip")
	archive, err := zip.NewReader(strings.NewReader(zipped), int64(len(zipped)))
	if err == nil {
		_, err = fs.Stat(archive, "esvue-dev-windows-amd64/bundle.exe")
	}
	if err != nil {
		t.Error(err)
	}
}
