package link

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A program is a graph of modules. Each line of a file is a whole statement, so that shrinking can drop any.
type program struct {
	seed    uint64
	files   map[string]string
	entries []string
	only    string // the one variant to try, if not all
}

func (p *program) has(text string) bool {
	for _, code := range p.files {
		if strings.Contains(code, text) {
			return true
		}
	}
	return false
}

// isRacy reports whether modules make dynamic imports while they run. The language leaves open when those load.
func (p *program) isRacy() bool { return p.has("await import(") || p.has("track(") }

type draft struct {
	name                          string
	commonJS, isEntry, isRequired bool
	quiet                         bool // it has no side effects
	isPure                        bool // nor has anything that it imports, and its name tells the linker so
	awaits                        bool
	imports                       []int
	exports                       []string // a name's first letter tells its kind: "f" is a function
	lines                         []string
	locals                        []string // what is in scope; those that begin with "f" can be called at any time
}

type generator struct {
	*rand.Rand
	modules              []*draft
	cycles, awaits, racy bool
}

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func pick[T any](g *generator, items []T) T { return items[g.IntN(len(items))] }

func generate(seed uint64) *program {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1))}
	g.racy = g.chance(15)
	g.cycles, g.awaits = !g.racy && g.chance(50), g.racy || g.chance(25)
	hasCommonJS, count := g.chance(40), 3+g.IntN(9)
	for i := range count {
		m := &draft{name: fmt.Sprintf("m%d.mjs", i), commonJS: hasCommonJS && i > 1 && g.chance(30), quiet: g.chance(30)}
		if m.commonJS {
			m.name = fmt.Sprintf("m%d.cjs", i)
		}
		m.isEntry = i == 0 || !m.commonJS && g.chance(15)
		g.modules = append(g.modules, m)
	}
	g.connect()
	for i := count - 1; i >= 0; i-- {
		g.declareExports(i)
		m := g.modules[i]
		// A cycle could tell when a pure module runs, which the linker is free to choose.
		if m.isPure = m.quiet && !g.cycles && !m.commonJS && !m.awaits && !slices.ContainsFunc(m.imports, func(j int) bool { return !g.modules[j].isPure }); m.isPure {
			m.name = "pure-" + m.name
		}
	}
	p := &program{seed: seed, files: map[string]string{}}
	for i, m := range g.modules {
		if m.commonJS {
			g.writeCommonJS(i)
		} else {
			g.writeModule(i)
		}
		if p.files[m.name] = strings.Join(m.lines, "\n"); m.isEntry {
			p.entries = append(p.entries, m.name)
		}
	}
	return p
}

func (g *generator) reaches(from int, test func(int) bool) bool {
	seen := map[int]bool{}
	var visit func(int) bool
	visit = func(i int) bool {
		isNew := !seen[i]
		seen[i] = true
		return isNew && (test(i) || slices.ContainsFunc(g.modules[i].imports, visit))
	}
	return visit(from)
}

// connect adds the static imports. CommonJS stays out of cycles and away from await, where Node refuses it.
func (g *generator) connect() {
	count := len(g.modules)
	isRequired := func(target int) bool {
		for i, m := range g.modules {
			if m.commonJS && g.reaches(i, func(j int) bool { return j == target }) {
				return true
			}
		}
		return false
	}
	for i, m := range g.modules[:count-1] {
		for range g.IntN(4) {
			m.imports = append(m.imports, i+1+g.IntN(count-i-1))
		}
	}
	for i, m := range g.modules {
		if m.isRequired = isRequired(i); m.isRequired {
			continue
		}
		m.awaits = g.awaits && g.chance(25)
		if target := g.IntN(i + 1); g.cycles && g.chance(30) && !isRequired(target) {
			m.imports = slices.Insert(m.imports, g.IntN(len(m.imports)+1), target)
		}
	}
}

func (g *generator) declareExports(i int) {
	m := g.modules[i]
	for _, kind := range []string{"v", "c", "f", "k"} {
		if g.chance(60) {
			m.exports = append(m.exports, fmt.Sprint(kind, i))
		}
	}
}

func (m *draft) add(format string, args ...any) {
	m.lines = append(m.lines, fmt.Sprintf(format, args...))
}

// newLocal picks from few names, so that modules, parameters and minified names collide.
func (g *generator) newLocal(m *draft, prefix string) string {
	name := prefix + pick(g, []string{"e", "t", "n", "r", "value", "$", "e2", "exports2", "run"})
	for slices.Contains(m.locals, name) {
		name += "2"
	}
	m.locals = append(m.locals, name)
	return name
}

func (g *generator) value(m *draft) string {
	if len(m.locals) == 0 {
		return `"none"`
	}
	name := pick(g, m.locals)
	if name[0] == 'f' && g.chance(70) {
		name += "()"
	}
	return name
}

func (g *generator) writeCommonJS(i int) {
	m := g.modules[i]
	m.add(`log("%s starts", typeof exports)`, m.name)
	for _, j := range m.imports {
		if other := g.modules[j]; other.commonJS {
			m.add(`log("%s requires", require("./%s"))`, m.name, other.name)
		} else {
			m.add(`log("%s requires", require("./%s").v%d)`, m.name, other.name, j)
		}
	}
	for _, name := range m.exports {
		if name[0] == 'f' {
			m.add(`exports.%s = function (e) { var t = "%[1]s"; return t }`, name)
		} else {
			m.add(`exports.%s = "%[1]s"`, name)
		}
	}
	if g.chance(30) {
		m.add(`later("%s", () => import("./%s"))`, m.name, pick(g, g.modules).name)
	}
}

func (g *generator) writeImport(i, j int) {
	m, other := g.modules[i], g.modules[j]
	from := fmt.Sprintf(`"./%s"`, other.name)
	switch choice := g.IntN(9); {
	case choice == 0:
		m.add(`import * as %s from %s`, g.newLocal(m, ""), from)
	case choice == 1 && (!g.cycles && !m.isEntry && !m.isRequired || !g.reaches(j, func(k int) bool { return g.modules[k].commonJS })):
		// What CommonJS exports is known only once it has run: too late for a cycle, or for an entry's own exports.
		// And Node's require would take the "module.exports" among it for the whole module.
		m.add(`export * from %s`, from)
	case choice == 2:
		m.add(`export * as s%d_%d from %s`, i, len(m.lines), from)
	case choice == 3 && (other.commonJS || slices.Contains(other.exports, fmt.Sprint("k", j))):
		m.add(`import %s from %s`, g.newLocal(m, ""), from)
	case choice == 4 && len(other.exports) > 0:
		name := pick(g, other.exports)
		m.add(`export { %s as %s_%d_%d } from %s`, name, name, i, len(m.lines), from)
		m.exports = append(m.exports, fmt.Sprintf("%s_%d_%d", name, i, len(m.lines)-1))
	case choice == 5 || len(other.exports) == 0:
		m.add(`import %s`, from)
	default:
		name, prefix := pick(g, other.exports), ""
		if name[0] == 'f' {
			prefix = "f"
		}
		m.add(`import { %s as %s } from %s`, name, g.newLocal(m, prefix), from)
	}
}

func (g *generator) writeExport(m *draft, name string) {
	switch name[0] {
	case 'v':
		m.add(`export let %s = ["%[1]s"]`, name)
	case 'c':
		if m.quiet && (g.cycles || len(m.locals) == 0) {
			m.add(`export var %s = { %[1]s: 0.5 }`, name)
		} else if m.quiet {
			m.add(`export var %s = [%s]`, name, pick(g, m.locals))
		} else {
			m.add(`export const { %s = read(() => %s) } = { other: globalThis.setting }`, name, g.value(m))
		}
	case 'k':
		m.add(`class %s { static id = "%[1]s" }; const own = { id: "%[1]s", %[1]s }; export { own as %[1]s }; export default [own]`, name)
	case 'f':
		change := ""
		if counter := "v" + name[1:]; slices.Contains(m.exports, counter) && !g.racy && !m.isPure {
			change = fmt.Sprintf(`read(() => %s &&= [%[1]s.length + %[1]s[0]]);`, counter)
		}
		values := slices.DeleteFunc(slices.Clone(m.locals), func(name string) bool { return name[0] == 'f' })
		if g.chance(30) {
			// A flag that is set only if its setter is used, and enough text to be worth moving out of the first page.
			m.add(`var flag = false, unset; export function flag%s() { return flag = !unset }`, name)
			m.add(`export function fill%s(e) { if (!flag || e) return unset ? 1 : (flag && e) || "%s".slice(e, 2); else return [flag && !unset] }`, name, strings.Repeat("x", minRemnantSize))
			if g.racy {
				m.lines = m.lines[:len(m.lines)-2]
			}
		}
		m.add("export function %s(a = 1) { %s let i = read(() => %s); for (let t of [a]) { const n = (e => ({ e, t }))(i); return `${t} - -` && n } }",
			name, change, pick(g, append(values, "a")))
		return
	}
	m.locals = append(m.locals, map[bool]string{true: "own", false: name}[name[0] == 'k'])
}

func (g *generator) writeModule(i int) {
	m := g.modules[i]
	own := slices.Clone(m.exports)
	for _, j := range m.imports {
		g.writeImport(i, j)
	}
	if !m.quiet {
		m.add(`log("%s starts", globalThis.setting)`, m.name)
	}
	if m.awaits {
		m.add(`await 0; log("%s goes on")`, m.name)
	}
	for _, name := range own {
		g.writeExport(m, name)
	}
	if m.quiet {
		m.add(`export {}`)
		return
	}
	if !g.racy && g.chance(20) {
		m.add(`globalThis.setting = "%s"`, m.name)
	}
	for range g.IntN(3) {
		m.add(`log("%s sees", read(() => %s))`, m.name, g.value(m))
	}
	for number := range g.IntN(3) {
		g.writeDynamicImport(i, fmt.Sprint(m.name, " ", number))
	}
	m.add(`export {}`)
}

func (g *generator) writeDynamicImport(i int, label string) {
	m, j := g.modules[i], g.IntN(len(g.modules))
	call := fmt.Sprintf(`import("./%s")`, g.modules[j].name)
	switch {
	case g.racy && j > i && m.awaits:
		m.add(`use("%s", await %s)`, label, call)
	case g.racy && g.chance(30):
		m.add(`track(%s.then(e => use("%s", e)))`, call, label)
	case g.chance(20):
		m.add(`later("%s", () => %s.then(({ v%d: e }) => ({ e })))`, label, call, j)
	default:
		m.add(`later("%s", () => %s)`, label, call)
	}
}
