package output

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/build/asset"
	"github.com/esvue/esvue/internal/build/page"
	"github.com/esvue/esvue/internal/build/placeholder"
	"github.com/esvue/esvue/internal/build/urls"
)

// link turns esbuild's files into the output for pages.
func (o *output) link(pages []*page.Page, bundled api.BuildResult) error {
	byKey, others, graph, err := o.readChunks(bundled)
	if err != nil {
		return err
	}
	entries := make([]*chunk, len(pages))
	for i, input := range pages {
		entries[i] = byKey[entryKey(i)+".js"]
		if o.lazy.isImported(input.Name) {
			entries[i] = entries[i].behindFacade()
		}
		entries[i].page, entries[i].module = input, page.Namespace+":"+input.Name
	}
	chunks := reachable(entries, func(c *chunk) []*chunk { return slices.Concat(c.static, c.dynamic) })
	for _, c := range chunks {
		o.describe(c)
	}
	o.addSheets(chunks, graph)
	o.addOthers(entries, others)
	chunks = slices.DeleteFunc(chunks, func(c *chunk) bool { return c.page != nil && page.IsHTML(c.page.Name) && c.isEmpty() })
	o.addChunks(chunks)
	for _, entry := range entries {
		if err := o.addPage(entry); err != nil {
			return err
		}
	}
	return o.addManifest(chunks)
}

// addOthers passes on what the caller's esbuild plugins and loaders made. An entry's CSS among that is linked too.
func (o *output) addOthers(entries []*chunk, others map[string]bundledFile) {
	for i, entry := range entries {
		if file, ok := others[entryKey(i)+".css"]; ok {
			css := strings.ReplaceAll(file.code, chunkPath(), o.Config.Base)
			entry.sheets = append(entry.sheets, o.addAsset(&asset.Asset{Name: entry.name + ".css", Contents: css, Compiled: true}))
			delete(others, file.Path)
		}
	}
	for _, file := range others {
		o.files = append(o.files, file.outputFile)
	}
}

func (o *output) describe(c *chunk) {
	file, _, _ := strings.Cut(c.sourceName(), "?")
	c.isChunk, c.isEntry, c.isDynamicEntry = true, c.page != nil, c.page == nil && file != ""
	c.name = "shared"
	if file != "" {
		c.name, c.source = asset.Stem(path.Base(file)), o.Config.Absolute(file)
	}
	if c.isEntry {
		c.name = cmp.Or(o.Config.InputNames[c.page.Name], c.name)
		c.pattern = o.patternFor("entry", c.name, c.source)
	} else {
		c.pattern = o.patternFor("chunk", c.name, c.source)
	}
}

// addChunks names the chunks, and adds them with their placeholders replaced.
func (o *output) addChunks(chunks []*chunk) {
	// Until the hashes are known a chunk has a stand-in name in the right folder, which is all that relative URLs need.
	for _, c := range chunks {
		c.Path = asset.FillPattern(c.pattern, c.name+".js", "0")
	}
	for _, c := range chunks {
		c.edits = o.editAssets(c.code, c.Path, nil)
		c.assets = c.edits.assets
		for _, marker := range c.markers {
			c.edits.replace(marker.Start, marker.End, "")
		}
		c.hash = placeholder.Digest(o.editReferences(c).apply())
	}
	spreadHashes(chunks)
	for _, c := range chunks {
		c.Path = o.claim(asset.FillPattern(c.pattern, c.name+".js", c.hash))
	}
	for _, c := range chunks {
		c.imports, c.dynamicImports, c.css = pathsOf(c.static), pathsOf(c.dynamic), c.sheets
		o.addCode(c.outputFile, o.editReferences(c), c.sourceMap, urls.Relative(c.Path, ""))
	}
}

func pathsOf(chunks []*chunk) []string {
	var paths []string
	for _, c := range chunks {
		paths = append(paths, c.Path)
	}
	return paths
}

// editReferences returns a chunk's edits with those that name other chunks added.
func (o *output) editReferences(c *chunk) *edits {
	if len(c.references) == 0 {
		return c.edits
	}
	all := &edits{text: c.code, list: slices.Clone(c.edits.list)}
	preloads := false
	var loaded []*chunk
	for _, reference := range c.references {
		if reference.target == nil {
			all.replace(reference.start, reference.end, o.Config.Base)
			continue
		}
		all.replace(reference.start, reference.end, urls.Relative(c.Path, reference.target.Path))
		if reference.callEnd == 0 {
			continue
		}
		if loaded == nil {
			loaded = c.imported()
		}
		if urls := o.preloadsOf(reference.target, c, loaded); len(urls) > 0 {
			all.replace(reference.callStart, reference.callStart, preloadName+"(["+strings.Join(urls, ",")+"],()=>")
			all.replace(reference.callEnd, reference.callEnd, ")")
			preloads = true
		}
	}
	if preloads {
		all.replace(len(c.code), len(c.code), preloadFunction)
	}
	return all
}

// spreadHashes makes each chunk's hash cover all that it leads to, since it holds their names. Chunks that lead to
// each other are found with Tarjan's algorithm, and share that part.
func spreadHashes(chunks []*chunk) {
	index, done := map[*chunk]int{}, map[*chunk]bool{}
	var stack []*chunk
	var visit func(*chunk) int
	visit = func(c *chunk) int {
		depth := len(stack)
		index[c], stack = len(index)+1, append(stack, c)
		lowest := index[c]
		for _, next := range slices.Concat(c.static, c.dynamic) {
			if index[next] == 0 {
				lowest = min(lowest, visit(next))
			} else if !done[next] {
				lowest = min(lowest, index[next])
			}
		}
		if lowest < index[c] {
			return lowest
		}
		var hashes []string
		for _, member := range stack[depth:] {
			for _, other := range slices.Concat([]*chunk{member}, member.static, member.dynamic) {
				hashes = append(hashes, other.hash)
			}
		}
		shared := placeholder.Digest(hashes...)
		for _, member := range stack[depth:] {
			member.hash, done[member] = placeholder.Digest(member.hash, shared), true
		}
		stack = stack[:depth]
		return lowest
	}
	for _, c := range chunks {
		if index[c] == 0 {
			visit(c)
		}
	}
}

// addPage adds an entry's page, with the tags that load it.
func (o *output) addPage(entry *chunk) error {
	input := entry.page
	if !page.IsHTML(input.Name) {
		return nil
	}
	var tags []string
	tag := func(format, file string) {
		tags = append(tags, fmt.Sprintf(format, strings.ReplaceAll(o.href(file, input.Name, false), `"`, "&quot;")))
	}
	if !entry.isEmpty() {
		if input.Async {
			tag(`<script async type="module" crossorigin src="%s"></script>`, entry.Path)
		} else {
			tag(`<script type="module" crossorigin src="%s"></script>`, entry.Path)
		}
	}
	for _, c := range entry.imported()[1:] {
		if !o.Config.NoModulePreload {
			tag(`<link rel="modulepreload" crossorigin href="%s">`, c.Path)
		}
	}
	for _, sheet := range entry.sheets {
		tag(`<link rel="stylesheet" crossorigin href="%s">`, sheet)
	}
	edits := o.editAssets(input.WithTags(tags), input.Name, nil)
	text := edits.apply()
	entry.assets = append(entry.assets, edits.assets...)
	text, err := o.TransformPage(false, input.File, text)
	if err != nil {
		return err
	}
	o.files = append(o.files, outputFile{File: File{Path: input.Name, Contents: []byte(text)}, name: input.Name, source: input.File})
	return nil
}
