package app

import (
	"path/filepath"
	"strings"

	"github.com/esvue/esvue/internal/packagejson"
	"github.com/esvue/esvue/plugin"
)

// hastenRuntime lets esbuild parse the files of Vue's runtime side by side. Each imports the next, so it would find them
// one after another, and that chain is half of a small app's build. Vue's entry has loaded them all by its end, so
// naming them again there changes neither what is bundled nor its order.
func (l *loader) hastenRuntime(module *plugin.Module) {
	if name := filepath.Base(module.Path); name != "vue.runtime.esm-bundler.js" && name != "vue.esm-bundler.js" {
		return
	}
	if !strings.Contains(module.Code, "@vue/runtime-dom") || len(l.esbuild.External) > 0 {
		return
	}
	disk := l.disk.Load()
	find := func(name, dir string) string { return disk.RealPath(packagejson.Folder(&disk.FS, name, dir)) }
	entryDir := filepath.Dir(module.Path)
	importerDir := find("@vue/runtime-dom", entryDir)
	for _, name := range []string{"@vue/runtime-core", "@vue/reactivity"} {
		// A package manager may show the entry another copy, or none.
		folder := find(name, importerDir)
		if !filepath.IsAbs(folder) || folder != find(name, entryDir) {
			return
		}
		module.Code += "\nimport {} from \"" + name + "\""
		importerDir = folder
	}
}
