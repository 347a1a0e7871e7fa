package pipeline

import (
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/project/packagejson"
	"github.com/esvue/esvue/plugin"
)

// A module in aheadNamespace is named "folder?package", and only imports that package from that folder. It has no effect,
// so esbuild parses what it leads to, and then drops it.
const aheadNamespace = "ahead"

// parseRuntimeAhead lets esbuild parse the files of Vue's runtime side by side. Each imports the next, so it would find
// them one after another, and that chain is half of a small app's build. Vue's entry cannot import the inner packages
// itself, as a package manager may show it another copy, or none.
func (p *Pipeline) parseRuntimeAhead(module *plugin.Module) error {
	if name := filepath.Base(module.Path); name != "vue.runtime.esm-bundler.js" && name != "vue.esm-bundler.js" {
		return nil
	}
	// A development server would take what is dropped for part of its bundle.
	if p.Config.Dev || !strings.Contains(module.Code, "@vue/runtime-dom") {
		return nil
	}
	if build := &p.Config.Esbuild; !build.Bundle || build.IgnoreAnnotations || len(build.External) > 0 {
		return nil
	}
	disk := p.Files().Disk
	find := func(name, dir string) string { return disk.RealPath(packagejson.Folder(disk, name, dir)) }
	importerDir, imports := find("@vue/runtime-dom", filepath.Dir(module.Path)), ""
	for _, name := range []string{"@vue/runtime-core", "@vue/reactivity"} {
		folder := find(name, importerDir)
		if !filepath.IsAbs(importerDir) || !filepath.IsAbs(folder) {
			break
		}
		// The last import is the first to be loaded, and the core takes longest.
		imports = "\nimport {} from " + js.Quote(aheadNamespace+":"+p.Config.Relative(importerDir)+"?"+name) + imports
		importerDir = folder
	}
	module.Code += imports
	return nil
}

// loadAhead loads a module of aheadNamespace.
func (p *Pipeline) loadAhead(path string) api.OnLoadResult {
	at := strings.LastIndexByte(path, '?')
	return api.OnLoadResult{Contents: new("import {} from " + js.Quote(path[at+1:])), ResolveDir: p.Config.Absolute(path[:max(at, 0)])}
}
