package link

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
)

// observe makes a plugin's answers go through the bundler.
func (b *bundler) observe(plugin api.Plugin) api.Plugin {
	return api.Plugin{Name: plugin.Name, Setup: func(build api.PluginBuild) {
		onResolve, onLoad := build.OnResolve, build.OnLoad
		build.OnResolve = func(options api.OnResolveOptions, resolve func(api.OnResolveArgs) (api.OnResolveResult, error)) {
			onResolve(options, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
				if args.PluginData == (skipPlugins{}) {
					return api.OnResolveResult{}, nil
				}
				from, isImport := args.PluginData.(origin)
				if isImport {
					args.PluginData = from.data
				}
				result, err := resolve(args)
				if !isImport || err != nil || result.Path == "" && !result.External {
					return result, err
				}
				result.Path = cmp.Or(result.Path, args.Path)
				return b.answer(b.record(from.module, keyOf(args), result)), nil
			})
		}
		build.OnLoad = func(options api.OnLoadOptions, load func(api.OnLoadArgs) (api.OnLoadResult, error)) {
			onLoad(options, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
				result, err := load(args)
				if err != nil || result.Contents == nil {
					return result, err
				}
				return b.loaded(args, result), nil
			})
		}
		plugin.Setup(build)
	}}
}

// setUpLast observes what no plugin answers for.
func (b *bundler) setUpLast(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: "^"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		from, isImport := args.PluginData.(origin)
		if !isImport {
			return api.OnResolveResult{}, nil
		}
		found := build.Resolve(args.Path, api.ResolveOptions{
			Importer: args.Importer, Namespace: args.Namespace, ResolveDir: args.ResolveDir, Kind: args.Kind, With: args.With,
			PluginData: skipPlugins{},
		})
		if len(found.Errors) > 0 {
			return api.OnResolveResult{}, nil // esbuild knows whether the importer handles the failure
		}
		if found.Namespace == "dataurl" {
			return b.answer(b.record(from.module, keyOf(args), resolveDataURL(found))), nil
		}
		r := b.record(from.module, keyOf(args), resultOf(found))
		if args.Kind == api.ResolveJSDynamicImport {
			return b.answer(r), nil
		}
		return api.OnResolveResult{}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: "^", Namespace: dataNamespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		result, err := loadDataURL(args.PluginData.(string))
		return b.loaded(args, result), err
	})
	build.OnLoad(api.OnLoadOptions{Filter: "^", Namespace: "file"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		if len(args.With) > 0 {
			return api.OnLoadResult{}, nil // an attribute chooses a loader only for what esbuild reads itself
		}
		data, err := os.ReadFile(args.Path)
		if err != nil {
			return api.OnLoadResult{}, err
		}
		return b.loaded(args, api.OnLoadResult{Contents: new(string(data)), Loader: api.LoaderDefault, ResolveDir: filepath.Dir(args.Path)}), nil
	})
}

func resultOf(found api.ResolveResult) api.OnResolveResult {
	result := api.OnResolveResult{Path: found.Path, External: found.External, Namespace: found.Namespace, Suffix: found.Suffix, PluginData: found.PluginData}
	if !found.SideEffects {
		result.SideEffects = api.SideEffectsFalse
	}
	return result
}

func keyOf(args api.OnResolveArgs) requestKey {
	return requestKey{args.Kind, args.Path, attributesClause(args.With)}
}

// attributesClause writes import attributes as esbuild does in a module's name.
func attributesClause(attributes map[string]string) string {
	if len(attributes) == 0 {
		return ""
	}
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(attributes)) {
		quoted := js.Quote(attributes[key])
		value := "'" + strings.ReplaceAll(quoted[1:len(quoted)-1], "'", `\'`) + "'"
		if !js.IsIdentifier(key) {
			key = js.Quote(key)
		}
		pairs = append(pairs, key+": "+value)
	}
	return " with { " + strings.Join(pairs, ", ") + " }"
}

var lineBreakEscaper = strings.NewReplacer("\r", `\r`, "\n", `\n`, "\u2028", `\u2028`, "\u2029", `\u2029`)

func moduleName(path, namespace, suffix string) string {
	if namespace != "file" {
		path = namespace + ":" + path
	}
	return lineBreakEscaper.Replace(path + suffix)
}

const externalNamespace = "external"

// module finds or adds a module. The caller holds the mutex.
func (b *bundler) module(path, namespace, suffix, attributes string) *Module {
	name := moduleName(path, namespace, suffix) + attributes
	m := b.modules[name]
	if m == nil {
		m = &Module{Path: path, Namespace: namespace, Suffix: suffix, External: namespace == externalNamespace, name: name, attributes: attributes}
		b.modules[name] = m
	}
	return m
}

func (b *bundler) moduleOf(args api.OnLoadArgs) *Module {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.module(args.Path, args.Namespace, args.Suffix, attributesClause(args.With))
}

func (b *bundler) record(importer *Module, key requestKey, result api.OnResolveResult) *request {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	r := &request{key: key, result: result}
	if result.External {
		r.target = b.module(result.Path, externalNamespace, "", key.attributes)
	} else {
		r.target = b.module(result.Path, cmp.Or(result.Namespace, "file"), result.Suffix, key.attributes)
	}
	r.target.SideEffects = r.target.SideEffects || result.SideEffects != api.SideEffectsFalse
	if importer != nil {
		importer.requests = append(importer.requests, r)
	}
	return r
}

// answer returns what esbuild is told of a request.
func (b *bundler) answer(r *request) api.OnResolveResult {
	if r.key.kind != api.ResolveJSDynamicImport || r.target.External {
		return r.result
	}
	marker := r.result
	marker.Path, marker.Namespace, marker.Suffix, marker.External = lazyPrefix+strconv.Itoa(b.number(r)), "", "", true
	return marker
}

func (b *bundler) loaded(args api.OnLoadArgs, result api.OnLoadResult) api.OnLoadResult {
	m := b.moduleOf(args)
	m.source = &result
	if slices.Contains(b.options.Build.Inject, args.Path) {
		b.mutex.Lock()
		m.SideEffects, b.injected = true, append(b.injected, m)
		b.mutex.Unlock()
	}
	return b.withKeeper(m)
}

func (b *bundler) withKeeper(m *Module) api.OnLoadResult {
	result := *m.source
	result.PluginData = origin{m, result.PluginData}
	if _, isScript := m.language(); isScript && !b.noKeeper[m] && seemsToImportLazily(*result.Contents) {
		result.Contents = new(*result.Contents + keeperImport)
	}
	return result
}

// language says how to parse the module's source.
func (m *Module) language() (options js.Options, isScript bool) {
	switch m.source.Loader {
	case api.LoaderJS, api.LoaderJSX, api.LoaderNone:
		return js.Options{JSX: true}, true
	case api.LoaderTS:
		return js.Options{TS: true}, true
	case api.LoaderTSX:
		return js.Options{TS: true, JSX: true}, true
	case api.LoaderDefault:
		extension := filepath.Ext(m.Path)
		isTS := slices.Contains([]string{".ts", ".mts", ".cts", ".tsx"}, extension)
		return js.Options{TS: isTS, JSX: !isTS || extension == ".tsx"}, isTS || slices.Contains([]string{".js", ".mjs", ".cjs", ".jsx"}, extension)
	}
	return js.Options{}, false
}

// seemsToImportLazily looks for an import() that is not a type in a JSDoc comment. A miss costs only a second run.
func seemsToImportLazily(code string) bool {
	for {
		before, after, found := strings.Cut(code, "import")
		if !found {
			return false
		}
		if strings.HasPrefix(strings.TrimLeft(after, " \t\r\n"), "(") {
			line := strings.TrimLeft(before[strings.LastIndexByte(before, '\n')+1:], " \t")
			isComment := strings.HasPrefix(line, "*") || strings.HasPrefix(line, "/**")
			if !isComment || strings.Contains(line, "*/") {
				return true
			}
		}
		code = after
	}
}
