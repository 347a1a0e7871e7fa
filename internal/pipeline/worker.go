package pipeline

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/build/asset"
	"github.com/esvue/esvue/internal/build/link"
	"github.com/esvue/esvue/internal/build/urls"
	"github.com/esvue/esvue/internal/bundler/messages"
	"github.com/esvue/esvue/internal/bundler/metafile"
	"github.com/esvue/esvue/internal/js"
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
		url = inlineWorkerURL(p.textOf(bundle), class)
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

// textOf returns an expression for a worker's code.
func (p *Pipeline) textOf(bundle *asset.Asset) string {
	if bundle.Worker == nil {
		return js.Quote(bundle.Contents)
	}
	bundle.Inline = true
	return p.Assets.Expression(p.Assets.Add(bundle))
}

// inlineWorkerURL returns an expression for a URL that carries a worker's code in itself.
func inlineWorkerURL(text, class string) string {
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

// bundleWorker loads a script, with all that it imports. The importer depends on all of it.
func (p *Pipeline) bundleWorker(importer *plugin.Module, file string) (*asset.Asset, error) {
	workers := append(slices.Clip(p.workers), file)
	if slices.Contains(p.workers, file) {
		for i, worker := range workers {
			workers[i] = p.Config.Relative(worker)
		}
		return nil, fmt.Errorf("workers start each other in a circle, so none can be named by its contents: %s", strings.Join(workers, " > "))
	}
	own := p.newPipeline(p.Config.ModulePlugins(true), workers)
	build := own.BuildOptions()
	build.Packages, build.Define["import.meta.hot"] = api.PackagesBundle, "undefined"
	importer.WatchFiles = append(importer.WatchFiles, file)
	bundle := &asset.Asset{Name: asset.Stem(filepath.Base(file)) + ".js", Source: file, Compiled: true}
	if !p.linking.Load() {
		return bundle, p.bundleWithEsbuild(importer, bundle, build)
	}
	graph, problems, warnings := link.Load(link.Options{
		Build: Unwatched(build), Describe: own.Describe,
		Entries: func() []link.Entry { return []link.Entry{{Specifier: file}} },
	})
	bundle.Worker, importer.Warnings = graph, append(importer.Warnings, warnings...)
	return bundle, messages.Error(problems)
}

// bundleWithEsbuild makes a worker one file, for a development server.
func (p *Pipeline) bundleWithEsbuild(importer *plugin.Module, bundle *asset.Asset, build api.BuildOptions) error {
	build.EntryPoints, build.Outdir, build.Outfile = []string{"./" + p.Config.Relative(bundle.Source)}, "", filepath.Join(p.Config.Outdir, "worker.js")
	build.Splitting, build.EntryNames, build.Metafile, build.Sourcemap = false, "", true, api.SourceMapInline
	if !p.Config.ModuleWorkers {
		build.Format, build.Define["import.meta.url"] = api.FormatIIFE, "self.location.href"
	}
	result := api.Build(build)
	importer.Warnings = append(importer.Warnings, result.Warnings...)
	if len(result.Errors) > 0 {
		return messages.Error(result.Errors)
	}
	graph, err := metafile.Parse(result.Metafile)
	for input := range graph.Inputs {
		importer.WatchFiles = append(importer.WatchFiles, p.Config.Absolute(input))
	}
	for _, output := range result.OutputFiles {
		if output.Path == build.Outfile {
			bundle.Contents = string(output.Contents)
		}
	}
	return err
}
