package app

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/esvue/esvue/internal/testkit"
)

func listing(t *testing.T, dir string) string {
	t.Helper()
	var result Result
	for name := range testkit.Files(t, dir) {
		result.Files = append(result.Files, File{Path: name})
	}
	return namesOf(&result)
}

func TestSourcesAreNeverReplaced(t *testing.T) {
	t.Parallel()
	parent := testkit.Dir(t, strings.ReplaceAll(smallApp, "\n-- ", "\n-- app/")+`
-- app/public/robots.txt --
-- app/admin/index.html --
another app's page
-- app/admin/src/App.vue --
-- app/src/unused.ts --
export {}
-- app/src/style.js --
export {}
-- index.html --
`)
	root := filepath.Join(parent, "app")
	before := testkit.Files(t, parent)
	outdirs := []string{".", "..", "src", "public"}
	if link := filepath.Join(t.TempDir(), "link"); os.Symlink(root, link) == nil {
		outdirs = append(outdirs, link)
	}
	for _, outdir := range outdirs {
		wantError(t, Options{Root: root, Outdir: outdir}, "holds sources")
	}
	wantError(t, Options{Root: root, Outdir: "admin"}, "would replace admin/index.html")
	entries := []string{"src/main.js"}
	wantError(t, Options{Root: root, Entries: entries, Outdir: "src"}, "holds sources")
	wantError(t, Options{Root: root, Entries: entries, EsbuildFlags: []string{"--outfile=src/unused.ts"}}, "would replace src/unused.ts")
	wantError(t, Options{Root: root, Entries: entries, EsbuildFlags: []string{"--outfile=src/style.js"}}, "would replace")
	wantError(t, Options{Root: root, EntryNames: "../src/main.js"}, "would be outside")
	if diff := cmp.Diff(before, testkit.Files(t, parent)); diff != "" {
		t.Error(diff)
	}
}

func TestStaleFiles(t *testing.T) {
	t.Parallel()
	const own = "assets/index-#.css assets/index-#.js "
	for outdir, want := range map[string]string{
		"dist":    ".gitkeep " + own + "embed.go index.html",
		"docs":    ".esvue-1/0 .gitkeep " + own + "assets/old-#.js embed.go index.html old/notes.txt",
		"../away": ".esvue-1/0 .gitkeep " + own + "assets/old-#.js embed.go index.html old/notes.txt",
	} {
		root := filepath.Join(testkit.Dir(t, strings.ReplaceAll(smallApp, "\n-- ", "\n-- app/")), "app")
		for _, name := range []string{".gitkeep", "embed.go", "old/notes.txt", "assets/old-AAAA2222.js", ".esvue-1/0"} {
			testkit.Write(t, filepath.Join(root, outdir), name, "")
		}
		wantEqual(t, listing(t, mustBuild(t, Options{Root: root, Outdir: outdir}).Outdir), want)
	}
}

func TestAFailedBuildLeavesTheLastOutput(t *testing.T) {
	t.Parallel()
	root := testkit.Dir(t, smallApp)
	project, err := Open(Options{Root: root})
	if err != nil {
		t.Fatal(err)
	}
	outdir := project.Build().Outdir
	before := testkit.Files(t, outdir)

	testkit.Write(t, root, "src/main.js", "import './gone.js'")
	if project.Build().Err() == nil {
		t.Error("a missing import builds")
	}
	testkit.Write(t, root, "src/gone.js", "alert(1)")
	if err := project.Close(); err != nil {
		t.Fatal(err)
	}
	if project.Build().Err() == nil {
		t.Error("a closed project writes")
	}
	if diff := cmp.Diff(before, testkit.Files(t, outdir)); diff != "" || len(before) != 3 {
		t.Errorf("%d files before; %s", len(before), diff)
	}
}

func TestPublicFolder(t *testing.T) {
	t.Parallel()
	root := testkit.Dir(t, smallApp+"-- public/a/b.txt --\n-- public/index.html --\nhidden by the page")
	_ = os.Symlink("..", filepath.Join(root, "public/a/loop")) // Windows may refuse, which leaves less to test
	for range 2 {
		result := mustBuild(t, Options{Root: root, Outdir: "public/build"})
		wantEqual(t, listing(t, result.Outdir), "a/b.txt assets/index-#.css assets/index-#.js index.html")
	}
}

func TestInstall(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for the package manager is a shell script")
	}
	root := testkit.Dir(t, smallApp+`
-- package.json --
{ "dependencies": { "left": "1" } }
-- pnpm-lock.yaml --
-- bin/pnpm --
#!/bin/sh
echo "$@" >> calls
mkdir -p node_modules/left && echo {} > node_modules/left/package.json
`)
	if err := os.Chmod(filepath.Join(root, "bin/pnpm"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", filepath.Join(root, "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	for range 2 {
		mustBuild(t, Options{Root: root, Install: true})
	}
	wantEqual(t, testkit.Read(t, root, "calls"), "install\n")
}
