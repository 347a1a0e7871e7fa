package app

import (
	"context"
	"errors"
	"strings"

	"github.com/esvue/esvue/internal/build/page"
	"github.com/esvue/esvue/internal/build/placeholder"
	"github.com/esvue/esvue/internal/bundler/messages"
	"github.com/esvue/esvue/internal/pipeline"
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
	dev := pipeline.DevStages{Script: stages.Script}
	if stages.Style != nil {
		dev.Style = func(module *plugin.Module, id, css string) string {
			return stages.Style(module, Sheet{ID: id, CSS: css})
		}
	}
	p, err := open(context.Background(), options, &dev)
	if err != nil {
		return nil, err
	}
	if err := p.pages.Start(); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	// A development server starts once, so what a plugin reads then is as good as config.
	read, _ := p.Watched()
	p.configFiles, p.warnings = append(p.configFiles, read...), append(p.warnings, p.pages.TakeWarnings()...)
	return p, nil
}

// Page reads and transforms the page or script at a path from Root, which need not be among the Inputs. Call it before
// building its Entry, and again when the file changes. The error for a missing file wraps fs.ErrNotExist.
func (p *Project) Page(name string) (served *Page, err error) {
	defer messages.Recover(&err)
	read, err := p.pages.Read(name)
	if err != nil {
		return nil, err
	}
	served = &Page{Name: name, Entry: page.Namespace + ":" + name}
	if !page.IsHTML(name) {
		return served, nil
	}
	marker := "<!--" + placeholder.Digest(read.Head, read.Tail) + "-->"
	text, err := p.pages.TransformPage(false, read.File, read.Head+marker+read.Tail)
	if err != nil {
		return nil, err
	}
	served.Head, served.Tail, _ = strings.Cut(text, marker)
	return served, nil
}

// Asset returns an asset or a worker's bundle that a loaded module or page refers to, by its URL's unescaped path
// after Base. It knows no other files.
func (p *Project) Asset(path string) (contents []byte, ok bool) {
	found, ok := p.pages.Assets.Get(strings.TrimPrefix(path, "/"))
	if !ok {
		return nil, false
	}
	return []byte(found.Contents), true
}
