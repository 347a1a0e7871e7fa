package viteconfig

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/node"
	"github.com/esvue/esvue/plugin"
)

// A Host is the pipeline, as plugins can ask it for modules.
type Host interface {
	Resolve(context.Context, plugin.Import) (plugin.Resolved, error)
	ResolveFile(plugin.Import) (plugin.Resolved, error) // without any plugin
	Load(id string) (code string, err error)
}

// Connect gives the plugins their host. Until then, they can resolve nothing.
func (p *Plugins) Connect(host Host) { p.host.Store(&host) }

// A resolveCall goes both ways: to resolveId hooks, and from this.resolve.
type resolveCall struct {
	List      string `json:"list"`
	Hooks     []int  `json:"hooks"`
	Specifier string `json:"specifier"`
	Importer  string `json:"importer"`
	Kind      string `json:"kind"`
	FilesOnly bool   `json:"filesOnly"`
	asker
}

// An asker is a call of this.resolve that is under way. It travels through the pipeline as a value of the context.
type asker struct {
	Skip   []int           `json:"skip"` // the plugins that wait for the answer
	Custom json.RawMessage `json:"custom,omitempty"`
}

type askerKey struct{}

// A resolved is a plugin.Resolved as hooks give and get it.
type resolved struct {
	ID          string `json:"id"`
	External    bool   `json:"external"`
	SideEffects *bool  `json:"moduleSideEffects"`
}

// Rolldown's names for the kinds of import.
var kindNames = map[api.ResolveKind]string{
	api.ResolveJSDynamicImport: "dynamic-import", api.ResolveJSRequireCall: "require-call",
	api.ResolveCSSImportRule: "import-rule", api.ResolveCSSURLToken: "url-token",
}

func (r resolver) ResolveID(c plugin.Context, request plugin.Import) (plugin.Resolved, error) {
	asking, _ := c.Value(askerKey{}).(asker)
	places := slices.DeleteFunc(r.matching(request.Specifier), func(place int) bool {
		return slices.Contains(asking.Skip, r.hooks[r.list][place].Plugin)
	})
	if len(places) == 0 {
		return plugin.Resolved{}, nil
	}
	return r.resolve(c, resolveCall{List: r.list, Hooks: places, asker: asking}, request)
}

// A dynamicResolver is asked only about import().
type dynamicResolver struct{ resolver }

func (r dynamicResolver) ResolveID(c plugin.Context, request plugin.Import) (plugin.Resolved, error) {
	if request.Kind != api.ResolveJSDynamicImport {
		return plugin.Resolved{}, nil
	}
	return r.resolver.ResolveID(c, request)
}

func (p *Plugins) resolve(c plugin.Context, args resolveCall, request plugin.Import) (plugin.Resolved, error) {
	args.Specifier, args.Importer, args.Kind = request.Specifier, request.Importer, cmp.Or(kindNames[request.Kind], "import-statement")
	var answer resolved
	err := p.call(c, "resolveId", args, &answer)
	found := plugin.Resolved{ID: answer.ID, External: answer.External}
	if answer.SideEffects != nil && !*answer.SideEffects {
		found.SideEffects = api.SideEffectsFalse
	}
	return found, err
}

// CustomResolver returns the function for an Alias's Resolver, or nil if it has none.
func (p *Plugins) CustomResolver(number int) func(plugin.Context, plugin.Import) (plugin.Resolved, error) {
	if number == 0 {
		return nil
	}
	return func(c plugin.Context, request plugin.Import) (plugin.Resolved, error) {
		asking, _ := c.Value(askerKey{}).(asker)
		if slices.Contains(asking.Skip, p.hooks["customResolver"][number-1].Plugin) {
			return plugin.Resolved{}, nil
		}
		return p.resolve(c, resolveCall{List: "customResolver", Hooks: []int{number - 1}, asker: asking}, request)
	}
}

// resolveForPlugin serves this.resolve, and the resolvers of config.createResolver.
func (p *Plugins) resolveForPlugin(args resolveCall) (*resolved, error) {
	host := p.host.Load()
	if host == nil {
		return nil, nil
	}
	request := plugin.Import{Specifier: args.Specifier, Importer: args.Importer, Kind: api.ResolveJSImportStatement}
	for kind, name := range kindNames {
		if name == args.Kind {
			request.Kind = kind
		}
	}
	var found plugin.Resolved
	var err error
	if args.FilesOnly {
		found, err = (*host).ResolveFile(request)
	} else {
		found, err = (*host).Resolve(context.WithValue(context.Background(), askerKey{}, args.asker), request)
	}
	if found.ID == "" {
		return nil, err
	}
	return &resolved{ID: found.ID, External: found.External, SideEffects: new(found.SideEffects != api.SideEffectsFalse)}, err
}

// loadForPlugin serves this.load.
func (p *Plugins) loadForPlugin(id string) (string, error) {
	if host := p.host.Load(); host != nil {
		return (*host).Load(id)
	}
	return "", errors.New("no module can be loaded while the config is being read")
}

// external is the option of that name: ids and patterns, or a function.
type external struct {
	IDs      []string
	Patterns []*Pattern
	Function node.Handle
}

// IsExternal reports whether the config leaves an import out of the bundle.
func (p *Plugins) IsExternal(request plugin.Import, isResolved bool) (bool, error) {
	if p.external.Function != 0 && !strings.HasPrefix(request.Specifier, "\x00") {
		return node.Invoke[bool](p.node, p.external.Function, request.Specifier, request.Importer, isResolved)
	}
	matches := func(pattern *Pattern) bool { return pattern.Match(p.node, request.Specifier) }
	return slices.Contains(p.external.IDs, request.Specifier) || slices.ContainsFunc(p.external.Patterns, matches), nil
}
