// Package page reads HTML pages. Their scripts and style sheets become the imports of an entry module, and their assets
// get URLs. Later it puts the bundle's tags in.
package page

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/base/syncmap"
	"github.com/esvue/esvue/internal/build/config"
	"github.com/esvue/esvue/internal/bundler/messages"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/pipeline"
	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/plugin"
)

// Namespace is esbuild's namespace for each input's entry module, under the input's name, and for inline scripts.
const Namespace = "page"

// inlineQuery, a number and ".js" follow a page's name in the id of one of its inline scripts, as in Vite.
const inlineQuery = "?html-proxy&index="

// A Page is an input, with its scripts and sheets taken out and its assets' URLs replaced.
type Page struct {
	Name, File string // its path from Root, and the absolute one
	Head, Tail string // the text before and after the place for the bundle's tags
	Async      bool   // all of its scripts are
	Warnings   []api.Message
	Files      []string // the others that its text was made from

	indent string // of those tags
}

// Pages reads a project's inputs, and serves their modules to esbuild. It is safe for concurrent use.
type Pages struct {
	*pipeline.Pipeline
	modules syncmap.Map[module] // by path in Namespace
}

type module struct {
	file string // the page, which its imports start from
	code string
}

// New returns the pages of a project, with its pipeline, which the caller must Close.
func New(ctx context.Context, c *config.Config, dev pipeline.DevStages) *Pages {
	if c.CSPNonce == "" {
		return &Pages{Pipeline: pipeline.New(ctx, c, dev)}
	}
	return &Pages{Pipeline: pipeline.New(ctx, c, dev, Nonce(c.CSPNonce))}
}

// IsHTML reports whether a file's name is that of a page.
func IsHTML(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".html" || extension == ".htm"
}

// Read reads an input, by its path from Root. Namespace + ":" + name is then an entry point for BuildOptions.
func (p *Pages) Read(name string) (*Page, error) {
	file := p.Config.Absolute(name)
	p.Watch([]string{file}, nil)
	if !paths.Exists(file) {
		return nil, fmt.Errorf("nothing to build: %s: %w", file, fs.ErrNotExist)
	}
	if !IsHTML(name) {
		p.modules.Set(name, module{file, "import " + js.Quote("./"+filepath.Base(file)) + "\n"})
		return &Page{Name: name, File: file}, nil
	}
	source := &plugin.Module{Path: file, Namespace: "file"}
	err := p.LoadPage(source)
	p.Watch(source.WatchFiles, source.WatchDirs)
	if err != nil {
		return nil, err
	}
	text, err := p.TransformPage(true, file, source.Code)
	if err != nil {
		return nil, err
	}
	page, err := p.Parse(name, text)
	if err != nil {
		return nil, err
	}
	page.Warnings = append(source.Warnings, page.Warnings...)
	return page, nil
}

// BuildOptions returns the pipeline's, with a plugin for the modules of pages.
func (p *Pages) BuildOptions() api.BuildOptions {
	options := p.Pipeline.BuildOptions()
	options.Plugins = slices.Insert(options.Plugins, len(options.Plugins)-1, api.Plugin{Name: "app", Setup: p.setUp})
	return options
}

func (p *Pages) setUp(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: "^" + Namespace + ":"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		return api.OnResolveResult{Path: args.Path[len(Namespace)+1:], Namespace: Namespace}, nil
	})
	build.OnResolve(api.OnResolveOptions{Filter: "^", Namespace: Namespace}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		if strings.Contains(args.Importer, inlineQuery) {
			return api.OnResolveResult{}, nil
		}
		// A page's script runs, whatever package.json says of its side effects.
		found := p.ResolveForEsbuild(pipeline.ImportOf(args))
		found.SideEffects = api.SideEffectsTrue
		return found, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: "^", Namespace: Namespace}, func(args api.OnLoadArgs) (_ api.OnLoadResult, err error) {
		defer messages.Recover(&err)
		return p.load(args.Path, build.InitialOptions.Sourcemap != api.SourceMapNone)
	})
}

// load loads an entry module or an inline script.
func (p *Pages) load(name string, wantsMap bool) (api.OnLoadResult, error) {
	stored, ok := p.modules.Get(name)
	if !ok {
		return api.OnLoadResult{}, fmt.Errorf("there is no page %s", name)
	}
	script := &plugin.Module{
		Path: stored.file, Namespace: Namespace, Suffix: strings.TrimPrefix(name, p.Config.Relative(stored.file)),
		Code: stored.code, Loader: api.LoaderJS, WantsMap: wantsMap, WatchFiles: []string{stored.file},
	}
	var err error
	if script.Suffix != "" {
		err = p.Transform(script)
	}
	// A development server knows the module by esbuild's name for it.
	file, suffix := script.Path, script.Suffix
	script.Path, script.Suffix = name, ""
	if err == nil {
		err = p.DevStage(script)
	}
	script.Path, script.Suffix = file, suffix
	return p.Result(script, err), nil
}

// FileOf returns the name of the page that a module of Namespace is part of.
func FileOf(module string) string {
	name, _, _ := strings.Cut(module, inlineQuery)
	return name
}

// WithTags joins a page around tags, each on a line of its own.
func (p *Page) WithTags(tags []string) string {
	var text strings.Builder
	text.WriteString(p.Head)
	newline := "\n"
	if strings.Contains(p.Head, "\r\n") {
		newline = "\r\n"
	}
	for _, tag := range tags {
		text.WriteString(p.indent + tag + newline)
	}
	return text.String() + p.Tail
}
