package output

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/build/asset"
	"github.com/esvue/esvue/internal/build/link"
	"github.com/esvue/esvue/internal/node/viteconfig"
	"github.com/esvue/esvue/internal/pipeline"
	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/internal/text/sourcemap"
)

// A rendering turns one graph into chunks, for a bundle.
type rendering struct {
	*bundle
	graph *link.Graph

	layout    *link.Layout
	hashes    *link.Hashes
	chunks    []*chunk
	chunkOf   map[*link.Chunk]*chunk
	externals map[*link.Module]viteconfig.External
	isInline  bool // it is a worker whose code goes into a string
	files     []*outputFile
}

// A chunk is one of the linker's, with what the output knows of it.
type chunk struct {
	*link.Chunk
	rendering  *rendering
	input      *input // nil unless it is one's entry
	isImported bool

	preliminary string // its path, with stand-ins for hashes. FileName is the same until those are known
	addons      viteconfig.Addons
	css, assets []string          // the paths of its own
	sheets      []*pipeline.Sheet // what its CSS file was made from
	addedCSS    *viteconfig.RenderedChunk

	code      string
	sourceMap *sourcemap.Map
	isEdited  bool              // by a plugin
	codeByID  map[string]string // of each module; see moduleCode
	rendered  *link.Rendered
}

// isWritten reports whether the chunk becomes a file. A page, a style sheet or an asset that runs nothing needs none.
func (c *chunk) isWritten() bool {
	if in := c.input; in != nil && (in.isAsset() || c.NoCode && (in.page != nil || in.isStyle())) {
		return c.IsDynamicEntry || c.isImported && !c.NoCode
	}
	return c.IsFile()
}

func (b *bundle) newRendering(graph *link.Graph) *rendering {
	r := &rendering{bundle: b, graph: graph, hashes: graph.NewHashes(), chunkOf: map[*link.Chunk]*chunk{}}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.renderings[r.options.Index] = append(b.renderings[r.options.Index], r)
	return r
}

// render makes the files. entry is the one to render if there is no splitting.
func (r *rendering) render(entry int) {
	steps := []func(){
		func() { r.split(entry) }, r.nameChunks, r.describeExternals, r.fillPlaceholders, r.addAddons, r.makeCode, r.hash, r.addFiles,
	}
	for _, step := range steps {
		if step(); r.err != nil {
			return
		}
	}
}

// minifies reports whether blanks are dropped, and whether names are shortened. A library's ES modules keep their
// blanks, and with those the comments that let its users shake it.
func (r *rendering) minifies() (whitespace, names bool) {
	whitespace, names = r.Config.Esbuild.MinifyWhitespace, r.Config.Esbuild.MinifyIdentifiers
	if r.options.Minify != nil {
		return *r.options.Minify, *r.options.Minify
	}
	return whitespace && (r.Config.Library == nil || r.options.Format != "es" || r.options.Worker), names
}

func (r *rendering) split(entry int) {
	_, shortens := r.minifies()
	options := link.SplitOptions{
		Inline: r.options.Inline || r.isInline, InlineEntry: entry, PreserveModules: r.options.PreserveModules,
		ShortExports: *cmp.Or(r.options.ShortExports, &shortens), Groups: r.groups(),
	}
	r.layout = r.graph.Split(options)
	for _, linked := range r.layout.Chunks {
		c := &chunk{Chunk: linked, rendering: r}
		if strings.HasPrefix(c.Name, link.PlaceholderPrefix) { // it is named after a style sheet
			file, _, _ := strings.Cut(r.idOf(c.Modules[len(c.Modules)-1]), "?")
			c.Name = asset.Stem(path.Base(file))
		}
		if linked.Entry != nil && !r.options.Worker {
			c.input = r.inputs[linked.Entry.Number-1]
		}
		r.chunks, r.chunkOf[linked] = append(r.chunks, c), c
	}
	for _, c := range r.chunks {
		for _, imported := range c.Imports {
			r.chunkOf[imported].isImported = true
		}
	}
}

func (r *rendering) groups() []link.Group {
	manual := r.Config.ManualChunks
	if r.options.Worker {
		manual = nil
	}
	if len(r.options.Groups) == 0 && manual == nil {
		return nil
	}
	modules := slices.DeleteFunc(r.modulesOf(r.graph), func(m *link.Module) bool { return m.External || !m.Included() })
	ids := r.idsOf(modules)
	groupOf := func(name func(place int) string) link.Group {
		group := link.Group{Names: map[*link.Module]string{}}
		for i, m := range modules {
			group.Names[m] = name(i)
		}
		return group
	}
	if manual != nil {
		return []link.Group{groupOf(func(place int) string { return manual(ids[place]) })}
	}
	names, err := r.hooks.NameGroups(ids)
	if r.fail(err) {
		return nil
	}
	var groups []link.Group
	for i, given := range r.options.Groups {
		group := groupOf(func(place int) string { return names[i][place] })
		group.Priority, group.LeaveDependencies, group.MinShareCount = int(given.Priority), given.LeaveDependencies, int(given.MinShareCount)
		group.MinModuleSize, group.MaxModuleSize = int(given.MinModuleSize), int(given.MaxModuleSize)
		group.MinSize, group.MaxSize = int(given.MinSize), int(given.MaxSize)
		group.OnlyInitial, group.ByRoots = given.OnlyInitial, given.EntriesAware
		groups = append(groups, group)
	}
	return groups
}

// nameChunks gives each chunk its path, with stand-ins for the hashes.
func (r *rendering) nameChunks() {
	if r.options.PreserveModules {
		r.namePreserved()
	}
	chosen := make([]viteconfig.FileName, len(r.chunks))
	if r.options.Asks.ChunkNames {
		var err error
		if chosen, err = r.hooks.NameChunks(r.describeAll(r.chunks)); r.fail(err) {
			return
		}
	}
	for i, c := range r.chunks {
		c.FileName = r.pathOf(c, chosen[i])
		if !filepath.IsLocal(c.FileName) {
			r.fail(fmt.Errorf("the chunk %q would be written outside the output folder, to %s", c.Name, c.FileName))
		}
		if c.isWritten() && !r.hashes.HasStandIn(c.FileName) && !r.isInline {
			c.FileName = r.claim(c.FileName)
		}
		c.preliminary = c.FileName
	}
}

func (r *rendering) namePreserved() {
	var files []string
	for _, c := range r.chunks {
		if c.Facade.Namespace == "file" && c.IsFile() {
			files = append(files, c.Facade.Path)
		}
	}
	base := commonFolder(files)
	for _, c := range r.chunks {
		if c.Entry == nil || c.Entry.Name == "" {
			c.Name = r.preservedName(c.Facade, base)
		}
	}
}

func (r *rendering) pathOf(c *chunk, chosen viteconfig.FileName) string {
	fields := asset.Fields{Name: cmp.Or(chosen.Name, asset.SafePath(c.Name)), Extension: ".js", Format: r.options.Format, Hash: r.standIn}
	pattern, isFixed := r.options.ChunkNames, r.options.Fixed.Chunks
	isEmitted := c.input != nil && c.input.emitted != nil
	if c.Entry != nil && !isEmitted || r.options.PreserveModules {
		pattern, isFixed = r.options.EntryNames, r.options.Fixed.Entries
	}
	if r.options.PreserveModules || c.Entry != nil && r.Config.BuildsEntries() && !r.options.Worker {
		fields.Name = cmp.Or(chosen.Name, c.Name) // users import these by the names of their sources
	}
	if c.input != nil {
		fields.Dir = c.input.dir
	}
	switch {
	case isEmitted && c.input.emitted.FileName != "":
		return c.input.emitted.FileName
	case chosen.Pattern != "" && !isFixed:
		pattern = chosen.Pattern
	}
	return fields.Fill(pattern)
}

func (r *rendering) standIn(length int) string {
	standIn := r.hashes.StandIn(length)
	if standIn == "" {
		r.fail(fmt.Errorf("[hash:%d] is too short for the names of this build's chunks: use [hash] or a greater length", length))
	}
	return standIn
}

// describeExternals finds the specifier and the global variable for each external.
func (r *rendering) describeExternals() {
	var modules []*link.Module
	r.externals = map[*link.Module]viteconfig.External{}
	for _, c := range r.chunks {
		for _, m := range c.Externals {
			if _, ok := r.externals[m]; !ok {
				r.externals[m], modules = viteconfig.External{}, append(modules, m)
			}
		}
	}
	described := make([]viteconfig.External, len(modules))
	if r.options.Asks.Externals {
		var err error
		if described, err = r.hooks.DescribeExternals(r.idsOf(modules)); r.fail(err) {
			return
		}
	}
	for i, m := range modules {
		described[i].Global = cmp.Or(r.Config.Globals[m.Path], described[i].Global)
		r.externals[m] = described[i]
		if format := r.options.Format; described[i].Global == "" && (format == "iife" || format == "umd") && !r.Config.BuildsEntries() {
			r.warn(api.Message{Text: fmt.Sprintf("output.globals has no name for %q, so the format %q guesses one", m.Path, format)})
		}
	}
}

// externalPath keeps the paths of this machine out of the output, which stands where the entries' folder did.
func (r *rendering) externalPath(c *link.Chunk, m *link.Module) string {
	if chosen := r.externals[m].Path; chosen != "" {
		return chosen
	}
	for _, file := range r.graph.Files {
		if name := paths.Relative(r.Config.Outdir, file.Path); name == path.Clean(m.Path) {
			return link.RelativePath(c.FileName, name)
		}
	}
	if file := filepath.FromSlash(m.Path); paths.Within(r.Config.Root, file) {
		var entries []string
		for _, entry := range r.graph.Entries() {
			entries = append(entries, r.Config.Absolute(entry.Path))
		}
		relative := paths.Relative(filepath.Join(commonFolder(entries), path.Dir(c.FileName)), file)
		if strings.HasPrefix(relative, "../") {
			return relative
		}
		return "./" + relative
	}
	return m.Path
}

func (r *rendering) addAddons() {
	addons := make([]viteconfig.Addons, len(r.chunks))
	if r.options.Asks.Addons {
		var err error
		if addons, err = r.hooks.Addons(r.describeAll(r.chunks)); r.fail(err) {
			return
		}
	}
	for i, c := range r.chunks {
		c.addons = addons[i]
		c.Banner, c.Footer = lines(r.Config.Esbuild.Banner["js"], c.addons.Banner), lines(c.addons.Footer, r.Config.Esbuild.Footer["js"])
		c.Intro, c.Outro = lines(c.addons.Intro, c.Intro), c.addons.Outro
	}
}

// lines joins the texts that are not empty.
func lines(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n")
}

// print renders the chunks that no plugin has changed.
func (r *rendering) print(minify bool) {
	o := r.options
	options := link.RenderOptions{
		Format: link.Format(o.Format), ExternalPath: r.externalPath, NoLegalComments: r.movesLegalComments(),
		Script: link.ScriptOptions{
			Name: o.Name, Extend: o.Extend, Exports: o.Exports, ESModule: o.ESModule, NoStrict: o.NoStrict, AMDID: o.AMDID,
			Globals: map[*link.Module]string{},
		},
	}
	for m, external := range r.externals {
		options.Script.Globals[m] = external.Global
	}
	if minify {
		options.MinifyWhitespace, options.MinifyNames = r.minifies()
	}
	all, err := r.layout.Render(options)
	if r.fail(err) {
		return
	}
	for _, c := range r.chunks {
		if rendered := all[c.Chunk]; rendered != nil && !c.isEdited {
			c.code, c.sourceMap = rendered.Code, rendered.Map
			// Plugins are shown the modules as they first saw them.
			c.rendered = cmp.Or(c.rendered, rendered)
		}
	}
}

// written lists the chunks that become files.
func (r *rendering) written() []*chunk {
	return slices.DeleteFunc(slices.Clone(r.chunks), func(c *chunk) bool { return !c.isWritten() })
}

// hash gives the chunks their last names.
func (r *rendering) hash() {
	chunks := r.written()
	salts := make([]string, len(chunks))
	if r.hooks.Has("augmentChunkHash") {
		var err error
		if salts, err = r.hooks.Salts(r.describeAll(chunks)); r.fail(err) {
			return
		}
	}
	files := make([]*link.HashedFile, len(chunks))
	for i, c := range chunks {
		// Whoever has the script cached must not miss a change to its CSS.
		files[i] = &link.HashedFile{Name: c.FileName, Code: c.code, Salt: salts[i] + strings.Join(c.css, "")}
	}
	r.hashes.Settle(files, r.encodeHash)
	for _, c := range chunks {
		c.code, c.FileName = r.hashes.Replace(c.code), r.hashes.Replace(c.FileName)
	}
}

func (r *rendering) addFiles() {
	for _, c := range r.written() {
		// The same worker can be reached in several ways.
		if r.hashes.HasStandIn(c.preliminary) && r.taken[strings.ToLower(c.FileName)] && r.options.Worker {
			continue
		}
		r.taken[strings.ToLower(c.FileName)] = true
		file := &outputFile{File: File{Path: c.FileName}, name: c.Name, chunk: c}
		r.files = append(r.files, file)
		r.files = append(r.files, r.finishFile(file, c.code+r.legalNote(c), c.sourceMap)...)
	}
}
