package app

import (
	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin"
)

// DevStages end each module's way through the loader in a development server. They are called from many goroutines.
type DevStages struct {
	// Script is the last stage of every module that esbuild gets as JS, JSX, TS or TSX, outside node_modules and
	// workers, and of every component. It sees assets, "?raw" imports and style modules too, as the scripts that they
	// became, and JSON files with LoaderJSON. The module's WatchFiles and WatchDirs are complete by then.
	Script plugin.Step

	// Style returns the statements that add a sheet to the page, in node_modules too. The exports of a CSS module
	// follow them, and then Script runs.
	Style func(module *plugin.Module, sheet Sheet) string
}

// A Sheet is a style file or a <style> block as a browser needs it: compiled, with its @import rules inlined and its
// URLs pointing where Asset and the public folder serve them.
type Sheet struct {
	ID  string // the path from Root, with forward slashes, and for a block its query
	CSS string
}

// A Page is one of a project's Inputs, ready to serve.
type Page struct {
	Name  string // the path from Root, with forward slashes: "index.html", or "src/main.ts" for a script
	Entry string // for BuildOptions.EntryPoints: a module that imports the page's sheets and scripts, in order

	// Head + tags + Tail is the page, where tags load the bundle of Entry. Both are "" for a script.
	Head, Tail string
}

// OpenDev is Open for a development server: Vue's development build, components with hot-update records, assets under
// their own names, and a relative Base taken as "/".
func OpenDev(options Options, stages DevStages) (*Project, error) {
	return &Project{options: options, dev: &stages}, nil
}

// BuildOptions returns esbuild's options for the project, with its loader among the plugins, and without entry points.
// Any number of builds may use them, also at once. For OpenDev they ask for unminified ES modules with splitting and
// linked source maps, and write nothing. To redirect imports, put a plugin of your own first.
func (p *Project) BuildOptions() api.BuildOptions { return api.BuildOptions{} }

// Page reads and transforms the page or script at a path from Root, which need not be among the Inputs. Call it before
// building its Entry, and again when the file changes. The error for a missing file wraps fs.ErrNotExist.
func (p *Project) Page(name string) (*Page, error) { return nil, nil }

// Asset returns an asset or a worker's bundle that a loaded module or page refers to, by its URL's unescaped path
// after Base. It knows no other files.
func (p *Project) Asset(path string) (contents []byte, ok bool) { return nil, false }

// PublicFile returns the absolute path of the public folder's file for a URL's unescaped path after Base.
func (p *Project) PublicFile(path string) (file string, ok bool) { return "", false }
