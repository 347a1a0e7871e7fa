package output

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/build/placeholder"
	"github.com/esvue/esvue/internal/bundler/messages"
	"github.com/esvue/esvue/internal/text/sourcemap"
)

// makeCode gives the chunks their CSS files and their code. As in Vite, renderChunk hooks see code that is not minified
// yet, and the early ones may add CSS. A chunk that they change is minified by esbuild; the others are printed again.
func (r *rendering) makeCode() {
	early, late := r.hooks.RendersChunks(false), r.hooks.RendersChunks(true)
	if early || late {
		r.markPreloads()
		r.print(false)
	}
	if early {
		r.runRenderChunk(false)
	}
	r.addSheets()
	if late {
		r.runRenderChunk(true)
	}
	if r.err != nil {
		return
	}
	r.findPreloads()
	r.print(true)
	for _, c := range r.written() {
		if c.isEdited {
			r.fillPreloads(c)
		}
		if c.isEdited || r.Config.Esbuild.LineLimit > 0 {
			r.minify(c)
		}
		c.surround(c.addons.PostBanner, c.addons.PostFooter)
		r.fillViteAssets(c)
	}
}

func (r *rendering) runRenderChunk(late bool) {
	chunks := slices.DeleteFunc(slices.Clone(r.chunks), func(c *chunk) bool { return r.err != nil || c.input != nil && c.input.isAsset() })
	described := r.describeAll(chunks)
	for i, c := range chunks {
		described[i].Code = &c.code
	}
	results, err := r.hooks.RenderChunks(described, late, r.Config.Esbuild.Sourcemap != api.SourceMapNone)
	if r.fail(err) {
		return
	}
	for i, c := range chunks {
		if len(results[i].Sheets) > 0 {
			c.addedCSS = &results[i]
		}
		if results[i].Code != nil && c.IsFile() {
			c.code, c.isEdited, c.NoCode = *results[i].Code, true, false
			for _, encoded := range results[i].Maps {
				r.fail(c.traceThrough([]byte(encoded)))
			}
		}
	}
}

// traceThrough makes the chunk's map that of code which was made from it, with a map of its own.
func (c *chunk) traceThrough(encoded []byte) error {
	if c.sourceMap == nil {
		return nil
	}
	later, err := sourcemap.Decode(encoded)
	if err != nil {
		return fmt.Errorf("a plugin's map of the chunk %q cannot be read: %w", c.Name, err)
	}
	if len(later.Sources) > 0 {
		c.sourceMap = later.Through(0, c.sourceMap)
	}
	return nil
}

func (r *rendering) minify(c *chunk) {
	build := &r.Config.Esbuild
	options := api.TransformOptions{
		Sourcefile: c.Name + ".js", Charset: api.CharsetUTF8, LineLimit: build.LineLimit, MinifySyntax: build.MinifySyntax,
		Target: build.Target, Engines: build.Engines, Supported: map[string]bool{"dynamic-import": true, "import-meta": true},
		LegalComments: api.LegalCommentsInline,
	}
	for feature, isSupported := range build.Supported {
		options.Supported[feature] = isSupported
	}
	if options.MinifyWhitespace, options.MinifyIdentifiers = r.minifies(); !options.MinifyWhitespace && !options.MinifyIdentifiers && build.LineLimit == 0 {
		return
	}
	if r.options.Format == "es" {
		options.Format = api.FormatESModule // or the names at the top level would stay
	}
	if c.sourceMap != nil {
		options.Sourcemap = api.SourceMapExternal
	}
	result := api.Transform(c.code, options)
	if !r.fail(messages.Error(result.Errors)) {
		c.code = string(result.Code)
		r.fail(c.traceThrough(result.Map))
	}
}

// surround adds lines above the code, but below a hashbang, and after it.
func (c *chunk) surround(above, below string) {
	if below != "" {
		c.code += below + "\n"
	}
	if above == "" {
		return
	}
	hashbang := ""
	if strings.HasPrefix(c.code, "#!") {
		hashbang = c.code[:strings.IndexByte(c.code, '\n')+1]
	}
	c.code = hashbang + above + "\n" + c.code[len(hashbang):]
	if c.sourceMap != nil {
		for i := range c.sourceMap.Segments {
			c.sourceMap.Segments[i].GeneratedLine += int32(strings.Count(above, "\n")) + 1
		}
	}
}

func preloadMark(place int) string {
	return placeholder.New(placeholder.Preload, fmt.Sprintf("%0*d", placeholder.IDLength, place))
}

// markPreloads stands in for what dynamic imports preload, which depends on the CSS that hooks may yet add.
func (r *rendering) markPreloads() {
	for _, c := range r.chunks {
		for place, target := range c.DynamicImports {
			c.setPreloads(target, preloadMark(place))
		}
	}
}

func (r *rendering) fillPreloads(c *chunk) {
	var pairs []string
	for place, target := range c.DynamicImports {
		list := c.Preloads[target]
		if list == "" {
			list = "[]"
		}
		pairs = append(pairs, preloadMark(place), list)
	}
	c.code = strings.NewReplacer(pairs...).Replace(c.code)
}
