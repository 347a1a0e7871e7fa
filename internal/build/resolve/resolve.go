// Package resolve finds the file that a specifier means, as Vite's resolver does: by paths, tsconfig, and the exports,
// imports, main fields and browser maps of packages.
package resolve

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/project/packagejson"
	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/internal/project/tsconfig"
)

// Options are Vite's resolve options, with their defaults filled in.
type Options struct {
	Root                                       string
	Extensions, Conditions, MainFields, Dedupe []string
	PreserveSymlinks                           bool
	FindsComponents                            bool   // ".vue" is tried too, but only where Vite would find nothing
	Tsconfig                                   string // the one config for all files; "" means the nearest to each
}

// A Kind is the way in which a file is asked for.
type Kind uint8

// The kinds.
const (
	Import  Kind = iota
	Require      // takes the condition "require" in place of "import"
	Style        // @import in CSS
	URL          // url() in CSS, an attribute, or new URL(): it needs no "./"
)

// A Result is a file and the query that followed its name. The zero value means that there is none.
type Result struct {
	Path, Suffix string

	// Disabled is set, in place of Path, when a package's browser map says that browsers get an empty module.
	Disabled bool
}

// Found reports whether the specifier led anywhere.
func (r Result) Found() bool { return r != Result{} }

// A Resolver remembers what the disk said. To see changes, make a new one. It is safe for concurrent use.
type Resolver struct {
	Options
	Disk      *fscache.FS
	Packages  *packagejson.Cache
	Tsconfigs *tsconfig.Cache

	conditions [URL + 1][]string
	bare       fscache.Memo[request, Result]
	owners     fscache.Memo[string, *manifest]
	manifests  fscache.Memo[*packagejson.Package, *manifest]
	commonJS   fscache.Memo[string, bool]
}

type request struct {
	specifier, dir string
	kind           Kind
}

// New returns a resolver that has not looked at the disk yet.
func New(options Options) *Resolver {
	disk := new(fscache.FS)
	r := &Resolver{Options: options, Disk: disk, Packages: packagejson.NewCache(disk), Tsconfigs: tsconfig.NewCache(disk)}
	importing := append(slices.Clip(options.Conditions), "import")
	r.conditions = [...][]string{
		Import:  importing,
		Require: append(slices.Clip(options.Conditions), "require"),
		Style:   append(slices.DeleteFunc(slices.Clone(importing), isForScripts), "style"),
		URL:     importing,
	}
	return r
}

func isForScripts(condition string) bool { return condition == "module" || condition == "browser" }

// Resolve finds what a specifier, to which aliases have been applied, means in the file importer. An importer that is
// no absolute path imports from Root.
func (r *Resolver) Resolve(specifier, importer string, kind Kind) Result {
	if !filepath.IsAbs(importer) {
		importer = filepath.Join(r.Root, "index.html")
	}
	// A "?" or "#" may be part of a name, so a query begins only where what precedes it is a file.
	for i := 1; i < len(specifier); i++ {
		if specifier[i] != '?' && specifier[i] != '#' {
			continue
		}
		if specifier[i] == '#' && r.resolveName(specifier, importer, kind).Found() {
			break
		}
		if found := r.resolveName(specifier[:i], importer, kind); found.Found() {
			found.Suffix = specifier[i:]
			return found
		}
	}
	return r.resolveName(specifier, importer, kind)
}

func (r *Resolver) resolveName(name, importer string, kind Kind) Result {
	dir := filepath.Dir(importer)
	switch {
	case name == "":
		return Result{}
	case paths.IsRelativeImport(name):
		return r.atPath(joinKeepingSlash(dir, name), kind)
	case strings.HasPrefix(name, "file://"):
		return r.atPath(paths.FromURL(name), kind)
	case strings.HasPrefix(name, "/@fs/"):
		return r.atPath(paths.FromURL("file://"+name[len("/@fs"):]), kind)
	case name[0] == '/' || filepath.IsAbs(name):
		return r.absolute(name, kind)
	}
	if kind == Style || kind == URL {
		if found := r.atPath(filepath.Join(dir, name), kind); found.Found() {
			return found
		}
	}
	config := r.TsconfigFor(importer)
	if config != nil {
		if found := r.first(config.Paths.Match(name), kind); found.Found() {
			return found
		}
	}
	found := r.bare.Get(request{name, dir, kind}, func() Result { return r.resolveBare(name, dir, kind) })
	if !found.Found() && config != nil && config.BaseURL != "" {
		return r.atPath(filepath.Join(config.BaseURL, name), kind) // last, so that a folder hides no package
	}
	return found
}

// absolute takes a path for a URL from the root, unless it plainly is a path inside the root.
func (r *Resolver) absolute(name string, kind Kind) Result {
	fromRoot := joinKeepingSlash(r.Root, name)
	if name = filepath.FromSlash(name); paths.Within(r.Root, name) {
		return r.first([]string{name, fromRoot}, kind)
	}
	return r.first([]string{fromRoot, name}, kind)
}

// joinKeepingSlash joins paths. The result ends in a separator if name can only be a folder.
func joinKeepingSlash(dir, name string) string {
	joined := filepath.Join(dir, name)
	if name == "." || name == ".." || strings.HasSuffix(name, "/") {
		return joined + string(filepath.Separator)
	}
	return joined
}

func (r *Resolver) first(candidates []string, kind Kind) Result {
	for _, candidate := range candidates {
		if found := r.atPath(candidate, kind); found.Found() {
			return found
		}
	}
	return Result{}
}

// TsconfigFor returns the config that governs one of the project's own files, or nil.
func (r *Resolver) TsconfigFor(file string) *tsconfig.Config {
	switch {
	case !filepath.IsAbs(file) || r.InPackage(file):
		return nil
	case r.Tsconfig != "":
		return r.Tsconfigs.Load(r.Tsconfig)
	}
	return r.Tsconfigs.For(file)
}

// InPackage reports whether a file belongs to an installed package. Root itself may lie in node_modules.
func (o *Options) InPackage(path string) bool {
	return paths.InNodeModules(strings.TrimPrefix(path, o.Root))
}

// Pattern makes a glob absolute by tsconfig paths or a package's imports, or returns "".
func (r *Resolver) Pattern(pattern, importer string) string {
	if !filepath.IsAbs(importer) {
		return ""
	}
	candidates := r.TsconfigFor(importer).Candidates(pattern)
	if owner := r.ownerOf(filepath.Dir(importer)); owner != nil && pattern[0] == '#' {
		for _, target := range owner.Imported(pattern, r.conditions[Import]) {
			candidates = append(candidates, filepath.Join(owner.Dir, target))
		}
	}
	wildcards := pattern[max(strings.IndexAny(pattern, "*{["), 0):]
	for _, candidate := range candidates {
		fixed := candidate
		if at := strings.LastIndex(candidate, wildcards); at > 0 {
			fixed = candidate[:at]
		}
		if r.Disk.IsDir(filepath.Dir(fixed)) {
			return candidate
		}
	}
	return ""
}
