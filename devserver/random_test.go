package devserver

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/internal/testkit"
)

var seed = flag.Uint64("seed", 1, "for TestRandomEdits")

// A part is a component of a random project, with a module and a sheet of its own.
type part struct {
	id                             int
	folder, name                   string
	text, constant, value, rules   int
	scoped, lazy, styled, hasSheet bool
	shadowed                       bool   // a file of its module's name with an earlier extension takes that one's place
	broken                         string // the extension of its file that has an error
	children                       []*part
}

func (p *part) file(extension string) string { return p.folder + "/" + p.name + extension }

// files adds the sources of a part and its children.
func (p *part) files(to map[string]string) {
	var script, template, style strings.Builder
	fmt.Fprintf(&script, "import { defineAsyncComponent } from 'vue'\nimport { value } from './%s'\n", p.name)
	if p.hasSheet {
		fmt.Fprintf(&script, "import './%s.css'\n", p.name)
		to[p.file(".css")] = fmt.Sprintf(".part%d { padding-left: %dpx }", p.id, p.rules%50)
	}
	for _, child := range p.children {
		if child.lazy {
			fmt.Fprintf(&script, "const Part%d = defineAsyncComponent(() => import('/%s'))\n", child.id, child.file(".vue"))
		} else {
			fmt.Fprintf(&script, "import Part%d from '/%s'\n", child.id, child.file(".vue"))
		}
		fmt.Fprintf(&template, "<Part%d />", child.id)
		child.files(to)
	}
	if p.styled {
		fmt.Fprintf(&style, "<style%s>.part%d { color: rgb(%d, 0, 0) }</style>", map[bool]string{true: " scoped"}[p.scoped], p.id, p.rules%256)
	}
	to[p.file(".vue")] = fmt.Sprintf("<script setup>\n%sconst constant = %d\n</script>\n"+
		`<template><div class="shared part%d">%d {{ constant }} {{ value }}%s</div></template>%s`,
		&script, p.constant, p.id, p.text, &template, &style)
	const module = "import { common } from '/src/common'\nexport const value = common + %d"
	to[p.file(".js")] = fmt.Sprintf(module, p.value)
	if p.shadowed {
		to[p.file(".js")], to[p.file(".mjs")] = fmt.Sprintf(module, -1), fmt.Sprintf(module, p.value)
	}
	if p.broken != "" {
		to[p.file(p.broken)] = "<template><b>"
	}
}

// addCascade gives each part that loads with the page a rule that conflicts with those of all others.
func (p *part) addCascade(to map[string]string) {
	if p.hasSheet {
		to[p.file(".css")] += fmt.Sprintf("\n.shared { margin-left: %dpx }", p.id)
	}
	for _, child := range p.children {
		if !child.lazy {
			child.addCascade(to)
		}
	}
}

func (p *part) shows(common int) string {
	text := fmt.Sprint(p.text, p.constant, common+p.value)
	for _, child := range p.children {
		text += child.shows(common)
	}
	return text
}

func (p *part) all() []*part {
	parts := []*part{p}
	for _, child := range p.children {
		parts = append(parts, child.all()...)
	}
	return parts
}

// An editor changes a random project on disk, as people and their tools do.
type editor struct {
	*session
	*rand.Rand
	root *part
	// All parts show the sum of these: from a file, through a link, from the config, and from a plugin.
	own, linked, defined, virtual int

	count int
	saved map[string]string
}

func (e *editor) next() int {
	e.count++
	return e.count
}

func (e *editor) grow(parent *part) {
	id := e.next()
	parent.children = append(parent.children, &part{
		id: id, folder: fmt.Sprint("src/d", e.IntN(3)), name: fmt.Sprint("P", id),
		scoped: e.IntN(2) == 0, lazy: e.IntN(8) == 0, styled: true, hasSheet: e.IntN(2) == 0,
	})
}

func (e *editor) change() {
	parts := e.root.all()
	p := parts[e.IntN(len(parts))]
	switch roll := e.IntN(30); {
	case roll < 4:
		p.text = e.next()
	case roll < 7:
		p.rules = e.next()
	case roll < 9:
		p.constant = e.next()
	case roll < 11:
		p.value = e.next()
	case roll == 11:
		e.own = e.next()
	case roll == 12:
		p.scoped = !p.scoped
	case roll == 13:
		p.styled = !p.styled
	case roll == 14:
		p.hasSheet = !p.hasSheet
	case roll < 18:
		e.grow(p)
	case roll == 18 && len(p.children) > 0 && len(parts) > 8:
		p.children = p.children[1:]
	case roll == 19:
		slices.Reverse(p.children)
	case roll == 20 && p != e.root:
		p.name = fmt.Sprint("Renamed", e.next())
	case roll == 21 && p != e.root:
		e.moveFolder(p.folder, fmt.Sprint("src/moved", e.next()))
	case roll == 22 && !p.shadowed:
		p.broken = []string{".vue", ".js"}[e.IntN(2)]
		e.save()
		e.wantOverlay(p.file(p.broken))
		p.broken = ""
	case roll == 24:
		p.shadowed = !p.shadowed
	case roll == 25:
		e.linked = e.next()
	case roll == 26 || roll == 27:
		e.virtual = e.next()
	case roll == 28 && e.IntN(2) == 0:
		e.defined = e.next()
	case roll == 23 && !p.shadowed:
		e.remove(p.file(".js"))
		e.wantOverlay(p.name)
		delete(e.saved, p.file(".js"))
	}
}

func (e *editor) moveFolder(from, to string) {
	must(e.t, os.Rename(e.path(from), e.path(to)))
	for name, text := range maps.Clone(e.saved) {
		if rest, ok := strings.CutPrefix(name, from+"/"); ok {
			delete(e.saved, name)
			e.saved[to+"/"+rest] = text
		}
	}
	for _, p := range e.root.all() {
		if p.folder == from {
			p.folder = to
		}
	}
}

// randomConfig has a plugin that keeps a number in memory, and hears of changes to it from the server's watcher.
const randomConfig = `import fs from 'node:fs'
const read = () => fs.readFileSync(new URL('virtual.number', import.meta.url), 'utf8')
let number = read()
export default { define: { DEFINED: '%d' }, plugins: [{
  name: 'number',
  resolveId: { filter: { id: /^virtual:/ }, handler: () => '\0number' },
  load: { filter: { id: /^\0number/ }, handler: () => 'export default ' + (number || 0) },
  configureServer: server => void server.watcher.on('all', (_, file) => {
    if (!file.endsWith('.number')) return
    number = read()
    const module = server.moduleGraph.getModuleById('\0number')
    if (module) server.reloadModule(module)
  }),
}] }`

// save makes the disk match the parts.
func (e *editor) save() {
	target := fmt.Sprint(".targets/", e.linked, ".js")
	files := map[string]string{
		"src/common.js": fmt.Sprintf("import linked from './link.js'\nimport virtual from 'virtual:number'\n"+
			"export const common = %d + linked + virtual + DEFINED", e.own),
		target:           fmt.Sprint("export default ", e.linked),
		"virtual.number": fmt.Sprint(e.virtual),
		"vite.config.js": fmt.Sprintf(randomConfig, e.defined),
	}
	e.root.files(files)
	e.root.addCascade(files)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		switch {
		case e.saved[name] == files[name]:
		case e.IntN(2) == 0:
			e.write(name, files[name])
		default:
			e.write(name+".new", files[name])
			must(e.t, os.Rename(e.path(name+".new"), e.path(name)))
		}
	}
	if e.saved[target] == "" {
		must(e.t, os.Symlink("../"+target, e.path("src/link.new")))
		must(e.t, os.Rename(e.path("src/link.new"), e.path("src/link.js")))
	}
	for name := range e.saved {
		if files[name] == "" {
			e.remove(name)
		}
	}
	e.saved = files
}

const pageState = overlayText + ` + [...document.querySelectorAll('.shared')].map(element => {
	const { color, paddingLeft, marginLeft } = getComputedStyle(element)
	return [element.className, element.firstChild.data, color, paddingLeft, marginLeft].join(' ')
}).join('\n')`

// compare waits for the open page to show what a fresh production build does.
func (e *editor) compare(fresh *testkit.Page, url, outdir string) {
	must(e.t, app.Build(app.Options{Root: e.dir, Outdir: outdir}).Err())
	fresh.Do(chromedp.Navigate(fmt.Sprint(url, "/index.html?", e.next())))
	fresh.Want("document.querySelectorAll('.shared').length", fmt.Sprint(len(e.root.all())))
	e.Want(pageState, fresh.Eval(pageState))
}

func TestRandomEdits(t *testing.T) {
	const editsPerRound = 30
	rounds := 10
	if testing.Short() {
		rounds = 3
	}
	e := &editor{
		session: &session{t: t, dir: testkit.Project(t, shell)},
		Rand:    rand.New(rand.NewPCG(*seed, 0)),
		root:    &part{folder: "src", name: "App"},
	}
	for range 8 {
		parts := e.root.all()
		e.grow(parts[e.IntN(len(parts))])
	}
	e.save()
	e.session = serveFolder(t, e.dir, app.Options{}).open("/")

	outdir := t.TempDir()
	files := http.FileServer(http.Dir(outdir))
	built := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		files.ServeHTTP(w, r)
	}))
	t.Cleanup(built.Close)
	fresh := testkit.Open(t, built.URL)

	for range rounds {
		for range editsPerRound {
			e.change()
			e.save()
			// Most changes are seen alone, and some run into the next.
			if e.IntN(4) > 0 {
				e.Want(overlayText+" + document.querySelector('#app').textContent", e.root.shows(e.own+e.linked+e.defined+e.virtual))
			}
		}
		e.compare(fresh, built.URL, outdir)
	}
	log := e.log.String()
	updates, reloads := strings.Count(log, " updated "), strings.Count(log, " reload: ")
	t.Logf("%d hot updates, %d reloads", updates, reloads)
	if updates < reloads {
		t.Error("reloads did most of the work of keeping the page fresh")
	}
}

// BenchmarkEdits saves a template, a style and a script in turn, and waits for each to show. With -benchtime=1000x
// its heap figures tell whether memory stays level.
func BenchmarkEdits(b *testing.B) {
	s := browse(b, counters)
	source := testkit.Read(b, s.dir, "src/Child.vue")
	heap := func(unit string) func() {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return func() { b.ReportMetric(float64(stats.HeapAlloc)/1e6, unit) }
	}
	var versions [3]int
	var reports []func()
	for i := 1; b.Loop(); i++ {
		versions[i%3] = i
		text, width, word := fmt.Sprint(versions[0]), fmt.Sprint(versions[1], "px"), fmt.Sprint(versions[2])
		s.write("src/Child.vue", strings.NewReplacer("first", text, "color: red", "width: "+width, "'one'", word).Replace(source))
		s.WantText("p", text+" "+word+" hi Ann")
		s.WantStyle("p", "width", width)
		if i%50 == 0 {
			s.wantGet("/@esvue/entry.js?name=index.html", 200, "entry-0.js") // as when another tab opens
		}
		if i == 100 || i%500 == 0 {
			reports = append(reports, heap(fmt.Sprintf("heap-MB@%d", i)))
		}
	}
	s.wantNoReload()
	for _, report := range reports {
		report()
	}
}
