package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/build/config"
	"github.com/esvue/esvue/internal/build/output"
	"github.com/esvue/esvue/internal/build/page"
	"github.com/esvue/esvue/internal/build/report"
	"github.com/esvue/esvue/internal/bundler/messages"
	"github.com/esvue/esvue/internal/pipeline"
	"github.com/esvue/esvue/internal/project/install"
	"github.com/esvue/esvue/internal/project/paths"
)

// A Project is a folder whose config has been read. It keeps compiled components and child processes between builds.
// Its methods may be called from many goroutines.
type Project struct {
	config *config.Config
	pages  *page.Pages // and the pipeline

	life          context.Context
	end           context.CancelCauseFunc
	stopProcesses func()
	building      sync.Mutex

	configFiles []string
	warnings    []api.Message
}

var errClosed = errors.New("the project was closed before its output was written")

// Open reads a project's config and .env files, for production builds. The caller must Close it.
func Open(options Options) (*Project, error) { return OpenContext(context.Background(), options) }

// OpenContext is Open for a project that lives no longer than ctx: its end stops Node, Sass and any build.
func OpenContext(ctx context.Context, options Options) (*Project, error) {
	return open(ctx, options, nil)
}

func open(ctx context.Context, options Options, dev *pipeline.DevStages) (_ *Project, err error) {
	defer messages.Recover(&err)
	if options.Root, err = paths.RealFolder(options.Root); err != nil {
		return nil, err
	}
	if options.Install {
		if err := install.Ensure(cmp.Or(options.StopInstall, ctx), options.Root, options.InstallProgress); err != nil {
			return nil, err
		}
	}
	c, err := config.Load(ctx, options, dev != nil)
	if err != nil {
		return nil, err
	}
	p := &Project{config: c, warnings: slices.Clip(c.Warnings)}
	p.life, p.end = context.WithCancelCause(ctx)
	p.pages = page.New(p.life, c, *cmp.Or(dev, &pipeline.DevStages{}))
	p.configFiles = slices.Concat(c.Files, p.pages.ConfigFiles())
	p.stopProcesses = sync.OnceFunc(func() {
		p.pages.Close()
		c.Close()
	})
	context.AfterFunc(p.life, p.stopProcesses)
	return p, nil
}

// Build builds the project and, unless NoWrite is set, writes the output. It is not for projects from OpenDev.
func (p *Project) Build() *Result {
	if p.config.Dev {
		return &Result{Errors: Messages(errors.New("a project that was opened for development is built through its BuildOptions"))}
	}
	p.building.Lock()
	defer p.building.Unlock()
	result := output.Build(p.life, p.pages)
	result.Timings = p.pages.Timings()
	if p.config.Report != "" && !p.config.NoWrite && len(result.Errors) == 0 {
		result.Errors = Messages(report.Write(p.life, p.config.Absolute(p.config.Report), p.config.Root, result))
	}
	return result
}

// BuildOptions returns esbuild's options for the project, with its pipeline among the plugins, and without entry points.
// Any number of builds may use them, also at once. For OpenDev they ask for unminified ES modules with splitting and
// linked source maps, and write nothing. To redirect imports, put a plugin of your own first.
// To follow changes, use Watched and Invalidate.
func (p *Project) BuildOptions() api.BuildOptions {
	if p.config.Dev {
		return pipeline.Unwatched(p.pages.BuildOptions())
	}
	return p.pages.BuildOptions()
}

// Options returns the project's settings, with the config's and the defaults filled in, and absolute folders.
// PublicDir is "" when there is none.
func (p *Project) Options() Options { return p.config.Options }

// Warnings returns what opening the project had to say. Build repeats them.
func (p *Project) Warnings() []api.Message { return p.warnings }

// ConfigFiles lists the config, what it imports, and the .env and tsconfig files, also those that do not exist yet.
// After a change to one, Close the project and open it again.
func (p *Project) ConfigFiles() []string { return p.configFiles }

// Watched lists the files that builds have read so far, outside node_modules, and the folders in which a new or
// deleted file matters (to a glob, or to Tailwind).
func (p *Project) Watched() (files, dirs []string) { return p.pages.Watched() }

// Invalidate forgets what is known of files that have changed, appeared or gone.
func (p *Project) Invalidate(paths ...string) { p.pages.Invalidate(paths...) }

// PublicFile returns the absolute path of the public folder's file for a URL's unescaped path after Base.
func (p *Project) PublicFile(path string) (file string, ok bool) {
	return p.pages.Assets.PublicFile(path)
}

// Close ends the project's child processes. Output that is being written is finished or dropped whole, and no build
// writes after it.
func (p *Project) Close() error {
	p.end(errClosed)
	p.stopProcesses()
	p.building.Lock() // a build that is under way ends soon now
	defer p.building.Unlock()
	return nil
}
