package preprocess

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/project/packagejson"
)

// A dialect is how one language names the files that it imports.
type dialect struct {
	extensions []string // tried on a name that has none of them
	fields     []string // of package.json; also conditions in its "exports"
	partials   bool     // "a" may be "_a" or "a/index"
	anyFile    bool     // a name may have some other extension
	loadPaths  []string
}

func cssDialect() dialect {
	return dialect{extensions: []string{".css"}, fields: []string{"style"}, anyFile: true}
}

func lessDialect() dialect {
	return dialect{extensions: []string{".less", ".css"}, fields: []string{"less", "style"}, anyFile: true}
}

func sassDialect(loadPaths []string) dialect {
	return dialect{extensions: []string{".scss", ".sass", ".css"}, fields: []string{"sass", "style"}, partials: true, loadPaths: loadPaths}
}

func (d dialect) question(specifier, dir string) question {
	loadPaths := strings.Join(d.loadPaths, string(os.PathListSeparator))
	return question{Ask: "find", Specifier: specifier, Dir: dir, Dialect: d.extensions[0], LoadPaths: loadPaths}
}

// names lists the file names that a specifier may stand for, best first.
func (d dialect) names(specifier string) []string {
	var names []string
	add := func(name string) {
		names = append(names, name)
		if dir, base := path.Split(name); d.partials {
			names = append(names, dir+"_"+base)
		}
	}
	if slices.Contains(d.extensions, path.Ext(specifier)) {
		add(specifier)
		return names
	}
	for _, extension := range d.extensions {
		add(specifier + extension)
	}
	if d.partials {
		for _, extension := range d.extensions {
			add(specifier + "/index" + extension)
		}
	}
	return append(names, specifier)
}

// A finder resolves the imports of one job.
type finder struct {
	root     string
	mode     string // a condition in "exports"
	resolve  Resolver
	view     *View
	fs       *fscache.FS
	packages *packagejson.Cache
}

func newFinder(options Options) *finder { return new(View).finder(options) }

func (v *View) finder(options Options) *finder {
	return &finder{root: options.Root, mode: modeOf(options), view: v, fs: &v.fs, packages: v.packageCache()}
}

func modeOf(options Options) string {
	if options.Production {
		return "production"
	}
	return "development"
}

// find returns the real path of the file that specifier means in dir, or "".
func (f *finder) find(d dialect, specifier, dir string) string {
	return f.view.found.Get(d.question(specifier, dir), func() string {
		if found := f.search(d, filepath.ToSlash(specifier), dir); found != "" {
			return f.fs.RealPath(found)
		}
		return ""
	})
}

func (f *finder) search(d dialect, specifier, dir string) string {
	names := d.names(specifier)
	under := func(dirs ...string) string {
		for _, dir := range dirs {
			for _, name := range names {
				if file := filepath.Join(dir, name); f.accepts(d, file) {
					return file
				}
			}
		}
		return ""
	}
	absolute := filepath.IsAbs(specifier) || strings.HasPrefix(specifier, "/")
	if absolute {
		dir = f.root
	}
	if found := under(dir); found != "" {
		return found
	}
	if absolute {
		if found := under(""); found != "" {
			return found
		}
	}
	if strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../") {
		return under(d.loadPaths...)
	}
	for _, name := range names {
		if file := f.aliased(name, dir); file != "" && LangOf(file) != "" && f.accepts(d, file) {
			return file
		}
	}
	if found := f.inPackage(d, strings.TrimPrefix(strings.TrimPrefix(specifier, "pkg:"), "~"), dir); found != "" {
		return found
	}
	return under(d.loadPaths...)
}

func (f *finder) accepts(d dialect, file string) bool {
	return (d.anyFile || slices.Contains(d.extensions, filepath.Ext(file))) && f.fs.IsFile(file)
}

func (f *finder) aliased(specifier, dir string) string {
	if f.resolve == nil {
		return ""
	}
	return f.resolve(specifier, filepath.Join(dir, "*"))
}

func (f *finder) inPackage(d dialect, specifier, dir string) string {
	conditions := append([]string{f.mode}, d.fields...)
	name, rest := packagejson.Split(specifier)
	var targets []string
	var p *packagejson.Package
	if strings.HasPrefix(specifier, "#") {
		if p = f.packages.Around(dir); p == nil {
			return ""
		}
		for _, name := range d.names(specifier) {
			targets = append(targets, p.Imported(name, conditions)...)
		}
	} else {
		folder := f.installed(name, dir)
		if folder == "" {
			return ""
		}
		if p = f.packages.In(folder); p == nil {
			p = &packagejson.Package{Dir: folder}
		}
		targets = entriesOf(p, d, rest, conditions)
	}
	for _, target := range targets {
		for _, name := range d.names(target) {
			if file := filepath.Join(p.Dir, name); LangOf(file) != "" && f.accepts(d, file) {
				return file
			}
		}
	}
	return ""
}

// entriesOf lists what a path inside a package may lead to, best first.
func entriesOf(p *packagejson.Package, d dialect, rest string, conditions []string) (targets []string) {
	if p.HasExports() {
		subpaths := []string{rest}
		if rest != "" {
			subpaths = append(subpaths, d.names(rest)...)
		}
		// Many packages offer their styles under the conditions for scripts alone.
		for _, conditions := range [][]string{conditions, append([]string{"import", "require", "browser"}, conditions...)} {
			for _, subpath := range subpaths {
				targets = append(targets, p.Exported(subpath, conditions)...)
			}
		}
	}
	if rest != "" {
		return append(targets, rest)
	}
	for _, field := range d.fields {
		if target := p.Field(field).Text(); target != "" {
			targets = append(targets, target)
		}
	}
	if LangOf(p.Main) != "" {
		targets = append(targets, p.Main)
	}
	return append(targets, "index")
}

// installed returns the real folder of a package as seen from dir, or else from the project's root, or "".
func (f *finder) installed(name, dir string) string {
	if name == "" {
		return ""
	}
	for _, from := range []string{dir, f.root} {
		if folder := packagejson.Folder(f.fs, name, from); folder != "" {
			return f.fs.RealPath(folder)
		}
	}
	return ""
}
