package config

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/node/viteconfig"
	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/project/packagejson"
)

// An Output is one form in which a build is written. Its patterns and Dir are filled in.
type Output = viteconfig.Output

var formatNames = map[api.Format]string{api.FormatESModule: "es", api.FormatCommonJS: "cjs", api.FormatIIFE: "iife"}

// configureOutputs settles c.Outputs and c.WorkerOutput. Flags come first, then the options, then the Vite config.
func (c *Config) configureOutputs(build *api.BuildOptions) error {
	outputs, worker := c.givenOutputs()
	if c.BuildsEntries() {
		outputs = []Output{c.entriesOutput(outputs[0], build)}
	}
	for i := range outputs {
		output := &outputs[i]
		// An output keeps a folder of its own only if the config names several.
		if output.Dir = c.Absolute(output.Dir); c.vite == nil || len(outputs) == 1 || output.Dir == c.Absolute(c.vite.Build.OutDir) {
			output.Dir = c.Outdir
		}
		output.Name = cmp.Or(build.GlobalName, output.Name)
		output.PreserveModules = output.PreserveModules || c.PreserveModules
		output.Inline = output.Inline || !build.Splitting || output.Format == "iife" || output.Format == "umd" || c.ssrInWebWorker
		if err := c.checkOutput(output); err != nil {
			return err
		}
		if err := c.fillNames(output, build); err != nil {
			return err
		}
		c.Outputs = append(c.Outputs, output)
	}
	worker.Worker, worker.Format, worker.Inline = true, "iife", worker.Inline || !c.ModuleWorkers
	if c.ModuleWorkers {
		worker.Format = "es"
	}
	hashed := path.Join(c.AssetsDir, "[name]-[hash]")
	fill(&worker.EntryNames, hashed+".js")
	fill(&worker.ChunkNames, hashed+".js")
	fill(&worker.AssetNames, cmp.Or(c.AssetNames, hashed+"[extname]"))
	c.WorkerOutput = &worker
	c.EntryNames, c.ChunkNames, c.AssetNames = outputs[0].EntryNames, outputs[0].ChunkNames, outputs[0].AssetNames
	return nil
}

func (c *Config) givenOutputs() (outputs []Output, worker Output) {
	if c.vite != nil {
		all := slices.Clone(c.vite.Build.Outputs)
		return all[:len(all)-1], all[len(all)-1]
	}
	if c.Library == nil {
		return []Output{{Format: "es"}}, Output{}
	}
	formats := c.Library.Formats
	if formats == nil && len(c.Inputs) > 1 {
		formats = []string{"es", "cjs"}
	} else if formats == nil {
		formats = []string{"es", "umd"}
	}
	for _, format := range formats {
		outputs = append(outputs, Output{Format: format, Name: c.Library.Name})
	}
	return outputs, Output{}
}

// entriesOutput names and formats files as esbuild's flags say.
func (c *Config) entriesOutput(output Output, build *api.BuildOptions) Output {
	extension := cmp.Or(build.OutExtension[".js"], ".js")
	output.Format, output.Exports, output.ESModule = formatNames[build.Format], "named", new(true)
	output.EntryNames, output.ChunkNames = "[dir]/[name]"+extension, "[name]-[hash]"+extension
	if build.Outfile != "" {
		output.EntryNames = filepath.Base(build.Outfile)
	}
	output.PreserveModules, output.Asks.ChunkNames = false, false
	return output
}

func (c *Config) checkOutput(output *Output) error {
	isScript := output.Format == "iife" || output.Format == "umd"
	switch {
	case !isScript && output.Format != "es" && output.Format != "cjs":
		return fmt.Errorf(`there is no format %q: choose "es", "cjs", "umd" or "iife"`, output.Format)
	case output.PreserveModules && output.Inline:
		return errors.New("preserveModules makes many files, and cannot go with a format or a setting that makes one")
	case c.Library != nil && isScript && len(c.Inputs) > 1:
		return fmt.Errorf("a library in the format %q has one entry, and this one has %d", output.Format, len(c.Inputs))
	case c.Library != nil && isScript && output.Name == "":
		return fmt.Errorf("a library in the format %q needs a name for its global variable: set build.lib.name, or pass --global-name", output.Format)
	}
	return nil
}

func (c *Config) fillNames(output *Output, build *api.BuildOptions) error {
	extension := cmp.Or(build.OutExtension[".js"], c.extensionOf(output.Format))
	hashed := path.Join(c.AssetsDir, "[name]-[hash]")
	entries, chunks, assets := hashed+extension, hashed+extension, hashed+"[extname]"
	switch {
	case c.Library != nil:
		entries, chunks, assets = c.libraryName(output)+extension, "[name]-[hash]"+extension, "[name][extname]"
	case c.SSR:
		entries = "[name]" + extension
	}
	choose := func(pattern *string, flag, flagExtension, option, usual string) (isCallers bool) {
		if flag != "" {
			option = flag + flagExtension
		}
		*pattern = cmp.Or(option, *pattern, usual)
		return option != ""
	}
	ownEntries := choose(&output.EntryNames, build.EntryNames, extension, c.EntryNames, entries)
	ownChunks := choose(&output.ChunkNames, build.ChunkNames, extension, c.ChunkNames, chunks)
	ownAssets := choose(&output.AssetNames, build.AssetNames, "[extname]", c.AssetNames, assets)
	output.Fixed.Entries, output.Fixed.Chunks, output.Asks.AssetNames = ownEntries, ownChunks, output.Asks.AssetNames && !ownAssets
	for _, pattern := range []string{output.EntryNames, output.ChunkNames, output.AssetNames} {
		if !filepath.IsLocal(strings.ReplaceAll(pattern, ":", "")) {
			return fmt.Errorf("the pattern for file names %q would be outside the output folder", pattern)
		}
	}
	return nil
}

// extensionOf returns the extension by which Node knows a format, in a library or on a server.
func (c *Config) extensionOf(format string) string {
	if c.Library == nil && (!c.SSR || c.ssrInWebWorker || c.BuildsEntries()) {
		return ".js"
	}
	var kind string
	if own := c.ownPackage(); own != nil {
		kind = own.Field("type").Text()
	}
	switch {
	case kind == "module" && (format == "cjs" || format == "umd"):
		return ".cjs"
	case kind != "module" && format == "es":
		return ".mjs"
	}
	return ".js"
}

func (c *Config) ownPackage() *packagejson.Package {
	return packagejson.NewCache(new(fscache.FS)).Around(c.Root)
}

// packageName returns the name of the project's package without its scope, or "".
func (c *Config) packageName() string {
	if own := c.ownPackage(); own != nil && own.Name != "" {
		return path.Base(own.Name)
	}
	return ""
}

// libraryName returns the pattern for a library's entries, less the extension.
func (c *Config) libraryName(output *Output) string {
	name := c.Library.FileName
	isSole := len(c.Inputs) == 1 && (c.vite == nil || !c.vite.Build.Library.NamedEntries)
	if name == "" && isSole && !output.PreserveModules {
		name = c.packageName()
	}
	if name = cmp.Or(name, "[name]"); output.Format == "umd" || output.Format == "iife" {
		return name + "." + output.Format
	}
	return name
}

// SingleCSSName returns the name of the file that holds all CSS.
func (c *Config) SingleCSSName() string {
	if c.Library == nil {
		return "style.css"
	}
	return cmp.Or(c.Library.CSSFileName, c.Library.FileName, c.packageName(), "style") + ".css"
}
