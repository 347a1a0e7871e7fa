package output

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/build/page"
	"github.com/esvue/esvue/internal/build/placeholder"
	"github.com/esvue/esvue/internal/metafile"
)

// A chunk is a script of the output.
type chunk struct {
	bundledFile
	module string     // for an entry or a lazy chunk: the name of its module in the metafile
	page   *page.Page // for an entry

	references []chunkReference
	static     []*chunk
	dynamic    []*chunk
	markers    []placeholder.Spot // its imports of sheets, as whole statements
	sheets     []string           // the CSS files to load before it, in order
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
func chunkPath() string {
	return placeholder.New(placeholder.Chunk, strings.Repeat("0", placeholder.IDLength)) + "/"
}

// readChunks sorts esbuild's files, by their names, into chunks and others. The graph is nil if there is one chunk.
func (o *output) readChunks(bundled api.BuildResult) (byKey map[string]*chunk, others map[string]bundledFile, graph *metafile.Graph, err error) {
	byKey, others = map[string]*chunk{}, map[string]bundledFile{}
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
	if len(byKey) > 1 {
		if graph, err = metafile.Parse(bundled.Metafile); err != nil {
			return nil, nil, nil, err
		}
		for key, output := range graph.Outputs {
			if c := byKey[path.Base(key)]; c != nil {
				c.module = output.EntryPoint
			}
		}
	}

	// Only chunks that were empty from the start count, so that the order here makes no difference.
	empty := map[*chunk]bool{}
	for _, c := range byKey {
		empty[c] = c.module == "" && len(c.markers) > 0 && c.isEmpty()
	}
	for _, c := range byKey {
		c.absorb(empty)
	}
	return byKey, others, graph, nil
}

// scanChunk finds a chunk's imports of other chunks and of sheets.
func (o *output) scanChunk(c *chunk, byKey map[string]*chunk) {
	code, seen := c.code, map[*chunk]bool{}
	for spot := range placeholder.In(code) {
		if spot.Kind != placeholder.Sheet && spot.Kind != placeholder.Chunk || spot.Start == 0 {
			continue
		}
		quote := code[spot.Start-1]
		length := strings.IndexByte(code[spot.End:], quote)
		if length < 0 {
			continue
		}
		before, end := strings.TrimRight(code[:spot.Start-1], " \n"), spot.End+length
		if spot.Kind == placeholder.Sheet {
			if _, ok := o.Sheet(spot.ID); ok && strings.HasSuffix(before, "import") {
				spot.Start, spot.End = len(before)-len("import"), len(code)-len(strings.TrimPrefix(code[end+1:], ";"))
				c.markers = append(c.markers, spot)
			}
			continue
		}
		reference := chunkReference{target: byKey[strings.TrimPrefix(code[spot.End:end], "/")], start: spot.Start, end: end}
		switch {
		case reference.target == nil:
			reference.end = spot.End + len("/")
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

// absorb drops a chunk's imports of shared chunks that hold nothing but sheets, and takes their markers over.
func (c *chunk) absorb(empty map[*chunk]bool) {
	c.references = slices.DeleteFunc(c.references, func(reference chunkReference) bool {
		if !empty[reference.target] {
			return false
		}
		start, end := strings.LastIndex(c.code[:reference.start], "import"), reference.end+len(`";`)
		for _, marker := range reference.target.markers {
			c.markers = append(c.markers, placeholder.Spot{Start: start, End: end, Kind: placeholder.Sheet, ID: marker.ID})
			start = end
		}
		return true
	})
	c.static = slices.DeleteFunc(c.static, func(other *chunk) bool { return empty[other] })
	slices.SortStableFunc(c.markers, func(a, b placeholder.Spot) int { return a.Start - b.Start })
}

// behindFacade returns the chunk that c stands for, or else c. The entry that esbuild makes for a page which lazy
// modules import does nothing but import the page's chunk, and those that that one imports itself.
func (c *chunk) behindFacade() *chunk {
	done := 0
	for _, reference := range c.references {
		if strings.Trim(c.code[done:reference.start], "\";\n ") != "import" {
			return c
		}
		done = reference.end
	}
	i := slices.IndexFunc(c.static, func(other *chunk) bool { return other.module == "" && len(other.imported()) == len(c.static) })
	if i < 0 || strings.Trim(c.code[done:], "\";\n") != "" {
		return c
	}
	return c.static[i]
}

// isEmpty reports whether a chunk holds nothing but sheets.
func (c *chunk) isEmpty() bool {
	done := 0
	for _, marker := range c.markers {
		if strings.TrimSpace(c.code[done:marker.Start]) != "" {
			return false
		}
		done = marker.End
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
		return c.page.Name
	}
	return strings.TrimPrefix(c.module, lazyNamespace+":")
}
