// Package viteconfig runs a project's vite.config in Node, returns its settings, and runs its plugins.
//
// What the config asks for is done or refused by name: nothing that would change the app is skipped.
package viteconfig

import (
	"embed"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/node"
	"github.com/esvue/esvue/internal/web/media"
)

//go:embed js/*.mjs
var scriptFiles embed.FS

// Options say which config to load, and for what.
type Options struct {
	Path string // absolute
	Node *node.Process

	Serve bool // for a development server
	SSR   bool
	Mode  string // "" leaves it to the config

	// Preview, with Serve, is for serving a build. Server then holds the preview settings.
	Preview bool

	// Overrides take the place of the config's own values, so that its plugins see what the build will use.
	Overrides Overrides

	// Skip holds names of plugins, starts of such names that end before "-" or ":", and names of packages.
	Skip []string

	// DefaultTargets are the browsers that a build is for, unless the config names others.
	DefaultTargets []string

	// Check may refuse the config, or a file that it imports, before that is parsed.
	Check func(path, text string) error

	// LoadEnv returns the variables of a mode's .env files in dir, and of the process, that have one of the prefixes.
	// added is what the config has put in its environment.
	LoadEnv func(mode, dir string, prefixes, added []string) (map[string]string, error)
}

// Overrides are settings that the caller has made. Each may be zero.
type Overrides struct {
	Base      string `json:"base,omitempty"`
	OutDir    string `json:"outDir,omitempty"`
	PublicDir string `json:"publicDir,omitempty"`
	Entries   bool   `json:"entries,omitempty"` // the caller names what to build, and in which form
	SourceMap bool   `json:"sourcemap,omitempty"`

	Library *LibraryOverride `json:"lib,omitempty"`
}

// A LibraryOverride is laid over build.lib.
type LibraryOverride struct {
	Entry       any      `json:"entry,omitempty"` // a path, or a list of them
	Name        string   `json:"name,omitempty"`
	FileName    string   `json:"fileName,omitempty"`
	CSSFileName string   `json:"cssFileName,omitempty"`
	Formats     []string `json:"formats,omitempty"`
}

// A Config is a loaded vite.config.
type Config struct {
	Settings
	Plugins  *Plugins
	Files    []string // the config, and the project's files that it imports
	Warnings diag.List
}

// Names lists the names that a config may have, best first.
func Names() []string {
	return []string{"vite.config.js", "vite.config.mjs", "vite.config.ts", "vite.config.cjs", "vite.config.mts", "vite.config.cts"}
}

// Find returns the path of dir's config, or "".
func Find(dir string) string {
	for _, name := range Names() {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && !info.IsDir() {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

// Load runs a config, and the config and configResolved hooks of its plugins. The Config has its Files even when
// there is an error, which is or joins diag.Diagnostic values.
func Load(options Options) (*Config, error) {
	if _, err := os.Stat(options.Path); err != nil {
		return &Config{Files: []string{options.Path}}, diag.Diagnostic{Message: "cannot read the config: " + err.Error()}
	}
	options.Node.Start() // Node takes longer to start than the config does to bundle
	program, err := node.Bundle(options.Path, node.BundleOptions{StandIn: options.standIn, Check: options.Check})
	config := &Config{Files: program.Files, Plugins: &Plugins{node: options.Node, program: program}}
	if err != nil {
		return config, err
	}
	options.Node.Handle("loadEnv", node.Typed(options.loadEnv))
	options.Node.Handle("isAsset", node.Typed(func(file string) (bool, error) { return media.Type(file) != "", nil }))
	options.Node.Handle("resolve", node.Typed(config.Plugins.resolveForPlugin))
	options.Node.Handle("load", node.Typed(config.Plugins.loadForPlugin))
	config.Plugins.handleQuestions()

	loaded := struct {
		Settings           *Settings
		Hooks              *hookLists
		External           *external
		Warnings, Refusals []string
	}{Settings: &config.Settings, Hooks: &config.Plugins.hooks, External: &config.Plugins.external}
	err = options.Node.Setup(request("config", "load", map[string]any{
		"program": program, "serve": options.Serve, "preview": options.Preview, "ssr": options.SSR, "mode": options.Mode,
		"defaultTargets": options.DefaultTargets, "overrides": options.Overrides, "skip": append([]string{}, options.Skip...),
	}), &loaded)
	if err != nil {
		return config, program.Trace(err)
	}
	for _, text := range loaded.Warnings {
		config.Warnings = append(config.Warnings, diag.Diagnostic{Message: filepath.Base(options.Path) + ": " + text, Warning: true})
	}
	var refusals []error
	for _, text := range loaded.Refusals {
		refusals = append(refusals, diag.Diagnostic{Message: filepath.Base(options.Path) + ": " + text})
	}
	return config, errors.Join(refusals...)
}

// Diagnose places an error from one of the config's functions.
func (c *Config) Diagnose(err error) diag.Diagnostic { return c.Plugins.program.Trace(err) }

func (o Options) loadEnv(args struct {
	Mode, Dir       string
	Prefixes, Added []string
}) (map[string]string, error) {
	return o.LoadEnv(args.Mode, args.Dir, args.Prefixes, args.Added)
}

// standIn replaces the packages whose work esvue does itself: that captures their options and saves loading them.
func (o Options) standIn(specifier string) string {
	kind := ""
	switch specifier {
	case "vite", "vitest/config", "@vitejs/plugin-vue", "@vitejs/plugin-vue-jsx", "@tailwindcss/vite", "vite-plugin-vue-devtools":
		kind = specifier
	}
	if slices.Contains(o.Skip, specifier) {
		kind = "skipped"
	}
	if kind == "" {
		return ""
	}
	return `module.exports = globalThis[Symbol.for("esvue.standIn")](` + js.Quote(kind) + ")"
}

func request(module, export string, args any) node.Request {
	return node.Request{Scripts: node.Scripts{Package: "node/viteconfig", Files: scriptFiles}, Module: module, Export: export, Args: args}
}
