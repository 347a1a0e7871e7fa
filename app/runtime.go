package app

import (
	"path/filepath"
	"runtime"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/packagejson"
	"github.com/esvue/esvue/plugin"
)

// A module in aheadNamespace is named "folder?package", and only imports that package from that folder. It has no effect,
// so esbuild parses what it leads to, and then drops it.
const aheadNamespace = "ahead"

// hastenRuntime lets esbuild parse the files of Vue's runtime side by side. Each imports the next, so it would find them
// one after another, and that chain is half of a small app's build.
func (l *loader) hastenRuntime(module *plugin.Module) {
	switch filepath.Base(module.Path) {
	case "vue.runtime.esm-bundler.js", "vue.esm-bundler.js":
		l.importAhead(module)
	case "runtime-dom.esm-bundler.js", "reactivity.esm-bundler.js":
		runtime.Gosched() // these get their turn when the core's long parse is preempted: let that go on
	}
}

// importAhead names the inner packages in Vue's entry. It cannot import them itself, as a package manager may show it
// another copy, or none.
func (l *loader) importAhead(module *plugin.Module) {
	// A development server would take what is dropped for part of its bundle.
	if l.dev != nil || !strings.Contains(module.Code, "@vue/runtime-dom") {
		return
	}
	if build := &l.esbuild; !build.Bundle || build.IgnoreAnnotations || len(build.External) > 0 {
		return
	}
	disk := l.disk.Load()
	find := func(name, dir string) string { return disk.RealPath(packagejson.Folder(&disk.FS, name, dir)) }
	importerDir, imports := find("@vue/runtime-dom", filepath.Dir(module.Path)), ""
	for _, name := range []string{"@vue/runtime-core", "@vue/reactivity"} {
		folder := find(name, importerDir)
		if !filepath.IsAbs(importerDir) || !filepath.IsAbs(folder) {
			break
		}
		// The last import is the first to be loaded, and the core takes longest.
		imports = "\nimport {} from " + js.Quote(aheadNamespace+":"+l.relative(importerDir)+"?"+name) + imports
		importerDir = folder
	}
	module.Code += imports
}

// loadAhead fills in a module of aheadNamespace, and returns the folder that it imports from.
func (l *loader) loadAhead(module *plugin.Module) (dir string) {
	at := strings.LastIndexByte(module.Path, '?')
	module.Code, module.Loader = "import {} from "+js.Quote(module.Path[at+1:]), api.LoaderJS
	return l.absolute(module.Path[:max(at, 0)])
}
