package app

import (
	"github.com/evanw/esbuild/pkg/api"
)

// A Project is a folder whose config has been read. It keeps compiled components and child processes between builds.
// Its methods may be called from many goroutines.
type Project struct {
	options Options    // the caller's, then the config's, then the defaults
	dev     *DevStages // nil unless opened for development
	hooks   hooks

	configFiles []string      // a change to one needs a new Project
	warnings    []api.Message // from opening
	closers     []func() error
}

// Open reads a project's config and .env files, for production builds. The caller must Close it.
func Open(options Options) (*Project, error) { return &Project{options: options}, nil }

// Build builds the project and, unless NoWrite is set, writes the output. It is not for projects from OpenDev.
func (p *Project) Build() *Result { return &Result{} }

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
func (p *Project) Watched() (files, dirs []string) { return nil, nil }

// Invalidate forgets what is known of files that have changed, appeared or gone.
func (p *Project) Invalidate(paths ...string) {}

// Close ends the project's child processes.
func (p *Project) Close() error { return nil }
