package link

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/internal/text/sourcemap"
)

func filesOf(archive string) map[string]string {
	files := map[string]string{}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		files[file.Name] = string(file.Data)
	}
	return files
}

// linked returns the minified files of a program whose entry is main.js.
func linked(t *testing.T, files map[string]string) map[string]string {
	t.Helper()
	graph, err := load(files, Options{Build: api.BuildOptions{MinifySyntax: true}}, "main.js")
	if err != nil {
		t.Fatal(err)
	}
	written, _, err := write(graph, graph.Split(SplitOptions{ShortExports: true}), minified)
	if err != nil {
		t.Fatal(err)
	}
	return written
}

func TestWhereCodeGoes(t *testing.T) {
	files := linked(t, filesOf(`
-- main.js --
import { near, used, isOn } from "./barrel.js"
import { button } from "./pure-index.js"
log(near, used, button, isOn(), import("./lazy.js").then(({ taken }) => taken))
-- barrel.js --
export * from "./near.js"
export * from "./far.js"
export * from "./icons.js"
export * from "./flags.js"
export const unusedLoader = () => import("./never.js")
-- near.js --
export const near = ["by main"]
export function large() { return "large and lazy `+strings.Repeat(".", minRemnantSize)+`" }
-- far.js --
export const far = ["far away"]
-- factory.js --
export const closure = name => () => name
/* @__NO_SIDE_EFFECTS__ */ export function marked(name) { return log(name) }
export const loud = name => log(name)
-- icons.js --
import { closure, marked, loud } from "./factory.js"
export const used = closure("used icon"), a = closure("unused closure"), b = marked("unused marked"), c = loud("has an effect")
const codes = { first: 1 }, lazily = { get first() { return log("in a getter") } }
export const messages = { [codes.first]: "unused message" }, first = lazily.first
-- flags.js --
let on = false
export function turnOn() { on = true }
export function isOn() { function inner() { return "unused inner" } return on ? "behind a flag" : "flag is off" }
-- pure-index.js --
import "./setup.js"
log("the barrel's own")
export { button } from "./pure-button.js"
export { table } from "./pure-table.js"
-- setup.js --
log("bare import of a barrel")
-- pure-button.js --
export const button = log("a button")
-- pure-table.js --
export const table = log("a table")
-- lazy.js --
import { far, large } from "./barrel.js"
export const taken = [far, large], left = ["not taken"]
-- never.js --
log("never imported")
`))
	for chunk, texts := range map[string][]string{
		"main": {"by main", "used icon", "has an effect", "in a getter", "flag is off", "a button", "bare import of a barrel"},
		"lazy": {"far away", "large and lazy"},
		"":     {"unused closure", "unused marked", "unused message", "unused inner", "behind a flag", "a table", "the barrel's own", "not taken", "never imported"},
	} {
		for _, text := range texts {
			var holders []string
			for name, code := range files {
				if stem, _, _ := strings.Cut(name, "-"); strings.Contains(code, text) {
					holders = append(holders, stem)
				}
			}
			if got := strings.Join(holders, " "); got != chunk {
				t.Errorf("%q is in %q, want %q", text, got, chunk)
			}
		}
	}
}

func TestAnEditChangesOnlyItsOwnAndItsImportersHashes(t *testing.T) {
	files := filesOf(`
-- main.js --
log(() => import("./a.js"), () => import("./b.js"))
-- shared.js --
export const value = [1], other = [2]
-- a.js --
import { value } from "./shared.js"
export default [value]
-- b.js --
import { value, other } from "./shared.js"
const own = [other]
export default [value, own]
`)
	before := linked(t, files)
	files["a.js"] += `const own = log(); log(own, import("./new.js"))`
	files["new.js"] = "export default [3]"
	var same []string
	for name := range linked(t, files) {
		if stem, _, _ := strings.Cut(name, "-"); before[name] != "" {
			same = append(same, stem)
		}
	}
	if slices.Sort(same); !slices.Equal(same, []string{"b", "shared"}) {
		t.Errorf("the chunks that kept their names are %v", same)
	}
}

// One run is enough only as long as esbuild resolves a file's imports before it loads any of them.
func TestEsbuildRunsOnce(t *testing.T) {
	files := map[string]string{}
	for i := range 50 {
		files[fmt.Sprint(i, ".js")] = fmt.Sprintf(`export default [import("./%d.js"), import("./%d.js")]`, (2*i+1)%50, (2*i+2)%50)
	}
	runs := 0
	counter := api.Plugin{Name: "count", Setup: func(api.PluginBuild) { runs++ }}
	if _, err := load(files, Options{Build: api.BuildOptions{Plugins: []api.Plugin{counter}}}, "0.js"); err != nil || runs != 1 {
		t.Errorf("got %d runs and the error %v", runs, err)
	}
}

func TestSourceMapsFollowTheCode(t *testing.T) {
	files := filesOf(`
-- main.js --
import { greet } from "./greet.js"
log("größer 😀", greet("in main"), () => import("./lazy.js"), "after the import")
-- greet.js --
export function greet(someone) {
  return ["in greet", someone]
}
-- lazy.js --
import { greet } from "./greet.js"

export default greet("in lazy")
`)
	graph, err := load(files, Options{Build: api.BuildOptions{Sourcemap: api.SourceMapLinked}}, "main.js")
	if err != nil {
		t.Fatal(err)
	}
	layout := graph.Split(SplitOptions{})
	for _, c := range layout.Chunks {
		c.FileName, c.Banner = c.Name+".js", "/* two\nlines */"
	}
	all, err := layout.Render(minified)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	checked := 0
	for rendered := range maps.Values(all) {
		names = append(names, rendered.Map.Names...)
		for _, text := range []string{`"in main"`, `"after the import"`, `"in greet"`, `"in lazy"`} {
			at := strings.Index(rendered.Code, text)
			if at < 0 {
				continue
			}
			checked++
			segment, ok := rendered.Map.Find(sourcemap.NewLines(rendered.Code).Position(int32(at)))
			if !ok {
				t.Fatalf("%s is not mapped", text)
			}
			source := rendered.Map.Sources[segment.Source].Text
			if there := source[sourcemap.NewLines(source).Offset(segment.Line, segment.Column):]; !strings.HasPrefix(there, text) || strings.Contains(source, keeperImport) {
				t.Errorf("%s leads to %q", text, there)
			}
		}
	}
	if checked != 4 || !slices.Contains(names, "someone") {
		t.Errorf("found %d texts, and the names %v", checked, names)
	}
}

func TestAGroupWaitsForAModuleThatIsAlsoRequired(t *testing.T) {
	graph, err := load(filesOf(`
-- main.js --
import { made } from "./pure-kit.js"
import legacy from "./legacy.cjs"
console.log(made, legacy)
-- pure-kit.js --
import { make } from "./pure-index.js"
export const made = make(0)
-- pure-index.js --
export { make } from "./pure-core.js"
-- pure-core.js --
import { isObject } from "./pure-shared.js"
export function make(value) { return isObject(value) ? "object" : "plain" }
-- pure-shared.js --
export const isObject = value => typeof value === "object"
-- legacy.cjs --
module.exports = require("./pure-shared.js").isObject({})
`), Options{}, "main.js")
	if err != nil {
		t.Fatal(err)
	}
	group := Group{Names: map[*Module]string{}}
	for _, m := range graph.Modules {
		if m.stem() == "pure-kit" {
			group.Names[m] = "kit"
		}
	}
	files, entries, err := write(graph, graph.Split(SplitOptions{Groups: []Group{group}}), minified)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for name, code := range files {
		testkit.Write(t, dir, name, code)
	}
	if got := strings.TrimSpace(testkit.Node(t, dir, entries[0])); got != "plain true" {
		t.Errorf("got %q", got)
	}
}
