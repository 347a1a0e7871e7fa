package output

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/build/asset"
	"github.com/esvue/esvue/internal/build/placeholder"
	"github.com/esvue/esvue/internal/messages"
	"github.com/esvue/esvue/internal/metafile"
	"github.com/esvue/esvue/internal/pipeline"
)

// A root is an entry or a lazy chunk, with the sheets that its module leads to.
type root struct {
	*chunk
	sheetIDs  []string        // in the order of their imports
	importers []*root         // the roots that may import it lazily
	loaded    map[string]bool // the sheets that are on the page whenever it is imported; nil while that is unknown
}

// addSheets makes the CSS files. Sheets that the same entries and lazy chunks need share a file, so each rule loads
// once: with the page if the page needs it, and otherwise with the first chunk that does.
func (o *output) addSheets(chunks []*chunk, graph *metafile.Graph) {
	live := o.liveSheets(chunks)
	roots := rootsOf(chunks, graph, o.Config.Esbuild.Splitting)
	owners := map[string][]int{}
	for i, r := range roots {
		r.sheetIDs = slices.DeleteFunc(r.sheetIDs, func(id string) bool { return !live[id] || r.loaded[id] })
		for _, id := range r.sheetIDs {
			if owners[id] == nil || !o.Config.SingleCSS {
				owners[id] = append(owners[id], i)
			}
		}
	}

	type group struct {
		name   string
		sheets []*pipeline.Sheet
		owners []int
		css    api.TransformResult
	}
	var groups []*group
	byOwners := map[string]*group{}
	for i, r := range roots {
		for _, id := range r.sheetIDs {
			if owners[id][0] != i {
				continue
			}
			key, name := fmt.Sprint(owners[id]), r.name
			if o.Config.SingleCSS {
				key, name = "", "style"
			} else if len(owners[id]) > 1 {
				name = "shared"
			}
			if byOwners[key] == nil {
				byOwners[key] = &group{name: name, owners: owners[id]}
				groups = append(groups, byOwners[key])
			}
			sheet, _ := o.Sheet(id)
			byOwners[key].sheets = append(byOwners[key].sheets, sheet)
		}
	}
	var wait sync.WaitGroup
	for _, g := range groups {
		wait.Go(func() { g.css = o.joinSheets(g.sheets) })
	}
	wait.Wait()

	// As with Vite, what a chunk shares comes before what is its own.
	slices.SortStableFunc(groups, func(a, b *group) int { return min(len(b.owners), 2) - min(len(a.owners), 2) })
	for _, g := range groups {
		o.result.Warnings = append(o.result.Warnings, g.css.Warnings...)
		if o.fail(messages.Error(g.css.Errors)); len(g.css.Code) == 0 {
			continue
		}
		file := o.addAsset(&asset.Asset{Name: g.name + ".css", Contents: string(g.css.Code), Compiled: true})
		for i, r := range roots {
			if _, owns := slices.BinarySearch(g.owners, i); o.Config.SingleCSS && r.isEntry || !o.Config.SingleCSS && owns {
				r.sheets = append(r.sheets, file)
			}
		}
	}
}

// liveSheets returns the sheets whose imports survived tree shaking, less the scoped ones whose component did not.
func (o *output) liveSheets(chunks []*chunk) map[string]bool {
	const prefix = "data-v-"
	scopes := map[string]bool{}
	for _, c := range chunks {
		for part := range strings.SplitSeq(c.code, prefix) {
			if end := strings.IndexAny(part, "\"'`"); end >= 0 {
				scopes[part[:end]] = true
			}
		}
	}
	live := map[string]bool{}
	for _, c := range chunks {
		for _, marker := range c.markers {
			sheet, _ := o.Sheet(marker.ID)
			live[marker.ID] = sheet.Scope == "" || scopes[sheet.Scope]
		}
	}
	return live
}

// rootsOf follows the static imports of each entry and lazy chunk. Without a graph there is one chunk.
func rootsOf(chunks []*chunk, graph *metafile.Graph, splitting bool) []*root {
	if graph == nil {
		only := &root{chunk: chunks[0]}
		for _, marker := range only.markers {
			only.sheetIDs = append(only.sheetIDs, marker.ID)
		}
		return []*root{only}
	}
	var roots []*root
	byModule := map[string]*root{}
	for _, c := range chunks {
		if c.module != "" {
			byModule[c.module] = &root{chunk: c}
			roots = append(roots, byModule[c.module])
		}
	}

	// Entries come first. Lazy chunks stop at the modules that every entry has, which keeps the walks short.
	var everywhere map[string]bool
	for _, r := range roots {
		seen := map[string]bool{}
		var visit func(module string)
		visit = func(module string) {
			if seen[module] || !r.isEntry && everywhere[module] {
				return
			}
			seen[module] = true
			for _, imported := range graph.Inputs[module].Imports {
				switch {
				case imported.External:
					for marker := range placeholder.In(imported.Path) {
						r.sheetIDs = append(r.sheetIDs, marker.ID)
					}
				case !imported.IsLazy() || !splitting:
					visit(imported.Path)
				case byModule[imported.Path] != nil:
					byModule[imported.Path].importers = append(byModule[imported.Path].importers, r)
				}
			}
		}
		visit(r.module)
		if r.isEntry {
			r.loaded = map[string]bool{}
			everywhere = intersect(everywhere, seen)
		}
	}
	findLoaded(roots)
	return roots
}

// findLoaded narrows each lazy root's loaded sheets to those that all of its importers have, until nothing changes.
func findLoaded(roots []*root) {
	for changed := true; changed; {
		changed = false
		after := map[*root]map[string]bool{}
		for _, r := range roots {
			var loaded map[string]bool
			for _, importer := range r.importers {
				if importer.loaded == nil {
					continue
				}
				if after[importer] == nil {
					after[importer] = maps.Clone(importer.loaded)
					for _, id := range importer.sheetIDs {
						after[importer][id] = true
					}
				}
				loaded = intersect(loaded, after[importer])
			}
			if !r.isEntry && loaded != nil && (r.loaded == nil || len(loaded) < len(r.loaded)) {
				r.loaded, changed = loaded, true
			}
		}
	}
}

// intersect returns what both sets hold, and changes neither. A nil first set stands for everything.
func intersect(a, b map[string]bool) map[string]bool {
	if a == nil {
		return b
	}
	both := map[string]bool{}
	for key := range a {
		if b[key] {
			both[key] = true
		}
	}
	return both
}

// joinSheets makes one file of sheets. Imports of other sites' sheets go first, where browsers heed them.
func (o *output) joinSheets(sheets []*pipeline.Sheet) api.TransformResult {
	var text strings.Builder
	for _, sheet := range sheets {
		text.WriteString(sheet.Imports)
	}
	firstLines := make([]int, len(sheets))
	line := 1 + strings.Count(text.String(), "\n")
	for i, sheet := range sheets {
		firstLines[i] = line
		line += strings.Count(sheet.CSS, "\n") + 1
		text.WriteString(sheet.CSS)
		text.WriteByte('\n')
	}
	result := o.Config.FinishCSS(text.String(), "")
	locate := func(message api.Message) (inPackage bool) {
		at := message.Location
		if at == nil {
			return false
		}
		i, found := slices.BinarySearch(firstLines, at.Line)
		if !found {
			i = max(i-1, 0)
		}
		at.File, at.Line = sheets[i].File.Name, max(at.Line-firstLines[i], 0)+sheets[i].File.Position(sheets[i].Offset).Line
		return o.Config.Resolve.InPackage(at.File)
	}
	result.Warnings = slices.DeleteFunc(result.Warnings, locate)
	for _, message := range result.Errors {
		locate(message)
	}
	return result
}
