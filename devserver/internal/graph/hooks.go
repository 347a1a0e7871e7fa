package graph

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/bundler/messages"
)

// hooks are the callbacks of the project's esbuild plugins. The graph calls them itself, so that it can keep their
// answers, and load a module without a build.
type hooks struct {
	resolvers []callback[api.OnResolveArgs, api.OnResolveResult]
	loaders   []callback[api.OnLoadArgs, api.OnLoadResult]
	starters  []func() (api.OnStartResult, error)
	enders    []func(*api.BuildResult) (api.OnEndResult, error)
	disposers []func()

	started api.OnStartResult // what the starters last said
}

type callback[Args, Result any] struct {
	filter    *regexp.Regexp // nil lets all through
	namespace string
	call      func(Args) (Result, error)
}

func newCallback[Args, Result any](filter, namespace string, call func(Args) (Result, error)) callback[Args, Result] {
	c := callback[Args, Result]{namespace: namespace, call: call}
	if filter != "^" {
		c.filter = regexp.MustCompile(filter)
	}
	return c
}

func (c callback[Args, Result]) wants(namespace, path string) bool {
	return (c.namespace == "" || c.namespace == namespace) && (c.filter == nil || c.filter.MatchString(path))
}

// collect sets plugins up in a build, which gets none of their callbacks.
func (h *hooks) collect(build api.PluginBuild, plugins []api.Plugin) {
	build.OnResolve = func(options api.OnResolveOptions, call func(api.OnResolveArgs) (api.OnResolveResult, error)) {
		h.resolvers = append(h.resolvers, newCallback(options.Filter, options.Namespace, call))
	}
	build.OnLoad = func(options api.OnLoadOptions, call func(api.OnLoadArgs) (api.OnLoadResult, error)) {
		h.loaders = append(h.loaders, newCallback(options.Filter, options.Namespace, call))
	}
	build.OnStart = func(call func() (api.OnStartResult, error)) { h.starters = append(h.starters, call) }
	build.OnEnd = func(call func(*api.BuildResult) (api.OnEndResult, error)) { h.enders = append(h.enders, call) }
	build.OnDispose = func(call func()) { h.disposers = append(h.disposers, call) }
	for _, plugin := range plugins {
		plugin.Setup(build)
	}
}

// start tells the plugins that the disk may have changed.
func (h *hooks) start() {
	h.started = api.OnStartResult{}
	for _, start := range h.starters {
		result, err := start()
		h.started.Errors = append(append(h.started.Errors, result.Errors...), messages.Of(err)...)
		h.started.Warnings = append(h.started.Warnings, result.Warnings...)
	}
}

func (h *hooks) end(build *api.BuildResult) {
	build.Errors, build.Warnings = append(build.Errors, h.started.Errors...), append(build.Warnings, h.started.Warnings...)
	for _, end := range h.enders {
		result, err := end(build)
		build.Errors = append(append(build.Errors, result.Errors...), messages.Of(err)...)
		build.Warnings = append(build.Warnings, result.Warnings...)
	}
}

// resolve returns the first answer. The zero value leaves the import to esbuild.
func (h *hooks) resolve(args api.OnResolveArgs) (result api.OnResolveResult) {
	for _, resolver := range h.resolvers {
		if !resolver.wants(args.Namespace, args.Path) {
			continue
		}
		var err error
		result, err = resolver.call(args)
		result.Errors = append(result.Errors, messages.Of(err)...)
		if result.Path != "" || result.External || len(result.Errors) > 0 {
			break
		}
	}
	return result
}

// load returns the first answer. One without Contents leaves the file to esbuild.
func (h *hooks) load(args api.OnLoadArgs) (result api.OnLoadResult) {
	for _, loader := range h.loaders {
		if !loader.wants(args.Namespace, args.Path) {
			continue
		}
		var err error
		result, err = loader.call(args)
		result.Errors = append(result.Errors, messages.Of(err)...)
		if result.Contents != nil || len(result.Errors) > 0 {
			break
		}
	}
	return result
}

// targetOf returns the arguments for loading what an import with some attributes was resolved to, if it is a module.
func targetOf(found api.OnResolveResult, with map[string]string) (api.OnLoadArgs, bool) {
	args := api.OnLoadArgs{Path: found.Path, Namespace: found.Namespace, Suffix: found.Suffix, PluginData: found.PluginData, With: with}
	if args.Namespace == "" {
		args.Namespace = "file"
	}
	// JSON is the same module with its attribute and without.
	if with["type"] == "json" && strings.HasSuffix(args.Path, ".json") {
		args.With = nil
	}
	return args, found.Path != "" && !found.External && len(found.Errors) == 0
}

func pluginID(args api.OnLoadArgs) string {
	if args.Namespace == "file" {
		return filepath.ToSlash(args.Path) + args.Suffix
	}
	return args.Path + args.Suffix
}
