// Package report explains a build in one page that works offline: what its files are made of, what each page loads
// first, why each module is there, which packages are there twice, and where the time went.
package report

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/base/timing"
	"github.com/esvue/esvue/internal/build/dist"
	"github.com/esvue/esvue/internal/build/output"
	"github.com/esvue/esvue/internal/bundler/metafile"
	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/project/packagejson"
	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/internal/web/gzipsize"
	"github.com/esvue/esvue/internal/web/ui"
)

//go:embed page
var page embed.FS

// A report is what page/report.js shows. Its parts refer to each other by index, and -1 stands for none.
type report struct {
	Project  string          `json:"project"`
	Files    []file          `json:"files"`
	Modules  []module        `json:"modules"`
	Packages []pkg           `json:"packages"`
	Steps    []step          `json:"steps"`
	Pages    []firstLoad     `json:"pages"`
	Timings  []timing.Timing `json:"timings"`

	root     string
	graph    *metafile.Graph
	fileOf   map[string]int // by the name in graph
	moduleOf map[string]int // likewise
}

type file struct {
	Name   string `json:"name"`
	Size   int    `json:"size"`
	Gzip   int    `json:"gzip"` // Size, for a file that servers do not compress
	Public bool   `json:"public,omitempty"`

	// Parts are each a module, its bytes and its share of Gzip. What belongs to no module is a part too, so they add up.
	Parts [][3]int `json:"parts"`

	key string // its name in the graph
}

type module struct {
	Name    string `json:"name"` // in its package, or else from the root
	Package int    `json:"package"`
	Step    int    `json:"step"` // the last of the imports that lead to it

	key   string
	files []int // those that have a part of it
}

// A pkg is one copy of a package.
type pkg struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Folder  string `json:"folder"`
}

// Write saves the report on a build, whose result has a Metafile. It replaces no file but an earlier report.
func Write(ctx context.Context, name, root string, result *output.Result) error {
	if slices.ContainsFunc(result.Files, func(f output.File) bool { return filepath.Join(result.Outdir, f.Path) == name }) {
		return fmt.Errorf("the report would replace %s, which is part of the output", paths.Relative(root, name))
	}
	r, err := describe(root, result)
	if err != nil {
		return err
	}
	text, err := r.render()
	if err != nil {
		return err
	}
	written := dist.File{Path: filepath.Base(name), Contents: text, Signature: ui.Signature}
	return dist.Write(ctx, dist.Project{Root: root}, dist.Output{Dir: filepath.Dir(name), Files: []dist.File{written}, KeepStale: true, AmongSources: true})
}

func (r *report) render() ([]byte, error) {
	files, err := fs.Sub(page, "page")
	if err != nil {
		return nil, err
	}
	return ui.Page("Build report: "+r.Project, r, files, "tree.js", "treemap.js", "report.js")
}

func describe(root string, result *output.Result) (*report, error) {
	graph, err := metafile.Parse(result.Metafile)
	if err != nil {
		return nil, err
	}
	r := &report{
		Project: filepath.Base(root), Timings: append([]timing.Timing{}, result.Timings...),
		Files: []file{}, Modules: []module{}, Packages: []pkg{}, Steps: []step{}, Pages: []firstLoad{},
		root: root, graph: graph, fileOf: map[string]int{}, moduleOf: map[string]int{},
	}
	r.addModules()
	if err := r.addFiles(result); err != nil {
		return nil, err
	}
	r.addPages(result.Files)
	r.explain()
	return r, nil
}

func (r *report) addModules() {
	manifests := packagejson.NewCache(new(fscache.FS))
	packageOf := map[string]int{"": -1}
	for _, key := range slices.Sorted(maps.Keys(r.graph.Inputs)) {
		folder, name, rest := splitPackage(key)
		if _, known := packageOf[folder]; !known {
			found := pkg{Name: name, Folder: folder}
			if manifest := manifests.In(filepath.Join(r.root, folder)); manifest != nil {
				found.Name, found.Version = cmp.Or(manifest.Name, name), manifest.Version // an alias has another name
			}
			packageOf[folder] = len(r.Packages)
			r.Packages = append(r.Packages, found)
		}
		r.moduleOf[key] = len(r.Modules)
		r.Modules = append(r.Modules, module{Name: rest, Package: packageOf[folder], Step: -1, key: key})
	}
}

// splitPackage cuts "node_modules/@a/b/c.js" into "node_modules/@a/b", "@a/b" and "c.js". The app's own files are all rest.
func splitPackage(key string) (folder, name, rest string) {
	_, inside, found := strings.CutLast("/"+key, "/node_modules/")
	name, rest, _ = strings.Cut(inside, "/")
	if scope := name; strings.HasPrefix(scope, "@") {
		name, rest, _ = strings.Cut(rest, "/")
		name = scope + "/" + name
	}
	if !found || rest == "" {
		return "", "", key
	}
	return strings.TrimSuffix(key, "/"+rest), name, rest
}

func (r *report) addFiles(result *output.Result) error {
	compressed := make([][]byte, len(result.Files))
	for i, written := range result.Files {
		f := file{Name: written.Path, Size: len(written.Contents), Public: written.Public}
		f.key = paths.Relative(r.root, filepath.Join(result.Outdir, written.Path))
		if gzipsize.Applies(f.Name) {
			compressed[i] = written.Contents
		}
		if written.Source != "" {
			info, err := os.Stat(written.Source)
			if err == nil && gzipsize.Applies(f.Name) {
				compressed[i], err = os.ReadFile(written.Source)
			}
			if err != nil {
				return err
			}
			f.Size = int(info.Size())
		}
		r.fileOf[f.key] = i
		r.Files = append(r.Files, f)
	}
	for i, size := range gzipsize.Of(compressed) {
		r.Files[i].Gzip = cmp.Or(size, r.Files[i].Size)
		r.addParts(i)
	}
	return nil
}

// addParts divides a file among its modules. Its size after gzip is shared in proportion, as is all of it if a plugin
// has made it smaller than its modules were.
func (r *report) addParts(index int) {
	f := &r.Files[index]
	inputs := r.graph.Outputs[f.key].Inputs
	var weights [][2]int
	total := 0
	for _, key := range slices.Sorted(maps.Keys(inputs)) {
		if m, known := r.moduleOf[key]; known && inputs[key].BytesInOutput > 0 {
			weights = append(weights, [2]int{m, inputs[key].BytesInOutput})
			total += inputs[key].BytesInOutput
			r.Modules[m].files = append(r.Modules[m].files, index)
		}
	}
	if total < f.Size {
		weights, total = append(weights, [2]int{-1, f.Size - total}), f.Size
	}
	f.Parts = [][3]int{}
	before := 0
	for _, weight := range weights {
		after := before + weight[1]
		share := func(whole int) int { return whole*after/total - whole*before/total } // so that no byte is lost to rounding
		f.Parts = append(f.Parts, [3]int{weight[0], share(f.Size), share(f.Gzip)})
		before = after
	}
}
