package output

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/esvue/esvue/internal/build/asset"
	"github.com/esvue/esvue/internal/build/config"
	"github.com/esvue/esvue/internal/build/link"
	"github.com/esvue/esvue/internal/build/placeholder"
	"github.com/esvue/esvue/internal/build/urls"
	"github.com/esvue/esvue/internal/bundler/merge"
	"github.com/esvue/esvue/internal/js"
)

// locate says how the output file host refers to a file of the output, or of the public folder.
func (b *bundle) locate(file, host string, public bool) config.BuiltURL {
	c := b.Config
	var way config.BuiltURL
	if c.BuiltURL != nil {
		var err error
		way, err = c.BuiltURL(file, host, public)
		b.fail(err)
	}
	switch isRelative := way.Relative || c.Base == urls.RelativeBase || c.Anywhere && !public; {
	case way.URL != "" || way.Runtime != "":
		way.Relative = false
	case isRelative && !c.SSR:
		way.URL, way.Relative = urls.Relative(host, file), true
	default:
		way.URL, way.Relative = c.Base+urls.Escape(file), false
	}
	return way
}

// href returns the URL by which the page or sheet host refers to a file.
func (b *bundle) href(file, host string, public bool) string {
	way := b.locate(file, host, public)
	if way.Runtime != "" {
		b.fail(fmt.Errorf("renderBuiltUrl gives code for %s, which %s cannot run", file, host))
	}
	return way.URL
}

// fillURLs replaces the placeholders in the text of the page or sheet host. It also returns the assets that they name.
func (b *bundle) fillURLs(text, host string) (filled string, used []string) {
	var edited strings.Builder
	done := 0
	for spot := range placeholder.In(text) {
		a, ok := b.Assets.Get(spot.ID)
		if !ok || spot.Kind != placeholder.URL {
			continue
		}
		file := b.useAsset(spot.ID, a)
		if !a.Public {
			used = append(used, file)
		}
		edited.WriteString(text[done:spot.Start])
		edited.WriteString(b.href(file, host, a.Public))
		done = spot.End
	}
	filled = edited.String() + text[done:]
	return b.replaceViteAssets(filled, func(file string) string { return b.href(file, host, false) }), used
}

// viteAsset is how Vite's own plugins write the URL of an emitted file inside a string. Other plugins do so too.
var viteAsset = regexp.MustCompile(`__VITE_ASSET__(\d+)__`)

func (b *bundle) replaceViteAssets(text string, urlOf func(file string) string) string {
	if b.hooks == nil || !strings.Contains(text, "__VITE_ASSET__") {
		return text
	}
	return viteAsset.ReplaceAllStringFunc(text, func(match string) string {
		reference, _ := strconv.Atoi(viteAsset.FindStringSubmatch(match)[1])
		file, err := b.hooks.NameEmitted(reference)
		b.fail(err)
		return urlOf(file)
	})
}

func (r *rendering) fillViteAssets(c *chunk) {
	c.code = r.replaceViteAssets(c.code, func(file string) string {
		if way := r.locate(file, c.FileName, false); way.URL != "" && !way.Relative {
			return way.URL
		}
		return `"+` + r.urlExpression(file, c, false) + `+"`
	})
}

// urlExpression is href for a chunk.
func (r *rendering) urlExpression(file string, c *chunk, public bool) string {
	way, own := r.locate(file, c.FileName, public), "import.meta.url"
	switch {
	case way.Runtime != "":
		return "(" + way.Runtime + ")"
	case !way.Relative:
		return js.Quote(way.URL)
	case r.options.Format == "es":
	case r.options.Worker:
		own = "self.location.href"
	case r.Config.BuildsEntries():
		return js.Quote(r.Config.Base + urls.Escape(file)) // a classic script may not know its own URL
	default:
		own = "(" + link.ImportMeta(link.Format(r.options.Format)) + ").url"
	}
	return "new URL(" + js.Quote(way.URL) + "," + own + ").href"
}

// fillPlaceholders gives each chunk the expressions for its assets, and declares the definitions that it uses.
func (r *rendering) fillPlaceholders() {
	for _, c := range r.chunks {
		c.Fills = map[string]string{}
		var variables []string
		for _, name := range c.Placeholders {
			if r.Config.Variables[name] != "" {
				variables = append(variables, name)
			} else if !r.isInline {
				c.Fills[name] = r.expressionFor(name, c)
			}
		}
		c.Intro = r.Config.Declare(variables)
	}
}

// expressionFor returns what a call of a placeholder becomes in a chunk.
func (r *rendering) expressionFor(name string, c *chunk) string {
	for spot := range placeholder.In(name) {
		a, isAsset := r.Assets.Get(spot.ID)
		switch {
		case spot.Kind == placeholder.Emitted && r.hooks != nil:
			reference, _ := strconv.Atoi(spot.ID)
			file, err := r.hooks.NameEmitted(reference)
			r.fail(err)
			return r.urlExpression(file, c, false)
		case isAsset && a.Inline:
			return r.inlineWorker(a, c)
		case isAsset:
			file := r.useAsset(spot.ID, a)
			if !a.Public && !slices.Contains(c.assets, file) {
				c.assets = append(c.assets, file)
			}
			return r.urlExpression(file, c, a.Public)
		}
	}
	return name + "()" // the user's own
}

// addWorker adds a worker's chunks, and returns the path of its entry.
func (b *bundle) addWorker(a *asset.Asset) string {
	r := b.renderWorker(a)
	for _, file := range r.files {
		// To the app's plugins these are assets.
		file.chunk, file.name = nil, a.Name
	}
	if b.err != nil {
		return ""
	}
	if !b.Config.NoAssetFiles {
		b.files = append(b.files, r.files...)
	}
	return r.chunks[0].FileName
}

func (b *bundle) renderWorker(a *asset.Asset) *rendering {
	// Its assets are named by its own options, in the same folder.
	own := b.newBundle(b.Config.WorkerOutput)
	own.taken, own.twins, own.dir = b.taken, b.twins, b.dir
	defer func() {
		b.files = append(b.files, own.files...)
		maps.Copy(b.workerAssets, merge.Maps(own.workerAssets, own.assets))
	}()
	r := own.newRendering(a.Worker)
	r.isInline = a.Inline
	if !b.fail(r.hooks.Start()) {
		r.render(0)
	}
	if b.err == nil {
		r.files = b.generate(r.hooks, r.files)
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	// A worker that started this one is the latest again.
	b.renderings[r.options.Index] = slices.DeleteFunc(b.renderings[r.options.Index], func(other *rendering) bool { return other == r })
	return r
}

// inlineWorker returns an expression for a worker's code. That has no place of its own for a URL to start from, so
// the URLs of its assets are worked out by the chunk that holds it.
func (r *rendering) inlineWorker(a *asset.Asset, host *chunk) string {
	worker := r.renderWorker(a)
	if r.err != nil {
		return `""`
	}
	code := worker.chunks[0].code
	if len(worker.files) > 0 {
		code = string(worker.files[0].Contents)
	}
	var parts []string
	done := 0
	for spot := range placeholder.In(code) {
		if spot.Kind == placeholder.Variable || !strings.HasPrefix(code[spot.End:], "()") {
			continue
		}
		value := r.expressionFor(code[spot.Start:spot.End], host)
		if inner, ok := r.Assets.Get(spot.ID); !r.isInline && (!ok || !inner.Inline) {
			value = "new URL(" + value + ",self.location.href).href"
		}
		parts = append(parts, js.Quote(code[done:spot.Start]), "JSON.stringify("+value+")")
		done = spot.End + len("()")
	}
	return "(" + strings.Join(append(parts, js.Quote(code[done:])), "+") + ")"
}
