package link

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
)

// helperNamespace holds the modules that esbuild or the linker made.
const helperNamespace = "esvue"

// A binder ties the pieces together into modules, symbols and roots.
type binder struct {
	*Graph
	bundler *bundler
	scanner *scanner
	lazy    map[lazyKey]*root
	known   []*Module // every module, in an order that is the same in each build
}

// A lazyKey tells import() calls apart that give different namespaces.
type lazyKey struct {
	target      *Module
	nodeInterop bool
}

func bind(g *Graph, bundler *bundler, pieces []*piece) *binder {
	b := &binder{Graph: g, bundler: bundler, scanner: newScanner(g), lazy: map[lazyKey]*root{}}
	g.symbols = map[string]*symbol{}
	var keeps []keep
	pieces = slices.DeleteFunc(pieces, func(p *piece) bool {
		keeps = append(keeps, p.keeps...)
		return p.module.Namespace == KeeperNamespace
	})
	for _, p := range pieces {
		b.know(p.module)
		b.declare(p)
	}
	for _, name := range slices.Sorted(maps.Keys(bundler.modules)) {
		b.know(bundler.modules[name])
	}
	for _, p := range pieces {
		b.resolve(p)
	}
	for _, m := range b.known {
		b.findNamespace(m)
	}
	for _, call := range keeps {
		if target := bundler.kept[call.number].target; !target.commonJS && b.symbols[call.namespace] != nil {
			b.namespaceOf(target, call.namespace)
		}
	}
	for _, m := range slices.Clone(b.known) {
		b.findChildren(m)
	}
	b.addHelpers()
	for i := range bundler.entries {
		entry := &bundler.entries[i]
		g.roots = append(g.roots, b.newRoot(bundler.resolved[*entry].target, entry, true))
	}
	for _, p := range pieces {
		for _, site := range p.sites {
			site.root = b.lazyRoot(bundler.kept[site.number].target, p.module)
		}
	}
	return b
}

func (b *binder) know(m *Module) {
	if m.owner == nil {
		m.owner = m
		b.known = append(b.known, m)
	}
}

// helperModule makes a module that runs between others on behalf of owner.
func (b *binder) helperModule(owner *Module, children ...*Module) *Module {
	m := &Module{Path: owner.Path, Namespace: helperNamespace, owner: owner, children: children}
	b.known = append(b.known, m)
	return m
}

func (b *binder) symbol(name string) *symbol {
	s := b.symbols[name]
	if s == nil {
		s = &symbol{name: name}
		b.symbols[name] = s
	}
	return s
}

// unusedName returns a name like base that nothing in the output has. esbuild's own suffixes are plain numbers.
func (b *binder) unusedName(base string) string {
	for number := len(b.symbols); ; number++ {
		if name := base + "$" + strconv.Itoa(number); b.symbols[name] == nil {
			return name
		}
	}
}

func (b *binder) declare(p *piece) {
	m := p.module
	m.parts, m.comments = append(m.parts, p.parts...), append(m.comments, p.comments...)
	m.openEnded = m.openEnded || p.openEnded
	for _, part := range p.parts {
		m.evals = m.evals || part.evals
		for _, index := range part.declares {
			s := b.symbol(p.names[index])
			s.mutated = s.mutated || len(s.parts) > 0 || part.kind == partStatement
			s.module, s.parts = m, append(s.parts, part)
		}
		if part.is(shapeCommonJSWrapper) || part.is(shapeESMWrapper) {
			m.wrapper, m.commonJS = b.symbols[part.shape.subject], part.is(shapeCommonJSWrapper)
			part.purity = purity{}
		}
	}
	// Each module has names of its own for what it imports from an external. They become one symbol.
	for _, statement := range p.externals {
		external := b.bundler.module(statement.path, externalNamespace, "", statement.attributes)
		if external.imported == nil {
			external.imported = map[string]*symbol{}
		}
		for _, binding := range statement.bindings {
			if external.imported[binding.name] == nil {
				external.imported[binding.name] = &symbol{name: binding.code, module: external, imported: binding.name}
			}
			b.symbols[binding.code] = external.imported[binding.name]
		}
	}
}

func (b *binder) resolve(p *piece) {
	p.symbols = make([]*symbol, len(p.names))
	for i, name := range p.names {
		p.symbols[i] = b.symbol(name)
	}
	for _, part := range p.parts {
		for _, m := range part.marks {
			if m.kind == markName && m.flags&isAssigned != 0 {
				p.symbols[m.value].mutated = true
			}
		}
	}
}

// add appends code to a module, and returns its last part.
func (b *binder) add(m *Module, code string) *part {
	p := &piece{text: code + "\n", to: len(code), module: m, isAdded: true}
	if b.scanner.scan(p); p.parseError != nil {
		panic("link: " + p.parseError.Error() + " in " + code)
	}
	b.declare(p)
	b.resolve(p)
	return p.parts[len(p.parts)-1]
}

// addValue declares a variable in a module. It is left out if nothing uses it.
func (b *binder) addValue(m *Module, base, code string) *symbol {
	name := b.unusedName(base)
	b.add(m, "var "+name+" = "+code+";").purity = purity{annotated: true}
	return b.symbols[name]
}

// redeclare drops the declarations of a symbol, and declares it with code instead.
func (b *binder) redeclare(s *symbol, code string) *part {
	s.parts = slices.DeleteFunc(s.parts, func(p *part) bool {
		if !p.is(shapeStar) {
			p.drop()
		}
		return !p.is(shapeStar)
	})
	p := b.add(s.module, "var "+s.name+" = "+code+";")
	p.purity, s.mutated = purity{}, false
	return p
}

func (p *part) drop() { p.kind, p.purity, p.marks, p.awaits = partUnprintable, purity{}, nil, false }

func (b *binder) namespaceOf(m *Module, name string) *namespace {
	if m.namespace == nil {
		m.namespace = &namespace{symbol: b.symbols[name]}
	}
	return m.namespace
}

func (b *binder) findNamespace(m *Module) {
	for _, p := range m.parts {
		switch {
		case p.kind == partDeclarator && strings.HasSuffix(p.text[p.start:p.end], " = {}"):
			// A namespace without members has no other sign, and any empty object may as well be made first.
			if s := p.symbols[p.declares[0]]; !s.mutated && strings.HasSuffix(strings.TrimRight(s.name, "0123456789"), "_exports") {
				p.kind = partNamespace
			}
		case p.is(shapeExports):
			b.namespaceOf(m, p.shape.subject).members = p.shape.members
			p.drop()
		case p.is(shapeStar):
			own := b.namespaceOf(m, p.shape.subject)
			own.stars = append(own.stars, b.symbols[p.shape.source])
			own.symbol.parts = append(own.symbol.parts, p)
			p.purity = purity{annotated: true}
		}
	}
}

// namespaceObject returns an expression for an object that passes for a module's namespace.
func namespaceObject(members []member) string {
	var code strings.Builder
	code.WriteString("/* @__PURE__ */ Object.defineProperty({ __proto__: null")
	for _, m := range members {
		code.WriteString(", get " + propertyName(m.name) + "() { return " + m.code + "; }")
	}
	return code.String() + ` }, Symbol.toStringTag, { value: "Module" })`
}

func propertyName(name string) string {
	if js.IsIdentifier(name) {
		return name
	}
	return js.Quote(name)
}

// findChildren lists what runs before a module. esbuild runs a wrapped module by a statement of its importer, which
// belongs between the importer's other imports:
//
//	import a from "./a.cjs"     var import_a = __toESM(require_a())
//	import "./b.js"             ...the code of b.js
//	use(a)                      use(import_a.default)
//
// Such statements move into helper modules, so that from here on a module runs in one go.
func (b *binder) findChildren(m *Module) {
	statements := map[*Module][]*part{} // by the module that they import
	for _, p := range m.parts {
		if p.shape == nil || p.shape.source == "" {
			continue
		}
		source := b.symbols[p.shape.source]
		if from := source.module; from != nil && (p.is(shapeStar) || source == from.wrapper && p.is(shapeCall) != from.commonJS) {
			if statements[from] == nil && from.Namespace == helperNamespace {
				m.requests = slices.Insert(m.requests, 0, &request{key: requestKey{kind: api.ResolveJSImportStatement}, target: from})
			}
			statements[from] = append(statements[from], p)
		}
	}
	for _, r := range m.requests {
		target := r.target
		if r.key.kind == api.ResolveJSDynamicImport {
			m.DynamicImports = append(m.DynamicImports, target)
			continue
		}
		if target.Namespace != helperNamespace {
			m.Imports = append(m.Imports, target)
		}
		switch {
		case r.key.kind != api.ResolveJSImportStatement && target.External:
		case r.key.kind != api.ResolveJSImportStatement || m.wrapper != nil:
			m.children = append(m.children, target)
		default:
			m.children = append(m.children, b.importOf(m, target, statements[target])...)
			delete(statements, target)
		}
	}
	m.parts = slices.DeleteFunc(m.parts, func(p *part) bool { return p.module != m })
}

// importOf returns the modules that run for one import statement.
func (b *binder) importOf(importer, target *Module, statements []*part) []*Module {
	modules := []*Module{target}
	if target.commonJS {
		modules[0] = b.runnerOf(target)
	}
	for _, p := range statements {
		if p.is(shapeCall) {
			modules[0] = b.runnerOf(target)
			p.drop()
			continue
		}
		if len(modules) == 1 {
			modules = append(modules, b.helperModule(importer, modules[0]))
		}
		p.module, p.purity = modules[1], purity{annotated: true}
		p.module.parts = append(p.module.parts, p)
		for _, index := range p.declares {
			p.symbols[index].module = p.module
		}
	}
	return modules
}

func (b *binder) runnerOf(m *Module) *Module {
	if m.runner == nil {
		m.runner = b.helperModule(m, m)
		m.runner.SideEffects = m.SideEffects || !m.commonJS
		call := m.wrapper.name + "();"
		if wrapper := m.wrapper.parts[0]; strings.Contains(wrapper.text[wrapper.start:wrapper.marks[2].start], " async ") {
			call = "await " + call
		}
		b.add(m.runner, call)
	}
	return m.runner
}

// helper returns the name in the output of one of esbuild's helpers, or "".
func (b *binder) helper(wanted string) string {
	for name, original := range b.helpers {
		if original == wanted {
			return name
		}
	}
	return ""
}

func (b *binder) addHelpers() {
	newModule := func(name string) *Module {
		m := &Module{Path: name, Namespace: helperNamespace}
		b.know(m)
		return m
	}
	if b.options.Preload != "" {
		b.preload = b.addValue(newModule("preload-helper"), "__preload", b.options.Preload)
		b.preload.parts[0].purity = purity{}
	}
	name := b.unusedName("__schedule")
	b.add(newModule("scheduler"), strings.ReplaceAll(schedulerSource, "SCHEDULE", name))
	b.scheduler = b.symbols[name]
	if name := b.helper("__require"); name != "" && b.options.Build.Platform == api.PlatformNode {
		// Node gives ES modules no require of their own.
		b.redeclare(b.symbols[name], `/* @__PURE__ */ process.getBuiltinModule("module").createRequire(import.meta.url)`)
	}
}

func (b *binder) lazyRoot(target, importer *Module) *root {
	key := lazyKey{target: target}
	if target.commonJS {
		key.nodeInterop = importer.NodeInterop || strings.HasSuffix(importer.Path, ".mjs") || strings.HasSuffix(importer.Path, ".mts")
	}
	if b.lazy[key] == nil {
		b.lazy[key] = b.newRoot(target, nil, key.nodeInterop)
	}
	return b.lazy[key]
}

func (b *binder) newRoot(target *Module, entry *Entry, nodeInterop bool) *root {
	r := &root{entry: entry, target: target, start: target, wanted: map[string]bool{}}
	values := target // the module for exports that are not plain symbols
	if target.wrapper != nil {
		values = b.helperModule(target, b.runnerOf(target))
		r.start = values
	}
	if entry != nil && len(b.bundler.injected) > 0 {
		injected := slices.SortedFunc(slices.Values(b.bundler.injected), func(x, y *Module) int {
			return slices.Index(b.options.Build.Inject, x.Path) - slices.Index(b.options.Build.Inject, y.Path)
		})
		target.children = append(injected, target.children...)
	}
	r.needs = &Module{owner: target}
	switch {
	case entry != nil && entry.Signature == NoExports, target.isPlainScript(), !target.commonJS && target.namespace == nil:
	case target.commonJS && entry != nil:
		r.exports = []export{{"default", b.addValue(values, "exports", target.wrapper.name+"()")}}
	case target.commonJS:
		r.object = b.addValue(values, "namespace", b.helper("__toESM")+"("+target.wrapper.name+"(), "+strconv.FormatBool(nodeInterop)+")")
	case target.openEnded && entry == nil:
		r.object = target.namespace.symbol
	default:
		for _, m := range target.namespace.members {
			s := b.symbols[m.code]
			if s == nil || s.module == nil {
				s = b.addValue(values, "value", m.code)
			}
			r.exports = append(r.exports, export{m.name, s})
		}
		r.stars = externalStars(target, map[*Module]bool{})
	}
	return r
}

// isPlainScript reports whether a module is CommonJS only because it has no syntax of ES modules.
func (m *Module) isPlainScript() bool {
	return m.commonJS && m.wrapper.parts[0].shape.isPlain && !strings.HasSuffix(m.Path, ".cjs")
}

// externalStars returns the externals that a module exports all of.
func externalStars(m *Module, seen map[*Module]bool) []*Module {
	if seen[m] {
		return nil
	}
	if seen[m] = true; m.External {
		return []*Module{m}
	}
	var externals []*Module
	for _, star := range cmp.Or(m.namespace, &namespace{}).stars {
		if star.module != nil {
			externals = append(externals, externalStars(star.module, seen)...)
		}
	}
	return externals
}
