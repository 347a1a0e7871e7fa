package esvue_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
)

func TestImportsPointDown(t *testing.T) {
	layers := []string{"diag", "compiler", "sfc", "plugin", "app", "devserver", "cmd/bundle"}
	// Those who only compile should not link a bundler, a child process or a server; nobody should link test tools.
	heavy := []string{"github.com/evanw/esbuild/pkg/api", "os/exec", "net/http"}
	testOnly := []string{"testing", module + "/internal/testkit"}

	for line := range strings.Lines(testkit.Run(t, ".", "go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...")) {
		fields := strings.Fields(line)
		name := strings.TrimPrefix(fields[0], module+"/")
		level := slices.Index(layers, name)
		if level < 0 {
			continue // an internal package is judged through the layers that use it
		}
		for _, dependency := range fields[1:] {
			above := slices.Index(layers, strings.TrimPrefix(dependency, module+"/")) > level
			if above || slices.Contains(testOnly, dependency) || level <= slices.Index(layers, "sfc") && slices.Contains(heavy, dependency) {
				t.Errorf("%s depends on %s", name, dependency)
			}
		}
	}
}

func TestSiteLinksNoBuilder(t *testing.T) {
	for dependency := range strings.Lines(testkit.Run(t, ".", "go", "list", "-deps", "./site", "./devserver/tags")) {
		if strings.Contains(dependency, "esbuild") || strings.HasPrefix(dependency, module+"/compiler") {
			t.Errorf("a production server depends on %s", dependency)
		}
	}
}

func TestPackagesSayTheirJob(t *testing.T) {
	if bare := testkit.Run(t, ".", "go", "list", "-f", "{{if and .GoFiles (not .Doc)}}{{.ImportPath}}{{end}}", "./..."); bare != "" {
		t.Errorf("no doc comment in:\n%s", bare)
	}
}

// manual returns the README and the pages under docs, by path.
func manual(t *testing.T) map[string]string {
	pages := map[string]string{"README.md": testkit.Read(t, ".", "README.md")}
	for name, text := range testkit.Files(t, "docs") {
		if path.Ext(name) == ".md" {
			pages["docs/"+name] = text
		}
	}
	return pages
}

// Each example becomes a package of this module, through an overlay.
func TestManualsGoExamplesCompile(t *testing.T) {
	example := regexp.MustCompile("(?ms)^```go\r?\n(.*?)^```")
	embed := regexp.MustCompile(`(?m)^//go:embed (?:all:)?(\S+)`)
	scratch := testkit.Dir(t, "")
	overlay := map[string]string{}
	add := func(name, text string) {
		testkit.Write(t, scratch, name, text)
		overlay[filepath.Join(testkit.Root(), name)] = filepath.Join(scratch, name)
	}

	var packages []string
	for page, text := range manual(t) {
		for i, match := range example.FindAllStringSubmatch(text, -1) {
			dir := fmt.Sprintf("manual/%s-%d", strings.TrimSuffix(path.Base(page), ".md"), i+1)
			add(dir+"/example.go", match[1])
			for _, folder := range embed.FindAllStringSubmatch(match[1], -1) {
				add(path.Join(dir, strings.TrimSuffix(folder[1], "*"), "index.html"), "")
			}
			packages = append(packages, "./"+dir)
		}
	}
	if len(packages) == 0 {
		t.Fatal("found no examples")
	}
	replace, err := json.Marshal(map[string]any{"Replace": overlay})
	if err != nil {
		t.Fatal(err)
	}
	testkit.Write(t, scratch, "overlay.json", string(replace))
	// -export compiles without linking.
	testkit.Run(t, ".", "go", append([]string{"list", "-export", "-overlay=" + filepath.Join(scratch, "overlay.json")}, packages...)...)
}

func TestManualsLinksLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([\w./-]+)(?:#[^)]*)?\)`)
	for page, text := range manual(t) {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(path.Join(path.Dir(page), match[1])); err != nil {
				t.Errorf("%s links to %s: %v", page, match[1], err)
			}
		}
	}
}

func TestShippedJavaScriptPassesTypeCheck(t *testing.T) {
	dir := testkit.Project(t, `
-- package.json --
{ "type": "module" }
-- tsconfig.json --
{
  "compilerOptions": {
    "checkJs": true, "strict": true, "noEmit": true, "skipLibCheck": true,
    "target": "es2026", "module": "preserve", "moduleDetection": "force", "types": ["node"]
  }
}
`)
	for name, text := range testkit.Files(t, ".", ".git", "node_modules", "dist", "testdata", "fixtures", "examples") {
		if ext := path.Ext(name); ext == ".js" || ext == ".mjs" || ext == ".cjs" || strings.HasSuffix(name, ".d.ts") {
			testkit.Write(t, dir, name, text)
		}
	}
	testkit.Node(t, dir, filepath.Join(testkit.Packages(t), "typescript", "bin", "tsc"))
}
