package viteconfig

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/node"
)

// A Phase is a place among the build's own stages, as a plugin's enforce and a hook's order choose it.
type Phase int

// The phases, in order.
const (
	Pre Phase = iota
	Normal
	Post
)

// Plugins runs the hooks of a config's plugins. It is safe for concurrent use.
type Plugins struct {
	node    *node.Process
	program *node.Program
	core    func(specifier, importer string) (*Resolved, error)
	hooks   hookLists
}

// hookLists holds the hooks of each name, in the order in which they run. The child has the same lists.
type hookLists map[string][]hook

type hook struct {
	Plugin   int // its place among the plugins
	Phase    Phase
	ID, Code *Filter
	Types    []string // of modules; nil for all
}

// Notes are what hooks said through their context.
type Notes struct {
	Warnings   diag.List
	WatchFiles []string
}

// None reports whether no plugin has a hook that builds run.
func (p *Plugins) None() bool { return !p.Has(slices.Collect(maps.Keys(p.hooks))...) }

// Has reports whether any plugin has one of the named hooks.
func (p *Plugins) Has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return len(p.hooks[name]) > 0 })
}

// call runs an export of js/bridge.mjs.
func (p *Plugins) call(export string, args, result any, notes *Notes) error {
	answer := struct {
		Value    any
		Warnings []node.Error
		Watch    []string
	}{Value: result}
	if err := p.node.Call(request("bridge", export, args), &answer); err != nil {
		return p.diagnose(err)
	}
	notes.WatchFiles = append(notes.WatchFiles, answer.Watch...)
	for _, warning := range answer.Warnings {
		d := p.diagnose(&warning)
		d.Warning = true
		notes.Warnings = append(notes.Warnings, d)
	}
	return nil
}

func (p *Plugins) diagnose(err error) diag.Diagnostic {
	thrown, ok := errors.AsType[*node.Error](err)
	switch {
	case !ok || thrown.File == "":
		return diag.Diagnostic{Message: err.Error()}
	case thrown.File == p.program.Path:
		return p.program.Trace(err)
	}
	return node.At(thrown.File, thrown.Line, thrown.Column, thrown.Message)
}

// matching lists, by their places, the hooks of a name that want an id and that keep accepts.
func (p *Plugins) matching(name, id string, keep func(int, *hook) bool) (places []int) {
	for i := range p.hooks[name] {
		if h := &p.hooks[name][i]; (keep == nil || keep(i, h)) && h.ID.Match(p.node, id) {
			places = append(places, i)
		}
	}
	return places
}

// Wants reports whether a load or transform hook may act on a module. Ids have forward slashes.
func (p *Plugins) Wants(id string) bool {
	return len(p.matching("load", id, nil)) > 0 || len(p.matching("transform", id, nil)) > 0
}

// ResolveFilter matches at least every import that a resolveId hook wants. It is nil if that may be any.
func (p *Plugins) ResolveFilter() *regexp.Regexp {
	var choices []string
	for _, h := range p.hooks["resolveId"] {
		if h.ID == nil || len(h.ID.Include) == 0 {
			return nil
		}
		for _, pattern := range h.ID.Include {
			if pattern.Regexp() == nil {
				return nil
			}
			choices = append(choices, "(?:"+pattern.Regexp().String()+")")
		}
	}
	filter, _ := regexp.Compile(strings.Join(choices, "|"))
	return filter
}

// A Resolved is what an import leads to: a file, perhaps with a query, or a name that a plugin will load.
type Resolved struct {
	ID       string `json:"id"`
	External bool   `json:"external"`
}

type resolveArgs struct {
	Specifier string `json:"specifier"`
	Importer  string `json:"importer"`
	Skip      []int  `json:"skip"` // plugins that are asking; nil if the build is
	CoreOnly  bool   `json:"coreOnly"`
	Hooks     []int  `json:"hooks"`
}

// Resolve asks the resolveId hooks, and returns nil if the import is left to the build.
func (p *Plugins) Resolve(specifier, importer string, notes *Notes) (*Resolved, error) {
	return p.resolve(resolveArgs{Specifier: specifier, Importer: importer}, notes)
}

func (p *Plugins) resolve(args resolveArgs, notes *Notes) (*Resolved, error) {
	args.Hooks = p.matching("resolveId", args.Specifier, func(_ int, h *hook) bool { return !slices.Contains(args.Skip, h.Plugin) })
	if len(args.Hooks) == 0 {
		return nil, nil
	}
	var answer struct {
		Resolved
		Hook int
	}
	if err := p.call("resolveId", args, &answer, notes); err != nil || answer.ID == "" {
		return nil, err
	}
	// Only early hooks come before the build's own resolver. Few imports get an answer, so it is asked second.
	if p.hooks["resolveId"][answer.Hook].Phase != Pre {
		if own, err := p.core(args.Specifier, args.Importer); err == nil && own != nil {
			return nil, nil
		}
	}
	return &answer.Resolved, nil
}

// resolveForPlugin serves this.resolve.
func (p *Plugins) resolveForPlugin(args resolveArgs) (*Resolved, error) {
	if !args.CoreOnly {
		if found, err := p.resolve(args, &Notes{}); found != nil || err != nil {
			return found, err
		}
	}
	return p.core(args.Specifier, args.Importer)
}

// A Change is a module's code, as a hook gave it.
type Change struct {
	Code string
	Map  string // JSON; "" if the hook gave none
	Type string // "js", "ts", "css"…; "" if the hook did not say
	Hook int
}

// Load asks the load hooks, and returns nil if none has the module.
func (p *Plugins) Load(id string, notes *Notes) (*Change, error) {
	hooks := p.matching("load", id, nil)
	if len(hooks) == 0 {
		return nil, nil
	}
	change := Change{Hook: -1}
	if err := p.call("load", map[string]any{"hooks": hooks, "id": id}, &change, notes); err != nil || change.Hook < 0 {
		return nil, err
	}
	return &change, nil
}

// Transforms reports whether a transform hook of the phase wants an id.
func (p *Plugins) Transforms(phase Phase, id string) bool {
	return len(p.matching("transform", id, func(_ int, h *hook) bool { return h.Phase == phase })) > 0
}

// Transform runs the transform hooks of a phase, and returns their changes in order.
func (p *Plugins) Transform(phase Phase, id, code, moduleType string, notes *Notes) (changes []Change, err error) {
	// The child stops at the first hook that changes the code, since the filters of the rest must see that.
	for next := 0; ; {
		hooks := p.matching("transform", id, func(i int, h *hook) bool {
			return i >= next && h.Phase == phase && (h.Types == nil || slices.Contains(h.Types, moduleType))
		})
		hooks = slices.DeleteFunc(hooks, func(i int) bool { return !p.hooks["transform"][i].Code.Match(p.node, code) })
		if len(hooks) == 0 {
			return changes, nil
		}
		change := Change{Hook: -1}
		err := p.call("transform", map[string]any{"hooks": hooks, "id": id, "code": code, "type": moduleType}, &change, notes)
		if err != nil || change.Hook < 0 {
			return changes, err
		}
		if code, next = change.Code, change.Hook+1; change.Type != "" {
			moduleType = change.Type
		}
		changes = append(changes, change)
	}
}

// HTML runs transformIndexHtml hooks on a page: the early ones, or the rest. Generate does the latter for builds.
func (p *Plugins) HTML(early bool, file, text string, notes *Notes) (string, error) {
	err := p.call("html", map[string]any{"early": early, "file": file, "text": text}, &text, notes)
	return text, err
}

// Start runs buildStart.
func (p *Plugins) Start(notes *Notes) error { return p.call("start", nil, nil, notes) }

// A File is one file of a build's output.
type File struct {
	Path     string `json:"path"` // inside the output folder
	Contents []byte `json:"contents"`
	Name     string `json:"name"`
	Source   string `json:"source"`
	Streamed bool   `json:"streamed"` // Contents is left out, and is that of Source

	IsPage         bool           `json:"isPage"`
	IsChunk        bool           `json:"isChunk"`
	IsEntry        bool           `json:"isEntry"`
	IsDynamicEntry bool           `json:"isDynamicEntry"`
	Imports        []string       `json:"imports,omitempty"`
	DynamicImports []string       `json:"dynamicImports,omitempty"`
	CSS            []string       `json:"css,omitempty"`
	Modules        map[string]int `json:"modules,omitempty"` // the bytes that each takes, by id
}

// A Module is one of a build's inputs.
type Module struct {
	Imports        []string `json:"imports,omitempty"`
	DynamicImports []string `json:"dynamicImports,omitempty"`
}

// An Output is what a build made, and from what.
type Output struct {
	Files   []File            `json:"files,omitempty"`
	Modules map[string]Module `json:"modules,omitempty"` // by id
}

// Edits are what plugins did to a build's output.
type Edits struct {
	Written []File          // new or changed; only Path and Contents are set
	Removed map[string]bool // by path
}

// Generate runs buildEnd, the late transformIndexHtml hooks and generateBundle, and collects emitted files.
// It calls describe only if a hook will see the output.
func (p *Plugins) Generate(describe func() Output, notes *Notes) (edits Edits, err error) {
	var output Output
	if p.Has("transformIndexHtml", "generateBundle", "writeBundle") {
		output = describe()
	}
	if err := p.call("generate", output, &edits, notes); err != nil {
		return Edits{}, err
	}
	for _, file := range edits.Written {
		if !filepath.IsLocal(file.Path) {
			return Edits{}, fmt.Errorf("a plugin adds the file %q, which is not inside the output folder", file.Path)
		}
	}
	return edits, nil
}

// Written runs writeBundle.
func (p *Plugins) Written(notes *Notes) error { return p.call("written", nil, nil, notes) }

// End runs closeBundle, and first buildEnd if Generate has not. failure is "" after a good build.
func (p *Plugins) End(failure string, notes *Notes) error { return p.call("end", failure, nil, notes) }
