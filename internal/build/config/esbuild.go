package config

import (
	"cmp"
	"errors"
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/evanw/esbuild/pkg/cli"

	"github.com/esvue/esvue/internal/build/urls"
)

// defaultTargets are the browsers of Vite's "baseline-widely-available".
const defaultTargets = "chrome111,edge111,firefox114,safari16.4,ios16.4"

// defaultFlags come before the caller's. They are flags because esbuild's options cannot tell "off" from "not set".
func (c *Config) defaultFlags() []string {
	flags := []string{"--bundle", "--format=esm", "--splitting", "--jsx=automatic", "--jsx-import-source=vue"}
	flags = append(flags, "--outdir="+cmp.Or(c.Outdir, "dist"))
	switch {
	case c.Dev:
		return flags
	case c.ssrInWebWorker:
		return flags
	case c.SSR:
		return append(flags, "--platform=node")
	case c.BuildsEntries():
		return append(flags, "--minify")
	}
	return append(flags, "--minify", "--target="+defaultTargets)
}

// configureEsbuild settles c.Esbuild, and those of the options that esbuild's flags may set too.
func (c *Config) configureEsbuild() error {
	o := &c.Options
	build, err := cli.ParseBuildOptions(append(c.defaultFlags(), o.EsbuildFlags...))
	if err != nil {
		return err
	}
	build.AbsWorkingDir = o.Root
	build.Metafile = build.Metafile || o.Metafile != "" || o.Report != ""
	if build.Platform == api.PlatformDefault {
		build.Platform = api.PlatformBrowser
	}
	if o.Esbuild != nil {
		o.Esbuild(&build)
	}
	build.Write, build.LogLevel = false, api.LogLevelSilent
	if err := c.configureOutput(&build); err != nil {
		return err
	}
	c.define(&build)
	c.configureResolution(&build)
	c.Esbuild, c.sheetEsbuild = build, build
	c.sheetEsbuild.MinifyIdentifiers = false // as in the linker's run; see FinishCSS
	return c.configureSheets()
}

// configureSheets gives sheets a minifying and targets of their own, if the config asks for that.
func (c *Config) configureSheets() error {
	if c.sheetFlags == nil {
		return nil
	}
	own, err := cli.ParseBuildOptions(append(c.defaultFlags(), c.sheetFlags...))
	c.sheetEsbuild.MinifyWhitespace, c.sheetEsbuild.MinifySyntax, c.sheetEsbuild.Engines = own.MinifyWhitespace, own.MinifySyntax, own.Engines
	c.sheetEsbuild.Target = own.Target
	return err
}

func (c *Config) configureOutput(build *api.BuildOptions) error {
	o := &c.Options
	if build.Format != api.FormatESModule || build.Outfile != "" {
		build.Splitting = false
	}
	if o.Base == "" {
		o.Base = urls.NormalizeBase(cmp.Or(build.PublicPath, "/"), c.Dev)
		c.Anywhere = c.BuildsEntries() && build.PublicPath == "" && !o.SSR
	}
	o.Outdir = c.Absolute(build.Outdir)
	build.Outdir = o.Outdir
	if build.Outfile != "" && c.BuildsEntries() {
		build.Outfile, build.Outdir = c.Absolute(build.Outfile), ""
		o.Outdir = filepath.Dir(build.Outfile)
	}

	switch {
	case c.Dev:
		build.MinifyWhitespace, build.MinifyIdentifiers, build.MinifySyntax = false, false, false
		build.Format, build.Splitting, build.Sourcemap = api.FormatESModule, true, api.SourceMapLinked
		build.EntryNames, build.ChunkNames, build.PublicPath, build.Outfile = "", "", "", ""
	case c.BuildsEntries():
		if build.Outfile != "" && len(o.Entries) > 1 {
			return errors.New("--outfile takes one entry: for several, use --outdir")
		}
	case build.Format != api.FormatESModule || build.Outfile != "" || !build.Bundle:
		return errors.New("a page is built as ES modules in a folder: for another --format or an --outfile, name its scripts as entries")
	case build.MinifyWhitespace && build.LegalComments == api.LegalCommentsDefault:
		build.LegalComments = api.LegalCommentsNone // as in Vite, which has License for them
	}
	return c.configureOutputs(build)
}
