package output

import (
	"encoding/json"
	"path"
	"slices"
)

// A Manifest is Vite's list of what a build made of each source, by the source's path from Root. A chunk that has no
// source is listed under "_" and its file's name.
type Manifest map[string]ManifestEntry

// A ManifestEntry describes one file of the output. Imports and DynamicImports are keys of the Manifest; File, CSS and
// Assets are paths inside Outdir.
type ManifestEntry struct {
	File           string   `json:"file"`
	Name           string   `json:"name,omitempty"`
	Src            string   `json:"src,omitempty"`
	IsEntry        bool     `json:"isEntry,omitempty"`
	IsDynamicEntry bool     `json:"isDynamicEntry,omitempty"`
	Imports        []string `json:"imports,omitempty"`
	DynamicImports []string `json:"dynamicImports,omitempty"`
	CSS            []string `json:"css,omitempty"`
	Assets         []string `json:"assets,omitempty"`
}

func (o *output) addManifest(chunks []*chunk) error {
	if o.Config.Manifest == "" {
		return nil
	}
	manifest := Manifest{}
	for id, file := range o.assets {
		if a, _ := o.Assets.Get(id); !a.Public {
			manifest[o.Config.Relative(a.Source)] = ManifestEntry{File: file, Src: o.Config.Relative(a.Source)}
		}
	}
	keysOf := func(chunks []*chunk) (keys []string) {
		for _, c := range chunks {
			keys = append(keys, c.manifestKey())
		}
		return keys
	}
	for _, c := range chunks {
		entry := ManifestEntry{
			File: c.Path, Name: c.name, Src: c.sourceName(), IsEntry: c.isEntry, IsDynamicEntry: c.isDynamicEntry,
			Imports: keysOf(c.static), DynamicImports: keysOf(c.dynamic), CSS: c.sheets, Assets: slices.Compact(slices.Sorted(slices.Values(c.assets))),
		}
		if c.isEntry && c.isEmpty() && len(c.sheets) == 1 {
			entry.File, entry.CSS = c.sheets[0], nil // the input is a style sheet
		}
		manifest[c.manifestKey()] = entry
	}
	contents, err := json.MarshalIndent(manifest, "", "  ")
	o.files = append(o.files, outputFile{File: File{Path: o.Config.Manifest, Contents: contents}, name: path.Base(o.Config.Manifest)})
	return err
}

func (c *chunk) manifestKey() string {
	if name := c.sourceName(); name != "" {
		return name
	}
	return "_" + path.Base(c.Path)
}
