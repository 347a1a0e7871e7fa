package app

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/metafile"
	"github.com/esvue/esvue/plugin"
)

// loadWorker makes the module for "?worker" or "?sharedworker": a constructor or, with "url", the bundle's URL.
func (l *loader) loadWorker(module *plugin.Module, q query) error {
	class, options := "Worker", "{ name: options?.name }"
	if q.has("sharedworker") {
		class = "SharedWorker"
	}
	if l.options.ModuleWorkers {
		options = `{ type: "module", name: options?.name }`
	}
	var url string
	if q.has("inline") && !q.has("url") {
		bundle, err := l.bundleWorker(module, module.Path)
		if err != nil {
			return err
		}
		url = l.inlineWorkerURL(bundle, class)
	} else {
		var err error
		if url, err = l.workerURL(module, module.Path); err != nil {
			return err
		}
	}
	if q.has("url") {
		return l.exportDefault(module, url)
	}
	return l.exportDefault(module, fmt.Sprintf("function (options) { return new %s(%s, %s) }", class, url, options))
}

// inlineWorkerURL returns an expression for a URL that carries a bundle in itself.
func (l *loader) inlineWorkerURL(bundle *asset, class string) string {
	// The bundle has no place of its own for a URL to start from, so its assets' URLs are worked out by the page.
	code, variables := bundle.contents, []string(nil)
	var parts []string
	done := 0
	for spot := range placeholdersIn(code) {
		switch name := code[spot.start:spot.end]; {
		case spot.kind == markVariable && l.variables[name] != "" && !slices.Contains(variables, name):
			variables = append(variables, name)
		case spot.kind == markCall && strings.HasPrefix(code[spot.end:], "()"):
			parts = append(parts, js.Quote(code[done:spot.start]), "JSON.stringify(new URL("+name+"(), location.href).href)")
			done = spot.end + len("()")
		}
	}
	text := strings.Join(slices.Concat([]string{js.Quote(l.declare(variables))}, parts, []string{js.Quote(code[done:])}), " + ")
	if class == "SharedWorker" { // pages share a worker by its URL, and each blob has another
		return `"data:text/javascript;charset=utf-8," + encodeURIComponent(` + text + ")"
	}
	return "URL.createObjectURL(new Blob([" + text + `], { type: "text/javascript;charset=utf-8" }))`
}

// workerURL returns an expression for the URL of a worker's bundle.
func (l *loader) workerURL(importer *plugin.Module, file string) (string, error) {
	if len(l.workers) > 0 && l.workers[len(l.workers)-1] == file {
		return "self.location.href", nil
	}
	bundle, err := l.bundleWorker(importer, file)
	if err != nil {
		return "", err
	}
	return l.expressionOf(l.addAsset(bundle)), nil
}

// bundleWorker builds a script, with all that it imports, into one file. The importer depends on all of it.
func (l *loader) bundleWorker(importer *plugin.Module, file string) (*asset, error) {
	workers := append(slices.Clip(l.workers), file)
	if slices.Contains(l.workers, file) {
		for i, worker := range workers {
			workers[i] = l.relative(worker)
		}
		return nil, fmt.Errorf("workers start each other in a circle, so none can be named by its contents: %s", strings.Join(workers, " > "))
	}
	build := l.newLoader(workers).buildOptions()
	build.EntryPoints, build.Outdir, build.Outfile = []string{file}, "", filepath.Join(l.options.Outdir, "worker.js")
	build.Splitting, build.EntryNames, build.Metafile, build.Packages = false, "", true, api.PackagesBundle
	if !l.options.ModuleWorkers {
		build.Format, build.Define["import.meta.url"] = api.FormatIIFE, "self.location.href"
	}
	build.Define["import.meta.hot"] = "undefined"
	if l.dev != nil {
		build.Sourcemap = api.SourceMapInline
	} else if build.Sourcemap != api.SourceMapNone {
		build.Sourcemap = api.SourceMapExternal
	}
	result := api.Build(build)
	importer.Warnings = append(importer.Warnings, result.Warnings...)
	importer.WatchFiles = append(importer.WatchFiles, file)
	if len(result.Errors) > 0 {
		return nil, errorOf(result.Errors)
	}
	graph, err := metafile.Parse(result.Metafile)
	if err != nil {
		return nil, err
	}
	for input := range graph.Inputs {
		importer.WatchFiles = append(importer.WatchFiles, l.absolute(input))
	}

	bundle := &asset{name: stem(filepath.Base(file)) + ".js", source: file, compiled: true}
	for _, output := range result.OutputFiles {
		switch output.Path {
		case build.Outfile:
			bundle.contents = string(output.Contents)
		case build.Outfile + ".map":
			bundle.sourceMap = output.Contents
		}
	}
	return bundle, nil
}
