package app

import (
	"strings"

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

// OpenDev is Open for a development server: Vue's development build, components with hot-update records, assets served
// from memory, and a relative Base taken as "/".
func OpenDev(options Options, stages DevStages) (*Project, error) {
	return open(options, &stages)
}

// Page reads and transforms the page or script at a path from Root, which need not be among the Inputs. Call it before
// building its Entry, and again when the file changes. The error for a missing file wraps fs.ErrNotExist.
func (p *Project) Page(name string) (served *Page, err error) {
	defer recoverAs(&err)
	read, err := p.loader.readPage(name)
	if err != nil {
		return nil, err
	}
	served = &Page{Name: name, Entry: pageNamespace + ":" + name, Head: read.head, Tail: read.tail}
	if p.hooks.html != nil && isHTML(name) {
		marker := "<!--" + digest(read.head, read.tail) + "-->"
		text, err := p.hooks.html(phasePost, read.file, read.head+marker+read.tail)
		if err != nil {
			return nil, err
		}
		served.Head, served.Tail, _ = strings.Cut(text, marker)
	}
	return served, nil
}

// Asset returns an asset or a worker's bundle that a loaded module or page refers to, by its URL's unescaped path
// after Base. It knows no other files.
func (p *Project) Asset(path string) (contents []byte, ok bool) {
	found, ok := p.store.assets.get(strings.TrimPrefix(path, "/"))
	if !ok {
		return nil, false
	}
	return []byte(found.contents), true
}
