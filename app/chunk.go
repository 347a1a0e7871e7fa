package app

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
)

// A chunk is a script of the output.
type chunk struct {
	bundledFile
	module string // for an entry or a lazy chunk: the name of its module in the metafile
	page   *page  // for an entry

	references []chunkReference
	static     []*chunk
	dynamic    []*chunk
	markers    []spot   // its imports of sheets, as whole statements
	sheets     []string // the CSS files to load before it, in order
	assets     []string

	pattern string
	edits   *edits
	hash    string
}

// A chunkReference is another chunk's name at code[start:end]. An import() of it is code[callStart:callEnd].
type chunkReference struct {
	target             *chunk
	start, end         int
	callStart, callEnd int
}

func entryKey(index int) string { return "entry" + strconv.Itoa(index) }

// chunkPath is esbuild's public path, by which references to chunks are found.
func chunkPath() string { return placeholder(markChunk, strings.Repeat("0", idLength)) + "/" }

// link turns esbuild's files into the output for pages.
func (o *output) link(pages []*page, bundled api.BuildResult) error {
	byKey, others := map[string]*chunk{}, map[string]bundledFile{}
	for _, file := range o.filesOf(bundled) {
		if path.Ext(file.Path) == ".js" && !strings.Contains(file.Path, "/") {
			byKey[file.Path] = &chunk{bundledFile: file}
		} else {
			others[file.Path] = file
		}
	}
	for _, c := range byKey {
		o.scanChunk(c, byKey)
	}
	// One chunk tells the order of its sheets itself, which saves decoding the metafile.
	var graph *metafile
	if len(byKey) > 1 {
		var err error
		if graph, err = decodeMetafile(bundled.Metafile); err != nil {
			return err
		}
		for key, output := range graph.Outputs {
			if c := byKey[path.Base(key)]; c != nil {
				c.module = output.EntryPoint
			}
		}
	}

	entries := make([]*chunk, len(pages))
	for i, page := range pages {
		entries[i] = byKey[entryKey(i)+".js"]
		if o.loader.soleEntry != "" && len(entries[i].static) == 1 {
			entries[i] = entries[i].static[0] // the entry only imports the chunk that it shares with the lazy ones
		}
		entries[i].page, entries[i].module = page, pageNamespace+":"+page.name
	}
	chunks := reachable(entries, func(c *chunk) []*chunk { return slices.Concat(c.static, c.dynamic) })
	for _, c := range chunks {
		o.describe(c)
	}
	o.addSheets(chunks, graph)
	o.addOthers(entries, others)
	chunks = slices.DeleteFunc(chunks, func(c *chunk) bool { return c.page != nil && isHTML(c.page.name) && c.isEmpty() })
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
			css := strings.ReplaceAll(file.code, chunkPath(), o.options.Base)
			entry.sheets = append(entry.sheets, o.addAsset(&asset{name: entry.name + ".css", contents: css}))
			delete(others, file.Path)
		}
	}
	for _, file := range others {
		file.Contents = []byte(file.code)
		o.files = append(o.files, file.outputFile)
	}
}

// scanChunk finds a chunk's imports of other chunks and of sheets.
func (o *output) scanChunk(c *chunk, byKey map[string]*chunk) {
	code, seen := c.code, map[*chunk]bool{}
	for spot := range placeholdersIn(code) {
		if spot.kind != markSheet && spot.kind != markChunk || spot.start == 0 {
			continue
		}
		quote := code[spot.start-1]
		length := strings.IndexByte(code[spot.end:], quote)
		if length < 0 {
			continue
		}
		before, end := strings.TrimRight(code[:spot.start-1], " \n"), spot.end+length
		if spot.kind == markSheet {
			if _, ok := o.store.sheets.get(spot.id); ok && strings.HasSuffix(before, "import") {
				spot.start, spot.end = len(before)-len("import"), len(code)-len(strings.TrimPrefix(code[end+1:], ";"))
				c.markers = append(c.markers, spot)
			}
			continue
		}
		reference := chunkReference{target: byKey[strings.TrimPrefix(code[spot.end:end], "/")], start: spot.start, end: end}
		switch {
		case reference.target == nil:
			reference.end = spot.end + len("/")
		case strings.HasSuffix(before, "import") || strings.HasSuffix(before, "from"):
			if !slices.Contains(c.static, reference.target) {
				c.static = append(c.static, reference.target)
			}
		default:
			reference.callStart = strings.LastIndex(before, "import(")
			reference.callEnd = end + strings.IndexByte(code[end:], ')') + 1
			if !seen[reference.target] {
				seen[reference.target] = true
				c.dynamic = append(c.dynamic, reference.target)
			}
		}
		c.references = append(c.references, reference)
	}
}

// isEmpty reports whether a chunk holds nothing but sheets.
func (c *chunk) isEmpty() bool {
	done := 0
	for _, marker := range c.markers {
		if strings.TrimSpace(c.code[done:marker.start]) != "" {
			return false
		}
		done = marker.end
	}
	return strings.TrimSpace(c.code[done:]) == ""
}

// reachable lists roots and all that they lead to, each before what it leads to.
func reachable(roots []*chunk, next func(*chunk) []*chunk) []*chunk {
	all, seen := slices.Clone(roots), map[*chunk]bool{}
	for _, root := range roots {
		seen[root] = true
	}
	for i := 0; i < len(all); i++ {
		for _, c := range next(all[i]) {
			if !seen[c] {
				seen[c] = true
				all = append(all, c)
			}
		}
	}
	return all
}

// imported lists the chunks that load with c, c first.
func (c *chunk) imported() []*chunk {
	return reachable([]*chunk{c}, func(c *chunk) []*chunk { return c.static })
}

// sourceName is the path from Root of the module that a chunk is named after, or "".
func (c *chunk) sourceName() string {
	if c.page != nil {
		return c.page.name
	}
	return strings.TrimPrefix(c.module, lazyNamespace+":")
}

func (o *output) describe(c *chunk) {
	file, _, _ := strings.Cut(c.sourceName(), "?")
	c.isChunk, c.isEntry, c.isDynamicEntry = true, c.page != nil, c.page == nil && file != ""
	c.name = "shared"
	if file != "" {
		c.name, c.source = stem(path.Base(file)), o.absolute(file)
	}
	if c.isEntry {
		c.name = cmp.Or(o.options.InputNames[c.page.name], c.name)
		c.pattern = o.patternFor("entry", c.name, c.source)
	} else {
		c.pattern = o.patternFor("chunk", c.name, c.source)
	}
}

// addChunks names the chunks, and adds them with their placeholders replaced.
func (o *output) addChunks(chunks []*chunk) {
	// Until the hashes are known a chunk has a stand-in name in the right folder, which is all that relative URLs need.
	for _, c := range chunks {
		c.Path = fillPattern(c.pattern, c.name+".js", "0")
	}
	for _, c := range chunks {
		c.edits = o.editAssets(c.code, c.Path, nil)
		c.assets = c.edits.assets
		for _, marker := range c.markers {
			c.edits.replace(marker.start, marker.end, "")
		}
		c.hash = digest(o.editReferences(c).apply())
	}
	spreadHashes(chunks)
	for _, c := range chunks {
		c.Path = o.claim(fillPattern(c.pattern, c.name+".js", c.hash))
	}
	for _, c := range chunks {
		c.imports, c.dynamicImports, c.css = pathsOf(c.static), pathsOf(c.dynamic), c.sheets
		o.addCode(c.outputFile, o.editReferences(c), c.sourceMap, relativeURL(c.Path, ""))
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
	all := &edits{text: c.code, list: slices.Clone(c.edits.list)}
	preloads := false
	var loaded []*chunk
	for _, reference := range c.references {
		if reference.target == nil {
			all.replace(reference.start, reference.end, o.options.Base)
			continue
		}
		all.replace(reference.start, reference.end, relativeURL(c.Path, reference.target.Path))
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

// preloadsOf lists, as strings, the URLs to fetch when host imports target: the scripts that it needs, and its CSS.
func (o *output) preloadsOf(target, host *chunk, loaded []*chunk) []string {
	var files []string
	if !o.options.NoModulePreload {
		files = pathsOf(slices.DeleteFunc(target.imported(), func(c *chunk) bool { return slices.Contains(loaded, c) }))
	}
	if len(files) == 1 && len(target.sheets) == 0 {
		return nil // import() fetches it just as soon
	}
	files = append(files, target.sheets...)
	for i, file := range files {
		files[i] = js.Quote(relativeURL(host.Path, file))
	}
	return files
}

const preloadName = "__preload__"

// preloadFunction links each URL once, and runs load when the sheets among them have arrived. A sheet that fails is
// announced by Vite's event, and tried again the next time.
const preloadFunction = `function ` + preloadName + `(urls,load){` +
	`let d=document,nonce=d.querySelector("meta[property=csp-nonce]")?.nonce;` +
	`return Promise.all(urls.map(url=>{` +
	`let href=new URL(url,import.meta.url).href,css=href.endsWith(".css"),rel=css?"stylesheet":"modulepreload",` +
	`link=[...d.querySelectorAll("link")].find(l=>l.href==href&&l.rel==rel);` +
	`if(!link){link=Object.assign(d.createElement("link"),{rel,crossOrigin:"",href},nonce&&{nonce});` +
	`if(css)link.ready=new Promise((done,fail)=>{link.onload=done;link.onerror=()=>{link.remove();fail(Error("Could not load "+href))}});` +
	`d.head.append(link)}return link.ready})).then(load).catch(payload=>{` +
	`if(dispatchEvent(Object.assign(new Event("vite:preloadError",{cancelable:!0}),{payload})))throw payload})}` + "\n"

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
		shared := digest(hashes...)
		for _, member := range stack[depth:] {
			member.hash, done[member] = digest(member.hash, shared), true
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
	page := entry.page
	if !isHTML(page.name) {
		return nil
	}
	var tags []string
	tag := func(format, file string) {
		tags = append(tags, fmt.Sprintf(format, strings.ReplaceAll(o.href(file, page.name, false), `"`, "&quot;")))
	}
	if !entry.isEmpty() {
		if page.async {
			tag(`<script async type="module" crossorigin src="%s"></script>`, entry.Path)
		} else {
			tag(`<script type="module" crossorigin src="%s"></script>`, entry.Path)
		}
	}
	for _, c := range entry.imported()[1:] {
		if !o.options.NoModulePreload {
			tag(`<link rel="modulepreload" crossorigin href="%s">`, c.Path)
		}
	}
	for _, sheet := range entry.sheets {
		tag(`<link rel="stylesheet" crossorigin href="%s">`, sheet)
	}
	edits := o.editAssets(page.withTags(tags), page.name, nil)
	text := edits.apply()
	entry.assets = append(entry.assets, edits.assets...)
	if o.hooks.html != nil {
		var err error
		if text, err = o.hooks.html(phasePost, page.file, text); err != nil {
			return err
		}
	}
	o.files = append(o.files, outputFile{File: File{Path: page.name, Contents: []byte(text)}, name: page.name, source: page.file})
	return nil
}
