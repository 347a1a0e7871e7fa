package output

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/build/asset"
	"github.com/esvue/esvue/internal/build/config"
	"github.com/esvue/esvue/internal/build/placeholder"
	"github.com/esvue/esvue/internal/build/urls"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/media"
	"github.com/esvue/esvue/internal/nocopy"
)

// A bundledFile is a file as esbuild made it.
type bundledFile struct {
	outputFile
	code      string // a view of Contents, for use before anyone else gets those
	sourceMap []byte
}

// filesOf pairs esbuild's files with their maps.
func (o *output) filesOf(bundled api.BuildResult) []bundledFile {
	contents := map[string][]byte{}
	for _, file := range bundled.OutputFiles {
		contents[file.Path] = file.Contents
	}
	var files []bundledFile
	for _, file := range bundled.OutputFiles {
		if mapped, ok := strings.CutSuffix(file.Path, ".map"); ok && contents[mapped] != nil {
			continue
		}
		name, err := filepath.Rel(o.Config.Outdir, file.Path)
		o.fail(err)
		own := outputFile{File: File{Path: filepath.ToSlash(name)}, name: filepath.Base(name), bundledAs: filepath.Base(name)}
		own.Contents = file.Contents
		files = append(files, bundledFile{own, nocopy.String(file.Contents), contents[file.Path+".map"]})
	}
	return files
}

func (o *output) fail(err error) {
	o.err = errors.Join(o.err, err)
}

// patternFor returns the pattern for an "entry", a "chunk" or an "asset".
func (o *output) patternFor(kind, name, source string) string {
	if o.Config.FilePattern != nil {
		pattern, err := o.Config.FilePattern(kind, name, source)
		if o.fail(err); pattern != "" {
			return pattern
		}
	}
	switch kind {
	case "entry":
		return o.Config.EntryNames
	case "chunk":
		return o.Config.ChunkNames
	}
	return o.Config.AssetNames
}

// claim reserves a path. If it is taken, a number goes before its extension.
func (o *output) claim(wanted string) string {
	name := wanted
	for number := 2; o.taken[strings.ToLower(name)]; number++ {
		name = asset.Stem(wanted) + strconv.Itoa(number) + path.Ext(wanted)
	}
	o.taken[strings.ToLower(name)] = true
	return name
}

// useAsset adds an asset to the output, once, and returns its path.
func (o *output) useAsset(id string, a *asset.Asset) string {
	if name, ok := o.assets[id]; ok {
		return name
	}
	name := a.Name
	if !a.Public {
		name = o.addAsset(a)
	}
	o.assets[id] = name
	return name
}

func (o *output) addAsset(a *asset.Asset) string {
	pattern := o.patternFor("asset", a.Name, a.Source)
	if a.Compiled && path.Ext(a.Name) == ".js" {
		pattern = path.Join(o.Config.AssetsDir, "[name]-[hash].js")
	}
	file := outputFile{name: a.Name, source: a.Source}
	edits := &edits{text: a.Contents}
	// Relative URLs in it depend on its folder alone, which is known before its hash.
	host := asset.FillPattern(pattern, a.Name, "0")
	if a.Compiled {
		edits = o.editAssets(a.Contents, host, a)
	}
	contents := edits.apply()
	hash := placeholder.Digest(a.Name, contents+a.Hash)
	if twin, ok := o.twins[hash]; ok {
		return twin
	}
	file.Path = o.claim(asset.FillPattern(pattern, a.Name, hash))
	o.twins[hash] = file.Path
	if a.Hash != "" {
		file.Source = a.Source
		o.files = append(o.files, file)
		return file.Path
	}
	o.addCode(file, edits, a.SourceMap, urls.Relative(file.Path, ""))
	return file.Path
}

// editAssets replaces the placeholders of assets and variables in the text of the file host. within is the asset whose
// text it is, if any.
func (o *output) editAssets(text, host string, within *asset.Asset) *edits {
	edits := &edits{text: text}
	var variables []string
	for spot := range placeholder.In(text) {
		name := text[spot.Start:spot.End]
		if spot.Kind == placeholder.Variable && o.Config.Variables[name] != "" && !slices.Contains(variables, name) {
			variables = append(variables, name)
		}
		a, ok := o.Assets.Get(spot.ID)
		if !ok || spot.Kind != placeholder.URL && (spot.Kind != placeholder.Call || !strings.HasPrefix(text[spot.End:], "()")) {
			continue
		}
		file := o.useAsset(spot.ID, a)
		if !a.Public && !slices.Contains(edits.assets, file) {
			edits.assets = append(edits.assets, file)
		}
		if spot.Kind == placeholder.URL {
			edits.replace(spot.Start, spot.End, o.href(file, host, a.Public))
		} else {
			edits.replace(spot.Start, spot.End+len("()"), o.hrefExpression(file, host, a.Public, within != nil))
		}
	}
	if len(variables) > 0 {
		at := prologueEnd(text)
		edits.replace(at, at, o.Config.Declare(variables))
	}
	return edits
}

// prologueEnd is where a script's statements begin, after what must come first.
func prologueEnd(code string) int {
	rest := code
	if strings.HasPrefix(rest, "#!") {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	return len(code) - len(strings.TrimPrefix(rest, `"use strict";`))
}

func (o *output) locate(file, host string, public bool) config.BuiltURL {
	var way config.BuiltURL
	if o.Config.BuiltURL != nil {
		var err error
		way, err = o.Config.BuiltURL(file, host, public)
		o.fail(err)
	}
	switch {
	case way.URL != "" || way.Runtime != "":
	case way.Relative || o.Config.Base == urls.RelativeBase || o.Config.Anywhere && !public:
		way.URL, way.Relative = urls.Relative(host, file), true
	default:
		way.URL = o.Config.Base + urls.Escape(file)
	}
	return way
}

// href returns the URL by which the page or sheet host refers to a file.
func (o *output) href(file, host string, public bool) string {
	way := o.locate(file, host, public)
	if way.Runtime != "" {
		o.fail(fmt.Errorf("renderBuiltUrl gives code for %s, which %s cannot run", file, host))
	}
	return way.URL
}

// hrefExpression is href for a script.
func (o *output) hrefExpression(file, host string, public, inWorker bool) string {
	switch way := o.locate(file, host, public); {
	case way.Runtime != "":
		return "(" + way.Runtime + ")"
	case !way.Relative:
		return js.Quote(way.URL)
	case inWorker:
		return "new URL(" + js.Quote(way.URL) + ",self.location.href).href"
	case o.Config.Esbuild.Format != api.FormatESModule:
		return js.Quote(o.Config.Base + urls.Escape(file)) // a classic script does not know its own URL
	default:
		return "new URL(" + js.Quote(way.URL) + ",import.meta.url).href"
	}
}

// addCode adds a file with its edits made, and its map. up leads from the file to where the map's sources start.
func (o *output) addCode(file outputFile, edits *edits, sourceMap []byte, up string) {
	code := edits.apply()
	if sourceMap != nil {
		sourceMap, err := edits.moveMap(sourceMap, code, strings.TrimPrefix(up, "./"))
		o.fail(err)
		mode := o.Config.Esbuild.Sourcemap
		if mode != api.SourceMapInline {
			o.files = append(o.files, outputFile{File: File{Path: file.Path + ".map", Contents: sourceMap}, name: file.name + ".map"})
		}
		switch isCSS := path.Ext(file.Path) == ".css"; mode {
		case api.SourceMapLinked:
			code += mapComment(urls.Escape(path.Base(file.Path))+".map", isCSS)
		case api.SourceMapInline, api.SourceMapInlineAndExternal:
			code += mapComment(media.DataURL("map.json", string(sourceMap)), isCSS)
		}
	}
	if file.Contents == nil || len(edits.list) > 0 || sourceMap != nil {
		file.Contents = []byte(code)
	}
	o.files = append(o.files, file)
}

// An outputFile is a File with what Rollup's bundle says of it.
type outputFile struct {
	File
	name   string // before the pattern was applied: "index", "logo.png"
	source string // the absolute path of its asset, or of a chunk's entry module; may be ""

	bundledAs string // the base name that esbuild gave it, if it made it

	isChunk, isEntry, isDynamicEntry bool
	imports, dynamicImports, css     []string // a chunk's, as paths inside Outdir
}
