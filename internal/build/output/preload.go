package output

import (
	"maps"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/build/link"
	"github.com/esvue/esvue/internal/js"
)

// preloadSource links each URL once, and runs load when the sheets among them have arrived. A failure is announced by
// Vite's event, and a sheet that failed is tried again the next time.
const preloadSource = `(load, urls = []) => Promise.all(urls.map((url) => {
  let page = document, href = new URL(url, import.meta.url).href, isCSS = /\.css($|[?#])/.test(href),
    rel = isCSS ? "stylesheet" : "modulepreload", link = [...page.querySelectorAll("link")].find((other) => other.href == href && other.rel == rel),
    meta = page.querySelector("meta[property=csp-nonce]");
  return link || (link = Object.assign(page.createElement("link"), isCSS ? { rel } : { rel, as: "script" }, { crossOrigin: "", href }),
    meta && link.setAttribute("nonce", meta.nonce),
    isCSS && (link.ready = new Promise((resolve, reject) => {
      link.onload = resolve, link.onerror = () => reject(Error("Unable to preload CSS for " + href), link.remove());
    })),
    page.head.append(link)), link.ready;
})).then(load).catch((payload) => {
  if (!globalThis.dispatchEvent || dispatchEvent(Object.assign(new Event("vite:preloadError", { cancelable: !0 }), { payload }))) throw payload;
})`

// preloads reports whether dynamic imports fetch their chunks' imports and CSS along with them.
func (b *builder) preloads() bool {
	c := b.Config
	isSplitForBrowsers := func(made *bundle) bool { return made.options.Format == "es" && !made.options.Inline }
	return c.Library == nil && !c.SSR && !c.BuildsEntries() && !slices.ContainsFunc(b.bundles, func(made *bundle) bool { return !isSplitForBrowsers(made) })
}

func (c *chunk) setPreloads(target *link.Chunk, list string) {
	if c.Preloads == nil {
		c.Preloads = map[*link.Chunk]string{}
	}
	c.Preloads[target] = list
}

// needs lists what loads with a chunk, leaving out what is in skip, to which it adds. Imports come before their importers.
func (c *chunk) needs(skip map[*link.Chunk]bool) (scripts, sheets []string) {
	var visit func(*link.Chunk)
	visit = func(linked *link.Chunk) {
		if skip[linked] {
			return
		}
		skip[linked] = true
		current := c.rendering.chunkOf[linked]
		for _, other := range linked.Imports[:linked.OwnStylesAt] {
			visit(other)
		}
		for _, sheet := range current.css {
			if !slices.Contains(sheets, sheet) {
				sheets = append(sheets, sheet)
			}
		}
		for _, other := range linked.Imports[linked.OwnStylesAt:] {
			visit(other)
		}
		if current.isWritten() && (current == c || !current.NoCode) {
			scripts = append(scripts, current.FileName)
		}
	}
	visit(c.Chunk)
	return scripts, sheets
}

// choosePreloads returns those of a chunk's scripts that the file host should preload.
func (b *bundle) choosePreloads(file string, scripts []string, host string) []string {
	if b.Config.NoModulePreload {
		return nil
	}
	if b.Config.Preloads == nil {
		return scripts
	}
	chosen, err := b.Config.Preloads(file, scripts, host)
	b.fail(err)
	return chosen
}

// findPreloads lists, for each dynamic import, the URLs that its importer has not loaded.
func (r *rendering) findPreloads() {
	helper := r.layout.PreloadChunk()
	if helper == nil {
		return
	}
	for _, c := range r.chunks {
		if len(c.DynamicImports) == 0 {
			continue
		}
		loaded := map[*link.Chunk]bool{}
		c.needs(loaded)
		for _, target := range c.DynamicImports {
			scripts, sheets := r.chunkOf[target].needs(maps.Clone(loaded))
			if len(scripts) == 1 && len(sheets) == 0 {
				scripts = nil // import() fetches it just as soon
			}
			slices.Reverse(scripts)
			var list []string
			for _, file := range append(r.choosePreloads(target.FileName, scripts, c.FileName), sheets...) {
				list = append(list, r.preloadURL(file, c, helper))
			}
			if c.setPreloads(target, ""); list != nil {
				c.setPreloads(target, "["+strings.Join(list, ",")+"]")
			}
		}
	}
}

// pathEscaper escapes only what the URL parser would misread, so that the URL is the one that import() makes.
var pathEscaper = strings.NewReplacer("%", "%25", "#", "%23", "?", "%3F")

// preloadURL returns an expression for a URL, which the helper resolves against its own.
func (r *rendering) preloadURL(file string, host *chunk, helper *link.Chunk) string {
	if r.Config.BuiltURL != nil {
		way, err := r.Config.BuiltURL(file, host.FileName, false)
		switch r.fail(err); {
		case way.Runtime != "":
			return "(" + way.Runtime + ")"
		case way.URL != "":
			return js.Quote(way.URL)
		}
	}
	return js.Quote(pathEscaper.Replace(link.RelativePath(helper.FileName, file)))
}
