package output

import (
	"bytes"
	"encoding/json"
	"path"
	"slices"

	"github.com/esvue/esvue/internal/build/asset"
	"github.com/esvue/esvue/internal/build/link"
	"github.com/esvue/esvue/internal/bundler/merge"
)

// A Manifest is Vite's list of what a build made of each source, by the source's path from Root. A chunk that has no
// source is listed under "_" and its file's name.
type Manifest map[string]ManifestEntry

// A ManifestEntry describes one file of the output. Imports and DynamicImports are keys of the Manifest; File, CSS and
// Assets are paths inside Outdir.
type ManifestEntry struct {
	File           string   `json:"file"`
	Name           string   `json:"name,omitempty"`
	Names          []string `json:"names,omitempty"`
	Src            string   `json:"src,omitempty"`
	IsEntry        bool     `json:"isEntry,omitempty"`
	IsDynamicEntry bool     `json:"isDynamicEntry,omitempty"`
	Imports        []string `json:"imports,omitempty"`
	DynamicImports []string `json:"dynamicImports,omitempty"`
	CSS            []string `json:"css,omitempty"`
	Assets         []string `json:"assets,omitempty"`
}

// addManifest adds the bundle to the build's manifest, and writes that as it now is.
func (b *bundle) addManifest() {
	if b.Config.Manifest == "" {
		return
	}
	for id, file := range merge.Maps(b.workerAssets, b.assets) {
		if a, _ := b.Assets.Get(id); !a.Public {
			b.manifest[b.Config.Relative(a.Source)] = ManifestEntry{File: file, Src: b.Config.Relative(a.Source)}
		}
	}
	for _, c := range b.chunks {
		key := c.manifestKey()
		entry := ManifestEntry{
			File: c.FileName, Name: c.Name, IsEntry: c.Entry != nil, IsDynamicEntry: c.IsDynamicEntry,
			Imports: c.manifestKeys(c.Imports), DynamicImports: c.manifestKeys(c.DynamicImports), CSS: c.ownCSS(), Assets: c.ownAssets(),
		}
		if c.Facade != nil {
			entry.Src = key
		}
		switch {
		case c.isWritten():
			b.manifest[key] = entry
		case c.input != nil && c.input.isStyle() && len(c.css) > 0:
			b.manifest[key] = ManifestEntry{File: c.css[0], Name: c.Name, Names: []string{asset.Stem(c.Name) + ".css"}, Src: key, IsEntry: true, Assets: entry.Assets}
		case c.Facade == nil && len(c.css) > 0:
			key = "_" + path.Base(c.css[0])
			b.manifest[key] = ManifestEntry{File: c.css[0], Src: key}
		}
	}
	b.addJSON(b.Config.Manifest, b.manifest)
}

func (b *bundle) addJSON(name string, value any) {
	var contents bytes.Buffer
	encoder := json.NewEncoder(&contents)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	b.fail(encoder.Encode(value))
	b.add(name, bytes.TrimSpace(contents.Bytes()))
}

func (c *chunk) manifestKey() string {
	if c.Facade != nil {
		return c.rendering.nameOf(c.Facade)
	}
	return "_" + path.Base(c.FileName)
}

func (c *chunk) manifestKeys(chunks []*link.Chunk) (keys []string) {
	for _, other := range c.filesAmong(chunks) {
		keys = append(keys, other.manifestKey())
	}
	return keys
}

func (c *chunk) filesAmong(chunks []*link.Chunk) (files []*chunk) {
	for _, linked := range chunks {
		if other := c.rendering.chunkOf[linked]; other.isWritten() {
			files = append(files, other)
		}
	}
	return files
}

// withStyleChunks lists the chunk, and its imports that hold nothing but styles, which count as part of it.
func (c *chunk) withStyleChunks() []*chunk {
	var all []*chunk
	for _, linked := range slices.Insert(slices.Clone(c.Imports), c.OwnStylesAt, c.Chunk) {
		if other := c.rendering.chunkOf[linked]; other == c || !other.isWritten() {
			all = append(all, other)
		}
	}
	return all
}

func (c *chunk) ownCSS() (files []string) {
	for _, part := range c.withStyleChunks() {
		files = append(files, part.css...)
	}
	return slices.Compact(files)
}

func (c *chunk) ownAssets() (files []string) {
	for _, part := range c.withStyleChunks() {
		files = append(files, part.assets...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// addSSRManifest lists, for each module, the URLs that a page which renders it should load beside its entry. For each
// dynamic import's chunk it lists the CSS.
func (b *bundle) addSSRManifest() {
	if b.Config.SSRManifest == "" {
		return
	}
	manifest := map[string][]string{}
	add := func(key string, files []string) {
		if manifest[key] == nil {
			manifest[key] = []string{}
		}
		for _, file := range files {
			if url := b.Config.Base + file; !slices.Contains(manifest[key], url) {
				manifest[key] = append(manifest[key], url)
			}
		}
	}
	for _, c := range b.chunks {
		files := c.ownAssets()
		if c.Entry == nil {
			files = append(c.ownCSS(), files...)
		}
		if c.Entry == nil && c.isWritten() {
			files = slices.Insert(files, 0, c.FileName)
		}
		for _, m := range c.Modules {
			add(b.nameOf(m), files)
		}
		for _, target := range c.filesAmong(c.DynamicImports) {
			_, sheets := target.needs(map[*link.Chunk]bool{c.Chunk: true})
			add(path.Base(target.FileName), sheets)
		}
	}
	b.addJSON(b.Config.SSRManifest, manifest)
}
