package node

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/project/packagejson"
	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/internal/text/sourcemap"
)

// A Program is a config file, in JavaScript or TypeScript, joined with the project's files that it imports.
// Packages stay outside. The function runProgram of js/load.mjs runs it.
type Program struct {
	Path string `json:"path"`
	Code string `json:"code"`
	ESM  bool   `json:"esm"`

	Files []string `json:"-"` // what went into it

	sourceMap []byte
}

// BundleOptions configure Bundle. Each may be nil.
type BundleOptions struct {
	// StandIn returns CommonJS text to take the place of a package, or "".
	StandIn func(specifier string) string
	// Check may refuse a file before esbuild parses it.
	Check func(path, text string) error
}

// Bundle makes the Program of a config file. Files is set even when there are errors.
func Bundle(path string, given BundleOptions) (*Program, error) {
	b := &bundler{BundleOptions: given, program: &Program{Path: path, ESM: isESM(path)}}
	options := api.BuildOptions{
		EntryPoints:   []string{"./" + filepath.Base(path)}, // a "*" in the whole path would make it a glob
		AbsWorkingDir: filepath.Dir(path), Outfile: path + ".out",
		Bundle: true, Platform: api.PlatformNode, Format: api.FormatCommonJS, Sourcemap: api.SourceMapExternal,
		Engines:    []api.Engine{{Name: api.EngineNode, Version: "26"}},
		MainFields: []string{"main"}, Conditions: []string{"module-sync"},
		Define: map[string]string{
			"__dirname": "__esvue_dirname", "import.meta.dirname": "__esvue_dirname",
			"__filename": "__esvue_filename", "import.meta.filename": "__esvue_filename",
			"import.meta.url": "__esvue_url", "import.meta.resolve": "__esvue_resolve",
		},
		Plugins: []api.Plugin{{Name: "config", Setup: b.setup}},
	}
	banner := `const __esvue_module = require("node:module"), __esvue_urls = require("node:url");`
	if b.program.ESM {
		options.Format = api.FormatESModule
		banner = `import __esvue_module from "node:module"; import __esvue_urls from "node:url";` +
			"const require = __esvue_module.createRequire(" + js.Quote(path) + ");"
	}
	options.Banner = map[string]string{"js": banner}

	result := api.Build(options)
	var problems diag.List
	for _, message := range result.Errors {
		problems = append(problems, diagnosticOf(message, options.AbsWorkingDir))
	}
	for _, file := range result.OutputFiles {
		if strings.HasSuffix(file.Path, ".map") {
			b.program.sourceMap = file.Contents
		} else {
			b.program.Code = string(file.Contents)
		}
	}
	return b.program, problems.Err()
}

// Trace turns an error from running the program into a diagnostic in the file that it came from.
func (p *Program) Trace(err error) diag.Diagnostic {
	if thrown, ok := errors.AsType[*Error](err); ok && thrown.File == p.Path {
		if m, err := sourcemap.Decode(p.sourceMap); err == nil {
			if at, ok := m.Find(int32(thrown.Line-1), int32(thrown.Column)); ok {
				name, _ := url.PathUnescape(m.Sources[at.Source].Name)
				return At(filepath.Join(filepath.Dir(p.Path), name), int(at.Line)+1, int(at.Column), thrown.Message)
			}
		}
	}
	return diag.Diagnostic{Message: fmt.Sprintf("%s: %v", p.Path, err)}
}

// At makes a diagnostic from a place as JavaScript counts it: lines from 1, UTF-16 columns from 0.
func At(path string, line, column int, message string) diag.Diagnostic {
	text, err := fscache.ReadText(path)
	if err != nil {
		return diag.Diagnostic{Message: path + ": " + message}
	}
	file := &diag.File{Name: path, Text: strings.TrimPrefix(text, "\uFEFF")}
	offset := sourcemap.NewLines(file.Text).Offset(int32(max(line-1, 0)), int32(max(column, 0)))
	return diag.Diagnostic{File: file, Span: diag.Span{Start: offset, End: offset}, Message: message}
}

func diagnosticOf(message api.Message, dir string) diag.Diagnostic {
	if cause, ok := message.Detail.(error); ok {
		if refusal, ok := errors.AsType[diag.Diagnostic](cause); ok {
			return refusal
		}
	}
	at := message.Location
	if at == nil {
		return diag.Diagnostic{Message: message.Text}
	}
	path := at.File
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	_, column := sourcemap.NewLines(at.LineText).Position(int32(at.Column))
	return At(path, at.Line, int(column), message.Text)
}

// isESM follows Node's rule, as Vite does, whatever syntax the file uses.
func isESM(path string) bool {
	switch filepath.Ext(path) {
	case ".mjs", ".mts":
		return true
	case ".cjs", ".cts":
		return false
	}
	around := packagejson.NewCache(&fscache.FS{}).Around(filepath.Dir(path))
	return around != nil && around.Field("type").Text() == "module"
}

type bundler struct {
	BundleOptions

	mu      sync.Mutex
	program *Program
}

// locating marks the bundler's own calls of Resolve.
type locating struct{}

func (b *bundler) setup(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: `^[^./]`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		if args.PluginData == (locating{}) || filepath.IsAbs(args.Path) {
			return api.OnResolveResult{}, nil
		}
		return b.resolvePackage(build, args)
	})
	build.OnLoad(api.OnLoadOptions{Filter: `.`, Namespace: "stand-in"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		code, _ := args.PluginData.(string)
		return api.OnLoadResult{Contents: &code}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: `.`, Namespace: "file"}, b.load)
}

func (b *bundler) resolvePackage(build api.PluginBuild, args api.OnResolveArgs) (api.OnResolveResult, error) {
	if strings.HasPrefix(args.Path, "node:") {
		return api.OnResolveResult{Path: args.Path, External: true}, nil
	}
	if b.StandIn != nil {
		if code := b.StandIn(args.Path); code != "" {
			return api.OnResolveResult{Path: args.Path, Namespace: "stand-in", PluginData: code}, nil
		}
	}
	resolve := func(kind api.ResolveKind) api.ResolveResult {
		return build.Resolve(args.Path, api.ResolveOptions{Importer: args.Importer, ResolveDir: args.ResolveDir, Kind: kind, PluginData: locating{}})
	}
	required := args.Kind == api.ResolveJSRequireCall || args.Kind == api.ResolveJSRequireResolve ||
		!b.program.ESM && args.Kind == api.ResolveJSImportStatement
	var found api.ResolveResult
	if required {
		found = resolve(api.ResolveJSRequireCall)
	}
	if found.Path == "" { // Node can also require an ES module
		found = resolve(api.ResolveJSImportStatement)
	}
	switch {
	case found.Path == "" && args.Kind == api.ResolveJSImportStatement:
		name, _ := packagejson.Split(args.Path)
		return api.OnResolveResult{}, fmt.Errorf("cannot find %q: run \"npm install\", or \"npm install -D %s\" if package.json lacks it", args.Path, name)
	case found.Path == "" || found.External: // the first may be optional, and fails only if it is reached
		return api.OnResolveResult{Path: args.Path, External: true}, nil
	case !paths.InNodeModules(found.Path) || filepath.Ext(found.Path) == ".json":
		return api.OnResolveResult{Path: found.Path}, nil
	case required:
		return api.OnResolveResult{Path: found.Path, External: true}, nil
	}
	return api.OnResolveResult{Path: paths.ToURL(found.Path), External: true}, nil
}

// load gives each file that asks for it its own name and folder, on its first line so that lines keep their numbers.
func (b *bundler) load(args api.OnLoadArgs) (api.OnLoadResult, error) {
	b.mu.Lock()
	b.program.Files = append(b.program.Files, args.Path)
	b.mu.Unlock()
	text, err := fscache.ReadText(args.Path)
	if text = strings.TrimPrefix(text, "\uFEFF"); err == nil && b.Check != nil {
		err = b.Check(args.Path, text)
	}
	asks := strings.Contains(text, "__dirname") || strings.Contains(text, "__filename") || strings.Contains(text, "import.meta")
	if err != nil || !asks || filepath.Ext(args.Path) == ".json" {
		return api.OnLoadResult{}, err
	}
	if strings.HasPrefix(text, "#!") {
		text = "//" + text
	}
	text = fmt.Sprintf("const __esvue_dirname = %s, __esvue_filename = %s, __esvue_url = %s, __esvue_resolve = name => "+
		"(/^[./]/.test(name) ? new URL(name, __esvue_url) : __esvue_urls.pathToFileURL(__esvue_module.createRequire(__esvue_url).resolve(name))).href;%s",
		js.Quote(filepath.Dir(args.Path)), js.Quote(args.Path), js.Quote(paths.ToURL(args.Path)), text)
	return api.OnLoadResult{Contents: &text, Loader: api.LoaderDefault}, nil
}
