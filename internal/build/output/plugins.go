package output

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/build/page"
	"github.com/esvue/esvue/internal/metafile"
	"github.com/esvue/esvue/internal/pipeline"
	"github.com/esvue/esvue/internal/viteconfig"
)

func (o *output) generate(files []outputFile, metafileText string) ([]outputFile, error) {
	edits, err := o.Config.VitePlugins.Generate(o.Context(), func() viteconfig.Output { return o.describeOutput(files, metafileText) })
	places := make(map[string]int, len(files))
	for i, file := range files {
		places[file.Path] = i
	}
	for _, file := range edits.Written {
		if i, ok := places[file.Path]; ok {
			files[i].Contents, files[i].Source = file.Contents, ""
		} else {
			files = append(files, outputFile{File: File{Path: file.Path, Contents: file.Contents}})
		}
	}
	return slices.DeleteFunc(files, func(file outputFile) bool { return edits.Removed[file.Path] }), err
}

// describeOutput shows the output to plugins.
func (o *output) describeOutput(files []outputFile, metafileText string) viteconfig.Output {
	output := viteconfig.Output{Modules: map[string]viteconfig.Module{}}
	sizes := map[string]map[string]int{}     // by esbuild's name for a file, then by id
	graph, _ := metafile.Parse(metafileText) // a build of entries may have none
	for name, input := range graph.Inputs {
		var module viteconfig.Module
		for _, imported := range input.Imports {
			if imported.IsLazy() {
				module.DynamicImports = append(module.DynamicImports, o.idInMetafile(imported.Path))
			} else if !imported.External {
				module.Imports = append(module.Imports, o.idInMetafile(imported.Path))
			}
		}
		if id := o.idInMetafile(name); !strings.HasPrefix(name, lazyNamespace+":") {
			output.Modules[id] = module
		}
	}
	for name, bundled := range graph.Outputs {
		parts := map[string]int{}
		for name, part := range bundled.Inputs {
			parts[o.idInMetafile(name)] += part.BytesInOutput
		}
		sizes[path.Base(name)] = parts
	}
	for _, file := range files {
		output.Files = append(output.Files, viteconfig.File{
			Path: file.Path, Contents: file.Contents, Name: file.name, Source: file.source, Streamed: file.Source != "",
			IsPage:  !file.isChunk && slices.Contains(o.Config.Inputs, file.Path),
			IsChunk: file.isChunk, IsEntry: file.isEntry, IsDynamicEntry: file.isDynamicEntry,
			Imports: file.imports, DynamicImports: file.dynamicImports, CSS: file.css, Modules: sizes[file.bundledAs],
		})
	}
	return output
}

// idInMetafile returns the id of a module that esbuild names by its namespace, or by its path from Root.
func (o *output) idInMetafile(name string) string {
	if id, ok := strings.CutPrefix(name, pipeline.VirtualNamespace+":"); ok {
		return id
	}
	for _, namespace := range []string{lazyNamespace, page.Namespace} {
		name = strings.TrimPrefix(name, namespace+":")
	}
	return filepath.ToSlash(o.Config.Absolute(name))
}
