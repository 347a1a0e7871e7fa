package output

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/build/asset"
	"github.com/esvue/esvue/internal/build/link"
	"github.com/esvue/esvue/internal/build/page"
	"github.com/esvue/esvue/internal/bundler/messages"
	"github.com/esvue/esvue/internal/node/preprocess"
	"github.com/esvue/esvue/internal/node/viteconfig"
	"github.com/esvue/esvue/internal/pipeline"
	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/internal/web/media"
)

// An input is a page, a script, a style sheet or an asset that the build starts from. Its entry's Number is its place
// among the builder's, plus one.
type input struct {
	link.Entry
	page    *page.Page
	dir     string                   // for the field [dir]
	emitted *viteconfig.EmittedChunk // if a plugin added it
}

const noInline = "?no-inline"

func (in *input) isAsset() bool { return media.Type(strings.TrimSuffix(in.Specifier, noInline)) != "" }
func (in *input) isStyle() bool { return preprocess.LangOf(in.Specifier) != "" }

var signatures = map[string]link.Signature{
	"false": link.NoExports, "allow-extension": link.AllowExtension, "exports-only": link.ExportsOnly, "strict": link.Strict,
}

func (b *builder) signature() link.Signature {
	switch c := b.Config; {
	case c.BuildsEntries():
		return link.ExportsOnly
	case c.Signature != "":
		return signatures[c.Signature]
	case c.SSR:
		return link.AllowExtension
	case c.Library != nil:
		return link.Strict
	}
	return link.NoExports
}

// readInputs starts the plugins, which may emit chunks, and lists the project's own inputs before those.
func (b *builder) readInputs() error {
	if err := b.Start(); err != nil {
		return err
	}
	read := b.readPages
	if b.Config.BuildsEntries() {
		read = b.readEntries
	}
	inputs, err := read()
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.inputs = append(inputs, b.inputs...)
	return err
}

func (b *builder) readPages() ([]*input, error) {
	c := b.Config
	var inputs []*input
	for _, name := range c.Inputs {
		in := &input{Entry: link.Entry{Specifier: c.Absolute(name), Name: c.InputNames[name], Signature: b.signature()}}
		inputs = append(inputs, in)
		if !page.IsHTML(name) {
			if !paths.Exists(in.Specifier) {
				in.Specifier = name // a package, an alias or a virtual module
			}
			if in.isAsset() {
				in.Specifier, in.Signature = in.Specifier+noInline, link.AllowExtension // or it would leave no file
			}
			continue
		}
		if c.SSR {
			return nil, fmt.Errorf("a build for a server starts from a script, and %s is a page", name)
		}
		if !filepath.IsLocal(name) {
			return nil, fmt.Errorf("the page %s is outside the project's folder, %s", name, c.Root)
		}
		var err error
		if in.page, err = b.pages.Read(name); err != nil {
			return nil, err
		}
		in.Specifier, in.Signature = page.Namespace+":"+name, link.NoExports
		b.warn(in.page.Warnings...)
	}
	return inputs, nil
}

// readEntries reads them as esbuild does: each is a path, a glob or "name=path".
func (b *builder) readEntries() ([]*input, error) {
	c := b.Config
	var inputs []*input
	var unnamed []string
	for _, entry := range c.Entries {
		name, specifier, isNamed := strings.Cut(entry, "=")
		if !isNamed || paths.Exists(c.Absolute(entry)) {
			name, specifier = "", entry
		}
		specifiers := []string{specifier}
		if paths.Exists(c.Absolute(specifier)) {
			specifiers[0] = c.Absolute(specifier)
		} else if strings.Contains(specifier, "*") {
			var err error
			if specifiers, err = doublestar.FilepathGlob(c.Absolute(specifier), doublestar.WithFilesOnly()); err != nil || len(specifiers) == 0 {
				return nil, fmt.Errorf("no file matches the entry %q", specifier)
			}
		}
		for _, specifier := range specifiers {
			inputs = append(inputs, &input{Entry: link.Entry{Specifier: specifier, Name: name, Signature: b.signature()}})
			if name == "" && filepath.IsAbs(specifier) {
				unnamed = append(unnamed, specifier)
			}
		}
	}
	base := commonFolder(unnamed)
	if c.Esbuild.Outbase != "" {
		base = c.Absolute(c.Esbuild.Outbase)
	}
	for _, in := range inputs {
		if in.Name == "" && filepath.IsAbs(in.Specifier) {
			in.dir = strings.ReplaceAll(paths.Relative(base, filepath.Dir(in.Specifier)), "..", "_.._")
		}
	}
	return inputs, nil
}

// commonFolder returns the deepest folder that holds all of some files.
func commonFolder(files []string) string {
	if len(files) == 0 {
		return ""
	}
	folder := filepath.Dir(files[0])
	for _, file := range files {
		for !paths.Within(folder, file) && folder != filepath.Dir(folder) {
			folder = filepath.Dir(folder)
		}
	}
	return folder
}

// entries lists the inputs for the linker. Emitted chunks are sorted, since modules are loaded in no fixed order.
func (b *builder) entries() []link.Entry {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	entries := make([]link.Entry, len(b.inputs))
	for i, in := range b.inputs {
		entries[i] = in.Entry
		entries[i].Number = i + 1
	}
	if first := slices.IndexFunc(b.inputs, func(in *input) bool { return in.emitted != nil }); first >= 0 {
		slices.SortStableFunc(entries[first:], func(x, y link.Entry) int { return strings.Compare(x.Specifier, y.Specifier) })
	}
	return entries
}

// load loads and shakes the modules, and tells the plugins.
func (b *builder) load() error {
	c := b.Config
	defer c.Timer.Phase("load")()
	options := link.Options{Build: pipeline.Unwatched(b.pages.BuildOptions()), Entries: b.entries}
	if !c.Esbuild.Bundle {
		options.Build.Plugins = slices.Insert(options.Build.Plugins, 0, api.Plugin{Name: "app", Setup: keepImports})
	}
	if b.preloads() {
		options.Preload = preloadSource
	}
	options.NameExports = slices.ContainsFunc(b.bundles, func(made *bundle) bool { return made.options.PreserveModules })
	var notes map[string]viteconfig.ModuleNotes
	if c.VitePlugins != nil {
		options.Loaded = func() (err error) {
			notes, err = c.VitePlugins.ModuleNotes(b.Context())
			return err
		}
	}
	options.Describe = func(m *link.Module) link.Traits {
		traits := b.Describe(m)
		if len(notes) > 0 && !traits.Style {
			said := notes[b.idOf(m)]
			traits.NoSideEffects, traits.Scoped, traits.ScopeExport = said.NoSideEffects, traits.Scoped || said.Scoped, said.ScopeExport
		}
		return traits
	}
	graph, problems, warnings := link.Load(options)
	if b.warn(warnings...); len(problems) > 0 {
		return messages.Error(problems)
	}
	b.graph = graph
	if c.VitePlugins == nil {
		return nil
	}
	return c.VitePlugins.Loaded(b.Context())
}

// keepImports makes every import external, for --bundle=false. A component's blocks are part of it.
func keepImports(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: "^"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		return api.OnResolveResult{External: args.Kind != api.ResolveEntryPoint && !strings.Contains(args.Path, "?vue&type=")}, nil
	})
}

// idOf returns the id by which plugins know a module.
func (b *builder) idOf(m *link.Module) string {
	switch sheet := b.SheetOf(m); {
	case sheet != nil:
		return sheet.ID
	case m.IsHelper():
		return "\x00esvue/" + m.Path
	case m.Namespace == page.Namespace:
		return filepath.ToSlash(b.Config.Absolute(m.Path))
	case m.Namespace == "file":
		return filepath.ToSlash(m.Path) + m.Suffix
	case m.Namespace == pipeline.VirtualNamespace || m.External:
		return m.Path
	}
	return m.Namespace + ":" + m.Path
}

// nameOf returns a module's id from Root, which is the same on any machine.
func (b *builder) nameOf(m *link.Module) string {
	if m.External {
		return m.Path
	}
	return b.nameOfID(b.idOf(m))
}

func (b *builder) nameOfID(id string) string {
	id = strings.ReplaceAll(id, "\x00", "")
	if file := filepath.FromSlash(id); filepath.IsAbs(file) {
		return b.Config.Relative(file)
	}
	return id
}

// preservedName returns the name of a module's own chunk: its path from base, without the extension of a script.
func (r *rendering) preservedName(m *link.Module, base string) string {
	id, query, _ := strings.Cut(strings.ReplaceAll(r.idOf(m), "\x00", ""), "?")
	file := filepath.FromSlash(id)
	if !filepath.IsAbs(file) {
		return path.Join(cmp.Or(r.options.VirtualDirname, "_virtual"), asset.SafePath(asset.Stem(id)))
	}
	if root := r.Config.Absolute(r.options.PreserveModulesRoot); r.options.PreserveModulesRoot != "" && paths.Within(root, file) {
		base = root
	}
	name := paths.Relative(base, file)
	if query != "" {
		return name + "_" + asset.SafeName(query)
	}
	return asset.Stem(name)
}
