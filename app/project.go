package app

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/packagejson"
	"github.com/esvue/esvue/internal/paths"
	"github.com/esvue/esvue/internal/preprocess"
)

// A Project is a folder whose config has been read. It keeps compiled components and child processes between builds.
// Its methods may be called from many goroutines.
type Project struct {
	// Fixed once the project is open.
	options      Options    // the caller's, then the config's, then the defaults
	dev          *DevStages // nil unless opened for development
	hooks        hooks
	styleOptions preprocess.Options
	nodeEnv      string
	production   bool              // nodeEnv, or a definition in its place, is "production"
	anywhere     bool              // nothing says where the entries will be served, so they find their assets by relative URLs
	env          map[string]string // import.meta.env, as JavaScript expressions
	ownEnv       bool              // Define replaces import.meta.env as a whole
	variables    map[string]string // by name, the expressions that scripts declare for Define
	esbuild      api.BuildOptions  // without the loader and entry points
	sheetFlags   []string          // in place of EsbuildFlags, if the config treats sheets differently
	sheetBuild   api.BuildOptions  // esbuild, as those flags change it
	styles       *preprocess.Runner
	resolver     resolver
	loader       *loader
	configFiles  []string      // a change to one needs a new Project
	warnings     []api.Message // from opening
	closers      []func() error

	literalAbsoluteURLs bool // the config keeps a template's absolute URLs from becoming imports
	backslashes         bool // one of the project's tsconfigs has them

	untilClosed context.Context // ends when Close is called
	stopWriting context.CancelFunc

	building sync.Mutex // held by Build, which starts the store afresh
	writing  sync.Mutex // held while output is put in place, and guards closed
	closed   bool
	store    store
	disk     atomic.Pointer[disk]
}

// Open reads a project's config and .env files, for production builds. The caller must Close it.
func Open(options Options) (*Project, error) {
	return open(options, nil)
}

func open(options Options, dev *DevStages) (*Project, error) {
	p := &Project{options: options, dev: dev}
	p.untilClosed, p.stopWriting = context.WithCancel(context.Background())
	p.disk.Store(newDisk())
	if err := p.setUp(); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

func (p *Project) setUp() (err error) {
	defer recoverAs(&err)
	if p.options.Root, err = paths.RealFolder(p.options.Root); err != nil {
		return err
	}
	if p.options.Install {
		if err := install(cmp.Or(p.options.StopInstall, context.Background()), p.options.Root); err != nil {
			return err
		}
	}
	if err := packagejson.CheckVue(p.disk.Load().packages.Installed("vue", p.options.Root)); err != nil {
		return err
	}
	if err := checkSettings(p.options.Root); err != nil {
		return err
	}
	// The config appends to these, and they are the caller's.
	p.options.Alias, p.options.EsbuildFlags = slices.Clip(p.options.Alias), slices.Clip(p.options.EsbuildFlags)
	if err := p.readConfig(); err != nil {
		return err
	}
	if p.options.Root, err = paths.RealFolder(p.options.Root); err != nil {
		return err
	}
	p.fillDefaults()
	if err := p.readEnv(); err != nil {
		return err
	}
	if err := p.configureEsbuild(); err != nil {
		return err
	}
	p.startStyles()
	p.resolver.init(p)
	p.loader = p.newLoader(nil)
	if p.dev != nil && p.hooks.start != nil {
		return p.hooks.start()
	}
	return nil
}

func (p *Project) fillDefaults() {
	o := &p.options
	if p.dev != nil {
		o.Mode = cmp.Or(o.Mode, "development")
	}
	o.Mode = cmp.Or(o.Mode, "production")
	if o.SSR && len(o.Entries) == 0 {
		o.Entries, o.Inputs = o.Inputs, nil
	}
	if len(o.Inputs) == 0 && len(o.Entries) == 0 {
		o.Inputs = []string{"index.html"}
	}
	o.Inputs = slices.Clone(o.Inputs)
	for i, input := range o.Inputs {
		o.Inputs[i] = p.relative(p.absolute(input))
	}
	if o.EnvDir = p.absolute(o.EnvDir); o.NoEnvFiles {
		o.EnvDir = ""
	}
	o.PublicDir = p.absolute(cmp.Or(o.PublicDir, "public"))
	if o.NoPublicDir {
		o.PublicDir = ""
	}
	if o.EnvPrefix == nil {
		o.EnvPrefix = []string{"VITE_"}
	}
	o.AssetsDir = cmp.Or(o.AssetsDir, "assets")
	o.AssetsInlineLimit = cmp.Or(o.AssetsInlineLimit, 4096)
	o.Alias = normalizeAliases(o.Alias, o.Root)
	if o.Base != "" {
		o.Base = normalizeBase(o.Base, p.dev != nil)
	}
}

// buildsEntries reports whether output is left as esbuild names and groups it.
func (p *Project) buildsEntries() bool {
	return len(p.options.Entries) > 0 && p.dev == nil
}

func (p *Project) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(p.options.Root, path)
}

// relative returns the path of a file from Root, with forward slashes. It is the same on any machine.
func (p *Project) relative(file string) string {
	if rest, ok := strings.CutPrefix(file, p.options.Root); ok && rest != "" && os.IsPathSeparator(rest[0]) {
		return filepath.ToSlash(rest[1:])
	}
	return paths.Relative(p.options.Root, file)
}

// Options returns the project's settings, with the config's and the defaults filled in, and absolute folders.
// PublicDir is "" when there is none.
func (p *Project) Options() Options { return p.options }

// Warnings returns what opening the project had to say. Build repeats them.
func (p *Project) Warnings() []api.Message { return p.warnings }

// ConfigFiles lists the config, what it imports, and the .env and tsconfig files, also those that do not exist yet.
// After a change to one, Close the project and open it again.
func (p *Project) ConfigFiles() []string { return p.configFiles }

// Watched lists the files that builds have read so far, outside node_modules, and the folders in which a new or
// deleted file matters (to a glob, or to Tailwind).
func (p *Project) Watched() (files, dirs []string) {
	return p.store.files.keys(), p.store.dirs.keys()
}

// Invalidate forgets what is known of files that have changed, appeared or gone.
func (p *Project) Invalidate(paths ...string) {
	p.disk.Store(newDisk())
	p.store.preprocessed.deleteFunc(func(entry preprocessed) bool { return slices.ContainsFunc(paths, entry.dependsOn) })
}

// Close ends the project's child processes. Output that is being written is finished or dropped whole, and no build
// writes after it.
func (p *Project) Close() error {
	p.stopWriting()
	p.writing.Lock()
	defer p.writing.Unlock()
	if p.closed {
		return nil
	}
	p.closed = true
	var errs []error
	for _, closer := range slices.Backward(p.closers) {
		errs = append(errs, closer())
	}
	return errors.Join(errs...)
}
