package app

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/nocopy"
)

// An output is the one step after esbuild. It replaces placeholders, and gives files their names, hashes and maps.
type output struct {
	*Project
	result *Result

	metafile string // esbuild's, if it made one

	files  []outputFile
	taken  map[string]bool   // paths, in lower case
	assets map[string]string // by id, the path of each asset that is in use
	twins  map[string]string // by the hash of name and contents, the path of each asset
	err    error             // what hooks said
}

func newOutput(p *Project, result *Result) *output {
	return &output{Project: p, result: result, taken: map[string]bool{}, assets: map[string]string{}, twins: map[string]string{}}
}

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
		name, err := filepath.Rel(o.options.Outdir, file.Path)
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
	if o.hooks.pattern != nil {
		pattern, err := o.hooks.pattern(kind, name, source)
		if o.fail(err); pattern != "" {
			return pattern
		}
	}
	switch kind {
	case "entry":
		return o.options.EntryNames
	case "chunk":
		return o.options.ChunkNames
	}
	return o.options.AssetNames
}

// fillPattern makes a path for a file called name, such as "logo.png".
func fillPattern(pattern, name, hash string) string {
	extension := path.Ext(name)
	var filled strings.Builder
	for {
		before, rest, _ := strings.Cut(pattern, "[")
		field, after, ok := strings.Cut(rest, "]")
		if !ok {
			return path.Clean(filled.String() + pattern)
		}
		value := "[" + field + "]"
		switch kind, length, _ := strings.Cut(field, ":"); kind {
		case "name":
			value = safeName(stem(name))
		case "hash":
			count, _ := strconv.Atoi(length)
			value = hash[:min(max(cmp.Or(count, 8), 1), len(hash))]
		case "extname":
			value = extension
		case "ext":
			value = strings.TrimPrefix(extension, ".")
		case "format":
			value = "es"
		}
		filled.WriteString(before + value)
		pattern = after
	}
}

func stem(name string) string {
	return strings.TrimSuffix(name, path.Ext(name))
}

// safeName replaces what means something in a URL or on Windows. It drops a leading "_" or ".", which go:embed skips.
func safeName(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || strings.ContainsRune("-.@", r) {
			return r
		}
		return '_'
	}, name)
	return cmp.Or(strings.TrimLeft(name, "_."), "file")
}

// claim reserves a path. If it is taken, a number goes before its extension.
func (o *output) claim(wanted string) string {
	name := wanted
	for number := 2; o.taken[strings.ToLower(name)]; number++ {
		name = stem(wanted) + strconv.Itoa(number) + path.Ext(wanted)
	}
	o.taken[strings.ToLower(name)] = true
	return name
}

// useAsset adds an asset to the output, once, and returns its path.
func (o *output) useAsset(id string, a *asset) string {
	if name, ok := o.assets[id]; ok {
		return name
	}
	name := a.name
	if !a.public {
		name = o.addAsset(a)
	}
	o.assets[id] = name
	return name
}

func (o *output) addAsset(a *asset) string {
	pattern := o.patternFor("asset", a.name, a.source)
	if a.compiled && path.Ext(a.name) == ".js" {
		pattern = path.Join(o.options.AssetsDir, "[name]-[hash].js")
	}
	file := outputFile{name: a.name, source: a.source}
	edits := &edits{text: a.contents}
	// Relative URLs in it depend on its folder alone, which is known before its hash.
	host := fillPattern(pattern, a.name, "0")
	if a.compiled {
		edits = o.editAssets(a.contents, host, a)
	}
	contents := edits.apply()
	hash := digest(a.name, contents+a.hash)
	if twin, ok := o.twins[hash]; ok {
		return twin
	}
	file.Path = o.claim(fillPattern(pattern, a.name, hash))
	o.twins[hash] = file.Path
	if a.hash != "" {
		file.Source = a.source
		o.files = append(o.files, file)
		return file.Path
	}
	o.addCode(file, edits, a.sourceMap, relativeURL(file.Path, ""))
	return file.Path
}

// editAssets replaces the placeholders of assets and variables in the text of the file host. within is the asset whose
// text it is, if any.
func (o *output) editAssets(text, host string, within *asset) *edits {
	edits := &edits{text: text}
	var variables []string
	for spot := range placeholdersIn(text) {
		name := text[spot.start:spot.end]
		if spot.kind == markVariable && o.variables[name] != "" && !slices.Contains(variables, name) {
			variables = append(variables, name)
		}
		a, ok := o.store.assets.get(spot.id)
		if !ok || spot.kind != markURL && (spot.kind != markCall || !strings.HasPrefix(text[spot.end:], "()")) {
			continue
		}
		file := o.useAsset(spot.id, a)
		if !a.public && !slices.Contains(edits.assets, file) {
			edits.assets = append(edits.assets, file)
		}
		if spot.kind == markURL {
			edits.replace(spot.start, spot.end, o.href(file, host, a.public))
		} else {
			edits.replace(spot.start, spot.end+len("()"), o.hrefExpression(file, host, a.public, within != nil))
		}
	}
	if len(variables) > 0 {
		at := prologueEnd(text)
		edits.replace(at, at, o.declare(variables))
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

func (o *output) locate(file, host string, public bool) builtURL {
	var way builtURL
	if o.hooks.builtURL != nil {
		var err error
		way, err = o.hooks.builtURL(file, host, public)
		o.fail(err)
	}
	switch {
	case way.url != "" || way.runtime != "":
	case way.relative || o.options.Base == relativeBase || o.anywhere && !public:
		way.url, way.relative = relativeURL(host, file), true
	default:
		way.url = o.options.Base + escapePath(file)
	}
	return way
}

// href returns the URL by which the page or sheet host refers to a file.
func (o *output) href(file, host string, public bool) string {
	way := o.locate(file, host, public)
	if way.runtime != "" {
		o.fail(fmt.Errorf("renderBuiltUrl gives code for %s, which %s cannot run", file, host))
	}
	return way.url
}

// hrefExpression is href for a script.
func (o *output) hrefExpression(file, host string, public, inWorker bool) string {
	switch way := o.locate(file, host, public); {
	case way.runtime != "":
		return "(" + way.runtime + ")"
	case !way.relative:
		return js.Quote(way.url)
	case inWorker:
		return "new URL(" + js.Quote(way.url) + ",self.location.href).href"
	case o.esbuild.Format != api.FormatESModule:
		return js.Quote(o.options.Base + escapePath(file)) // a classic script does not know its own URL
	default:
		return "new URL(" + js.Quote(way.url) + ",import.meta.url).href"
	}
}

// addCode adds a file with its edits made, and its map. up leads from the file to where the map's sources start.
func (o *output) addCode(file outputFile, edits *edits, sourceMap []byte, up string) {
	code := edits.apply()
	if sourceMap != nil {
		sourceMap, err := edits.moveMap(sourceMap, code, strings.TrimPrefix(up, "./"))
		o.fail(err)
		mode := o.esbuild.Sourcemap
		if mode != api.SourceMapInline {
			o.files = append(o.files, outputFile{File: File{Path: file.Path + ".map", Contents: sourceMap}, name: file.name + ".map"})
		}
		switch isCSS := path.Ext(file.Path) == ".css"; mode {
		case api.SourceMapLinked:
			code += mapComment(escapePath(path.Base(file.Path))+".map", isCSS)
		case api.SourceMapInline, api.SourceMapInlineAndExternal:
			code += mapComment(dataURL("map.json", string(sourceMap)), isCSS)
		}
	}
	if file.Contents == nil || len(edits.list) > 0 || sourceMap != nil {
		file.Contents = []byte(code)
	}
	o.files = append(o.files, file)
}
