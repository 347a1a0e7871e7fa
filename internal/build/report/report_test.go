package report_test

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const project = `
-- index.html --
<!-- <script src="/unused.js"></script> -->
<script type="module" src="/src/main.js"></script>
-- admin/index.html --
<script type="module" src="/src/admin.js"></script>
-- public/unused.js --
console.log('public')
-- src/main.js --
import './main.css'
import { button } from 'kit'
import { twice } from 'twice'
button(twice, () => import('./lazy.js'))
-- src/main.css --
p { color: red }
-- src/admin.js --
import './<img src=x onerror=alert(1)>.js'
-- src/<img src=x onerror=alert(1)>.js --
console.log('admin')
-- src/lazy.js --
import { table } from 'kit'
table()
-- node_modules/kit/package.json --
{ "name": "kit", "version": "1.0.0", "sideEffects": false }
-- node_modules/kit/index.js --
export * from './button.js'
export * from './table.js'
-- node_modules/kit/button.js --
export const button = (...all) => console.log('button', all)
-- node_modules/kit/table.js --
import { twice } from 'twice'
export const table = () => console.log('table', twice)
-- node_modules/kit/node_modules/twice/package.json --
{ "name": "twice", "version": "1.0.0" }
-- node_modules/kit/node_modules/twice/index.js --
export const twice = [1]
-- node_modules/twice/package.json --
{ "name": "twice", "version": "2.0.0</script>" }
-- node_modules/twice/index.js --
export const twice = [2]
`

func build(t *testing.T) (dir string) {
	dir = testkit.Dir(t, project)
	result := app.Build(app.Options{Root: dir, Inputs: []string{"index.html", "admin/index.html"}, Base: "/app/", Report: "report.html"})
	if err := result.Err(); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestSizesAddUpToTheFilesOnDisk(t *testing.T) {
	dir := build(t)
	var report struct {
		Files []struct {
			Name  string
			Gzip  int
			Parts [][3]int
		}
		Pages []struct{ Files []int }
	}
	data := regexp.MustCompile(`application/json">(.*?)</script>`).FindStringSubmatch(testkit.Read(t, dir, "report.html"))
	if err := json.Unmarshal([]byte(data[1]), &report); err != nil {
		t.Fatal(err)
	}
	written := testkit.Files(t, filepath.Join(dir, "dist"))
	if len(report.Files) != len(written) {
		t.Errorf("the report has %d files, and the disk %d", len(report.Files), len(written))
	}
	for _, file := range report.Files {
		size, zipped := 0, 0
		for _, part := range file.Parts {
			size, zipped = size+part[1], zipped+part[2]
		}
		if size != len(written[file.Name]) || zipped != file.Gzip {
			t.Errorf("%s: the parts have %d bytes of %d, and %d of %d after gzip", file.Name, size, len(written[file.Name]), zipped, file.Gzip)
		}
	}

	var first []string
	for _, i := range report.Pages[1].Files {
		first = append(first, regexp.MustCompile(`-[\w-]{8}\.`).ReplaceAllString(report.Files[i].Name, "."))
	}
	if slices.Sort(first); strings.Join(first, " ") != "assets/index.css assets/index.js index.html" {
		t.Errorf("the main page first loads %q", first)
	}
}

func TestReplacesOnlyAnEarlierReport(t *testing.T) {
	dir := build(t)
	for name, want := range map[string]string{"report.html": "", "admin/index.html": "would replace", "dist/index.html": "part of the output"} {
		err := app.Build(app.Options{Root: dir, Report: name}).Err()
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestPage(t *testing.T) {
	if testing.Short() {
		t.Skip("starts Chromium")
	}
	page := testkit.Open(t, paths.ToURL(filepath.Join(build(t), "report.html")))
	page.Want("[...document.querySelectorAll('#duplicates .name')].map(name => name.textContent).sort()",
		`["1.0.0 in node_modules/kit/node_modules/twice","2.0.0</script> in node_modules/twice","twice"]`)
	page.Want("document.querySelector('#timings').textContent.includes('render')", "true")

	// main.js imports the kit too, but it is the lazy module that brings the table in.
	page.Type("#search", "TABLE\r")
	page.Want("[...document.querySelectorAll('#why li')].map(step => step.textContent).filter(name => !name.startsWith('kit/index.js'))",
		`["index.html","src/main.js","import()src/lazy.js","kit/table.js"]`)
	page.Want("document.activeElement.textContent.startsWith('kit/table.js')", "true")

	page.Eval("document.querySelector('#search').value = ''")
	page.Type("#search", "onerror\r")
	page.WantText("#why h2", "src/<img src=x onerror=alert(1)>.js")
	page.Want("document.images.length", "0")

	page.Click("#pages button:last-of-type")
	page.Want("document.querySelectorAll('#contents button').length", "3")
	page.Click("#contents button:has([title*='.js'])")
	page.Want("document.querySelectorAll('#path button').length", "2")
	page.Do(chromedp.KeyEvent(kb.Escape))
	page.Want("document.querySelectorAll('#path button').length", "1")
	page.Click(".cell[title^='index.html']")
	page.WantText("#why h2", "index.html")
	page.WantNoProblems()
}
