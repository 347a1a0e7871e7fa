package link

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// A piece is a run of one module's statements in esbuild's output, or code that the linker adds.
type piece struct {
	text       string // all of the output, or the added code
	from, to   int
	module     *Module
	isAdded    bool
	parseError error

	parts     []*part
	comments  []string
	names     []string  // of the top-level symbols and the globals that it mentions
	symbols   []*symbol // for each name, once bound
	branches  []branch
	sites     []*site
	keeps     []keep
	externals []externalImport
	texts     []string // see markReplace
	openEnded bool
}

// unlistedPrefixes begin the names of the modules that esbuild makes without asking a plugin.
var unlistedPrefixes = []string{"(disabled):", "<define:", `import("`, `require("`}

// cut splits esbuild's output at the comments that name modules, and scans the pieces. The first holds esbuild's helpers.
func cut(g *Graph, named map[string]*Module) ([]*piece, error) {
	pieces := []*piece{{text: g.code, module: &Module{Path: "runtime", Namespace: helperNamespace}}}
	for at := 0; at < len(g.code); {
		line, _, _ := strings.Cut(g.code[at:], "\n")
		if name, ok := strings.CutPrefix(line, "// "); ok {
			if named[name] == nil && slices.ContainsFunc(unlistedPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
				named[name] = &Module{Path: name, Namespace: helperNamespace, name: name}
			}
			if m := named[name]; m != nil {
				pieces[len(pieces)-1].to = at
				pieces = append(pieces, &piece{text: g.code, from: at + len(line), module: m})
			}
		}
		next := strings.Index(g.code[at:], "\n// ")
		if next < 0 {
			break
		}
		at += next + 1
	}
	pieces[len(pieces)-1].to = len(g.code)

	first := newScanner(g)
	first.scan(pieces[0])
	g.helpers = map[string]string{}
	for _, part := range pieces[0].parts {
		for _, index := range part.declares {
			name := part.names[index]
			g.helpers[name] = strings.TrimRight(name, "0123456789")
		}
	}
	inParallel(pieces[1:], func() func(*piece) { return newScanner(g).scan })
	return joinBroken(pieces, first)
}

// joinBroken undoes the cuts at what only looked like a comment, inside a template literal: the piece before does not parse.
func joinBroken(pieces []*piece, s *scanner) ([]*piece, error) {
	var whole []*piece
	for i := 0; i < len(pieces); i++ {
		current, firstError := pieces[i], pieces[i].parseError
		for current.parseError != nil {
			if i++; i == len(pieces) {
				return pieces, fmt.Errorf("%s cannot be linked: %w", current.module.name, firstError)
			}
			current = &piece{text: current.text, from: current.from, to: pieces[i].to, module: current.module}
			s.scan(current)
		}
		whole = append(whole, current)
	}
	return whole, nil
}

// inParallel works through items on every core. Each core gets a function of its own from newWorker.
func inParallel[T any](items []T, newWorker func() func(T)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		workers.Go(func() {
			work := newWorker()
			for i := next.Add(1); int(i) <= len(items); i = next.Add(1) {
				work(items[i-1])
			}
		})
	}
	workers.Wait()
}
