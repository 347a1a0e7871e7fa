package pipeline

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/build/asset"
	"github.com/esvue/esvue/internal/build/placeholder"
	"github.com/esvue/esvue/internal/build/urls"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/messages"
	"github.com/esvue/esvue/internal/metafile"
	"github.com/esvue/esvue/plugin"
)

// workerModule makes the module for "?worker" or "?sharedworker": a constructor or, with "url", the bundle's URL.
func (p *Pipeline) workerModule(module *plugin.Module, q urls.Query) (string, error) {
	class, options := "Worker", "{ name: options?.name }"
	if q.Has("sharedworker") {
		class = "SharedWorker"
	}
	if p.Config.ModuleWorkers {
		options = `{ type: "module", name: options?.name }`
	}
	var url string
	if q.Has("inline") && !q.Has("url") {
		bundle, err := p.bundleWorker(module, module.Path)
		if err != nil {
			return "", err
		}
		url = p.inlineWorkerURL(bundle, class)
	} else {
		var err error
		if url, err = p.workerURL(module, module.Path); err != nil {
			return "", err
		}
	}
	if q.Has("url") {
		return exportDefault(url), nil
	}
	return exportDefault(fmt.Sprintf("function (options) { return new %s(%s, %s) }", class, url, options)), nil
}

// inlineWorkerURL returns an expression for a URL that carries a bundle in itself.
func (p *Pipeline) inlineWorkerURL(bundle *asset.Asset, class string) string {
	// The bundle has no place of its own for a URL to start from, so its assets' URLs are worked out by the page.
	code, variables := bundle.Contents, []string(nil)
	var parts []string
	done := 0
	for spot := range placeholder.In(code) {
		switch name := code[spot.Start:spot.End]; {
		case spot.Kind == placeholder.Variable && p.Config.Variables[name] != "" && !slices.Contains(variables, name):
			variables = append(variables, name)
		case spot.Kind == placeholder.Call && strings.HasPrefix(code[spot.End:], "()"):
			parts = append(parts, js.Quote(code[done:spot.Start]), "JSON.stringify(new URL("+name+"(), location.href).href)")
			done = spot.End + len("()")
		}
	}
	text := strings.Join(slices.Concat([]string{js.Quote(p.Config.Declare(variables))}, parts, []string{js.Quote(code[done:])}), " + ")
	if class == "SharedWorker" { // pages share a worker by its URL, and each blob has another
		return `"data:text/javascript;charset=utf-8," + encodeURIComponent(` + text + ")"
	}
	return "URL.createObjectURL(new Blob([" + text + `], { type: "text/javascript;charset=utf-8" }))`
}

// workerURL returns an expression for the URL of a worker's bundle.
func (p *Pipeline) workerURL(importer *plugin.Module, file string) (string, error) {
	if len(p.workers) > 0 && p.workers[len(p.workers)-1] == file {
		return "self.location.href", nil
	}
	bundle, err := p.bundleWorker(importer, file)
	if err != nil {
		return "", err
	}
	return p.Assets.Expression(p.Assets.Add(bundle)), nil
}

// bundleWorker builds a script, with all that it imports, into one file. The importer depends on all of it.
func (p *Pipeline) bundleWorker(importer *plugin.Module, file string) (*asset.Asset, error) {
	workers := append(slices.Clip(p.workers), file)
	if slices.Contains(p.workers, file) {
		for i, worker := range workers {
			workers[i] = p.Config.Relative(worker)
		}
		return nil, fmt.Errorf("workers start each other in a circle, so none can be named by its contents: %s", strings.Join(workers, " > "))
	}
	build := p.newPipeline(p.Config.ModulePlugins(true), workers).BuildOptions()
	build.EntryPoints, build.Outdir, build.Outfile = []string{file}, "", filepath.Join(p.Config.Outdir, "worker.js")
	build.Splitting, build.EntryNames, build.Metafile, build.Packages = false, "", true, api.PackagesBundle
	if !p.Config.ModuleWorkers {
		build.Format, build.Define["import.meta.url"] = api.FormatIIFE, "self.location.href"
	}
	build.Define["import.meta.hot"] = "undefined"
	if p.Config.Dev {
		build.Sourcemap = api.SourceMapInline
	} else if build.Sourcemap != api.SourceMapNone {
		build.Sourcemap = api.SourceMapExternal
	}
	result := api.Build(build)
	importer.Warnings = append(importer.Warnings, result.Warnings...)
	importer.WatchFiles = append(importer.WatchFiles, file)
	if len(result.Errors) > 0 {
		return nil, messages.Error(result.Errors)
	}
	graph, err := metafile.Parse(result.Metafile)
	if err != nil {
		return nil, err
	}
	for input := range graph.Inputs {
		importer.WatchFiles = append(importer.WatchFiles, p.Config.Absolute(input))
	}

	bundle := &asset.Asset{Name: asset.Stem(filepath.Base(file)) + ".js", Source: file, Compiled: true}
	for _, output := range result.OutputFiles {
		switch output.Path {
		case build.Outfile:
			bundle.Contents = string(output.Contents)
		case build.Outfile + ".map":
			bundle.SourceMap = output.Contents
		}
	}
	return bundle, nil
}
