package output

import (
	"encoding/base32"
	"encoding/hex"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/esvue/esvue/internal/base/nocopy"
	"github.com/esvue/esvue/internal/build/asset"
	"github.com/esvue/esvue/internal/build/config"
	"github.com/esvue/esvue/internal/build/link"
	"github.com/esvue/esvue/internal/build/placeholder"
	"github.com/esvue/esvue/internal/node/viteconfig"
	"github.com/esvue/esvue/internal/project/paths"
)

// A bundle is the files of one output.
type bundle struct {
	*builder
	options *config.Output
	dir     string
	hooks   *viteconfig.Renderer // nil without a Vite config

	files        []*outputFile
	chunks       []*chunk          // the app's
	taken        map[string]bool   // paths, in lower case
	assets       map[string]string // by id, the path of each asset that is in use
	workerAssets map[string]string // the same, for those of its workers
	twins        map[string]string // by its digest and the path that it asks for, the path of each asset
}

// An outputFile is a File with what Rollup's bundle says of it.
type outputFile struct {
	File
	name      string // before the pattern was applied: "logo.png"
	source    string // the absolute path of its asset or page; may be ""
	isPage    bool
	chunk     *chunk
	sourceMap []byte // a chunk's
}

func (b *builder) newBundle(options *config.Output) *bundle {
	made := &bundle{builder: b, options: options, dir: options.Dir, taken: map[string]bool{}}
	made.assets, made.workerAssets, made.twins = map[string]string{}, map[string]string{}, map[string]string{}
	if b.Config.VitePlugins != nil {
		made.hooks = b.Config.VitePlugins.Renderer(b.Context(), options)
	}
	return made
}

func (b *bundle) make() {
	for _, in := range b.inputs {
		if in.page != nil {
			b.taken[strings.ToLower(in.page.Name)] = true
		}
	}
	if b.fail(b.hooks.Start()) {
		return
	}
	// Without splitting, each entry has a copy of all that it needs.
	layouts := 1
	if b.options.Inline {
		layouts = len(b.graph.Entries())
	}
	for entry := range layouts {
		r := b.newRendering(b.graph)
		if r.render(entry); b.err != nil {
			return
		}
		b.chunks, b.files = append(b.chunks, r.chunks...), append(b.files, r.files...)
	}
	b.addEsbuildFiles()
	for _, c := range b.chunks {
		if c.input != nil && c.input.page != nil {
			b.addPage(c)
		}
	}
	b.addManifest()
	b.addSSRManifest()
	b.addLicenses()
	if b.err == nil {
		b.files = b.generate(b.hooks, b.files)
	}
}

// addEsbuildFiles passes on what esbuild's own loaders made for the caller's plugins, but for CSS, which pages link.
func (b *bundle) addEsbuildFiles() {
	for _, file := range b.graph.Files {
		if !link.IsBundledCSS(file.Path) {
			b.add(paths.Relative(b.Config.Outdir, file.Path), file.Contents).name = filepath.Base(file.Path)
		}
	}
}

func (b *bundle) add(name string, contents []byte) *outputFile {
	file := &outputFile{File: File{Path: name, Contents: contents}, name: path.Base(name)}
	b.files = append(b.files, file)
	return file
}

// claim reserves a path. If it is taken, a number goes before its extension.
func (b *bundle) claim(wanted string) string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	name := wanted
	for number := 2; b.taken[strings.ToLower(name)]; number++ {
		name = asset.Stem(wanted) + strconv.Itoa(number) + path.Ext(wanted)
	}
	b.taken[strings.ToLower(name)] = true
	return name
}

// encodeHash writes a digest in the output's characters. By default they differ on file systems that ignore case too.
func (b *bundle) encodeHash(digest []byte) string {
	switch b.options.HashCharacters {
	case "hex":
		return hex.EncodeToString(digest)
	case "base36":
		return strings.ToLower(base32.StdEncoding.EncodeToString(digest))
	}
	return base32.StdEncoding.EncodeToString(digest)
}

// assetPath fills in the pattern for an asset, unless the config's functions have chosen another.
func (b *bundle) assetPath(name, digest string, chosen viteconfig.FileName) string {
	sum, _ := base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(digest) // as placeholder.Digest wrote it
	fields := asset.FieldsOf(name, b.encodeHash(sum))
	if chosen.Name != "" {
		fields.Name = asset.Stem(chosen.Name)
	}
	if chosen.Pattern != "" {
		return fields.Fill(chosen.Pattern)
	}
	return fields.Fill(b.options.AssetNames)
}

// claimAsset reserves the path for an asset, unless one with the same name and contents has it.
func (b *bundle) claimAsset(name, contents string, chosen viteconfig.FileName) (file string, isNew bool) {
	digest := placeholder.Digest(name, contents)
	wanted := b.assetPath(name, digest, chosen)
	if twin, ok := b.twins[digest+wanted]; ok {
		return twin, false
	}
	b.twins[digest+wanted] = b.claim(wanted)
	return b.twins[digest+wanted], true
}

// useAsset adds an asset to the output, once, and returns its path.
func (b *bundle) useAsset(id string, a *asset.Asset) string {
	if _, ok := b.assets[id]; !ok {
		switch {
		case a.Public:
			b.assets[id] = a.Name
		case a.Worker != nil:
			if _, ok := b.twins[id]; !ok { // the app and its workers may start the same one
				b.twins[id] = b.addWorker(a)
			}
			b.assets[id] = b.twins[id]
		default:
			b.assets[id], _ = b.addAsset(a)
		}
	}
	return b.assets[id]
}

// addAsset returns the asset's path, and those of the assets that it refers to.
func (b *bundle) addAsset(a *asset.Asset) (name string, used []string) {
	var chosen viteconfig.FileName
	if b.options.Asks.AssetNames {
		var original string
		if a.Source != "" {
			original = b.Config.Relative(a.Source)
		}
		var err error
		chosen, err = b.hooks.NameAsset(a.Name, original, nocopy.Bytes(a.Contents))
		b.fail(err)
	}
	contents := a.Contents
	if a.Compiled {
		// Relative URLs in it depend on its folder alone, which is known before its hash.
		contents, used = b.fillURLs(contents, b.assetPath(a.Name, placeholder.Digest(), chosen))
	}
	name, isNew := b.claimAsset(a.Name, contents+a.Hash, chosen)
	if !isNew || b.Config.NoAssetFiles {
		return name, used
	}
	file := b.add(name, []byte(contents))
	if file.name, file.source = a.Name, a.Source; a.Hash != "" {
		file.Contents, file.Source = nil, a.Source
	}
	return name, used
}
