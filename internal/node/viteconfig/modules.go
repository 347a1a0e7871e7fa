package viteconfig

import (
	"cmp"
	"iter"
	"slices"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/bundler/loaders"
	"github.com/esvue/esvue/plugin"
)

// ForModules returns the config's hooks for the modules of the app, or for those of workers, as plugins of the pipeline.
// Each stands for all the hooks of one name and order, which run in one trip to the child.
func (p *Plugins) ForModules(worker bool) (plugins []plugin.Plugin) {
	prefix := ""
	if worker {
		prefix = workerPrefix
	} else if !p.None() {
		plugins = append(plugins, starter{group{Plugins: p}})
	}
	for order := plugin.Pre; order <= plugin.Post; order++ {
		if g := p.group(prefix+"resolveDynamicImport", order); len(g.places) > 0 {
			plugins = append(plugins, dynamicResolver{resolver{g}})
		}
		if g := p.group(prefix+"resolveId", order); len(g.places) > 0 {
			plugins = append(plugins, resolver{g})
		}
		if g := p.group(prefix+"load", order); len(g.places) > 0 {
			plugins = append(plugins, loader{g})
		}
		if g := p.group(prefix+"transform", order); len(g.places) > 0 {
			plugins = append(plugins, transformer{g})
		}
		if g := p.group(prefix+"transformIndexHtml", order); len(g.places) > 0 {
			plugins = append(plugins, pageTransformer{g})
		}
	}
	return plugins
}

// A group is the hooks of one list that have one order.
type group struct {
	*Plugins
	list   string
	order  plugin.Order
	places []int
}

type (
	starter         struct{ group }
	resolver        struct{ group }
	loader          struct{ group }
	transformer     struct{ group }
	pageTransformer struct{ group }
)

func (p *Plugins) group(list string, order plugin.Order) group {
	g := group{Plugins: p, list: list, order: order}
	for place, h := range p.hooks[list] {
		if h.Order == order {
			g.places = append(g.places, place)
		}
	}
	return g
}

// Name is empty, since the child names the plugin that failed.
func (group) Name() string { return "" }

func (g group) Enforce() plugin.Order { return g.order }

// matching lists the places of the hooks whose filters let an id through.
func (g group) matching(id string) (places []int) {
	for _, place := range g.places {
		if g.hooks[g.list][place].ID.Match(g.node, id) {
			places = append(places, place)
		}
	}
	return places
}

func (s starter) BuildStart(c plugin.Context) error { return s.call(c, "start", nil, nil) }

// A moduleCall asks the child to run hooks, by their places in a list, on one module.
type moduleCall struct {
	List     string `json:"list"`
	Hooks    []int  `json:"hooks"`
	ID       string `json:"id"`
	Code     string `json:"code,omitempty"`
	Type     string `json:"type,omitempty"`
	WantsMap bool   `json:"wantsMap,omitempty"`
}

// A change is a module's code, as hooks left it.
type change struct {
	Code *string  // nil if they left it alone
	Maps []string // JSON, first change first
	Type string   // "js", "ts"…; "" if no hook said
}

func (change change) applyTo(module *plugin.Module) {
	module.Code, module.Maps = *change.Code, append(module.Maps, change.Maps...)
	// A hook that passes on the type that it was told of a component or style sheet has not made that a script.
	if loader := loaders.OfFile("." + change.Type); loader != api.LoaderNone && change.Type != loaders.TypeOf(module.Loader) {
		module.Loader = loader
	}
}

func (l loader) Load(c plugin.Context, module *plugin.Module) (bool, error) {
	args := moduleCall{List: l.list, ID: module.ID(), WantsMap: module.WantsMap}
	if args.Hooks = l.matching(args.ID); len(args.Hooks) == 0 {
		return false, nil
	}
	var loaded change
	if err := l.call(c, "load", args, &loaded); err != nil || loaded.Code == nil {
		return false, err
	}
	module.Code, module.Maps, module.Loader = *loaded.Code, loaded.Maps, loaders.OfFile("."+loaded.Type)
	return true, nil
}

// Members yields each hook as a transformer of its own, with its plugin's name.
func (t transformer) Members() iter.Seq2[string, plugin.Plugin] {
	return func(yield func(string, plugin.Plugin) bool) {
		for i, place := range t.places {
			member := t
			member.places = t.places[i : i+1]
			if !yield(cmp.Or(t.hooks[t.list][place].Name, "a plugin without a name"), member) {
				return
			}
		}
	}
}

func (t transformer) WantsTransform(id string) bool { return len(t.matching(id)) > 0 }

func (t transformer) Transform(c plugin.Context, module *plugin.Module) error {
	args := moduleCall{List: t.list, ID: module.ID(), Code: module.Code, Type: loaders.TypeOf(module.Loader), WantsMap: module.WantsMap}
	args.Hooks = t.matching(args.ID)
	// Filters of code must see what earlier hooks made of it, so the child applies those that follow the first match.
	first := slices.IndexFunc(args.Hooks, func(place int) bool {
		h := &t.hooks[t.list][place]
		return (h.Types == nil || slices.Contains(h.Types, args.Type)) && h.Code.MayMatch(args.Code)
	})
	if first < 0 {
		return nil
	}
	args.Hooks = args.Hooks[first:]
	var transformed change
	if err := t.call(c, "transform", args, &transformed); err != nil || transformed.Code == nil {
		return err
	}
	transformed.applyTo(module)
	return nil
}

func (t pageTransformer) TransformIndexHTML(c plugin.Context, file, html string) (string, error) {
	err := t.call(c, "html", map[string]any{"hooks": t.places, "file": file, "text": html, "request": c.Value(pageRequestKey{})}, &html)
	return html, err
}
