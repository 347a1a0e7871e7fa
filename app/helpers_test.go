package app

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/bundler/messages"
	"github.com/esvue/esvue/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// fixture makes a project of testdata/NAME.txtar, with the shared npm packages.
func fixture(t *testing.T, name string) string {
	t.Helper()
	archive, err := os.ReadFile(filepath.Join("testdata", name+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	return testkit.Project(t, string(archive))
}

// mustBuild builds without errors or warnings.
func mustBuild(t *testing.T, options Options) *Result {
	t.Helper()
	result := Build(options)
	if err := messages.Error(slices.Concat(result.Errors, result.Warnings)); err != nil {
		t.Fatal(err)
	}
	return result
}

func wantError(t *testing.T, options Options, want string) {
	t.Helper()
	if err := Build(options).Err(); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

func withoutHashes(text string) string {
	return regexp.MustCompile(`-[A-Z2-7]{8}\.`).ReplaceAllString(text, "-#.")
}

func namesOf(result *Result) string {
	var names []string
	for _, file := range result.Files {
		names = append(names, withoutHashes(file.Path))
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

// contentsOf returns the text of the output file that has a name, with "#" for its hash.
func contentsOf(t *testing.T, result *Result, name string) string {
	t.Helper()
	for _, file := range result.Files {
		if withoutHashes(file.Path) == name {
			return string(file.Contents)
		}
	}
	t.Fatalf("there is no %s among %s", name, namesOf(result))
	return ""
}

func wantEqual(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

// visit builds a project, and opens its page.
func visit(t *testing.T, options Options) *testkit.Page {
	t.Helper()
	return testkit.Open(t, testkit.Serve(t, mustBuild(t, options).Outdir)+"/")
}

const smallApp = `
-- index.html --
<script type="module" src="/src/main.js"></script>
-- src/main.js --
import "./style.css"
console.log("first")
-- src/style.css --
p { color: red }
`
