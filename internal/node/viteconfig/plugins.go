package viteconfig

import (
	"errors"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/node"
	"github.com/esvue/esvue/plugin"
)

// Plugins runs the hooks of a config's plugins. It is safe for concurrent use.
type Plugins struct {
	node     *node.Process
	program  *node.Program
	hooks    hookLists
	external external
	host     atomic.Pointer[Host] // nil while the config is being read
	bundler  atomic.Pointer[Bundler]
}

// hookLists holds the hooks of each name, in the order in which they run. The child has the same lists. Those of
// worker.plugins have workerPrefix before their names.
type hookLists map[string][]hook

const workerPrefix = "worker."

type hook struct {
	Plugin   int    // its place among the plugins
	Name     string // the plugin's
	Order    plugin.Order
	ID, Code *Filter
	Types    []string // of modules; nil for all
}

// None reports whether no plugin has a hook that builds run.
func (p *Plugins) None() bool { return !p.Has(slices.Collect(maps.Keys(p.hooks))...) }

// Has reports whether any plugin has one of the named hooks.
func (p *Plugins) Has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return len(p.hooks[name]) > 0 })
}

// call runs an export of js/bridge.mjs, and tells c what its hooks have said.
func (p *Plugins) call(c plugin.Context, export string, args, result any) error {
	answer := struct {
		Value    any
		Warnings []node.Error
		Watch    []string
	}{Value: result}
	if err := p.node.Call(hookRequest(c, export, args), &answer); err != nil {
		return p.diagnose(err)
	}
	for _, file := range answer.Watch {
		c.AddWatchFile(file)
	}
	for _, warning := range answer.Warnings {
		problem := p.diagnose(&warning)
		problem.Warning = true
		c.Warn(plugin.Message(problem))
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
