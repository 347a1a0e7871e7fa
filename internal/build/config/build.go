package config

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"github.com/esvue/esvue/internal/node"
	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/project/paths"
)

// takeBuild fills in the options from the Vite config's "build" and "ssr".
func (c *Config) takeBuild() {
	o, s := &c.Options, &c.vite.Build
	if len(o.Inputs) == 0 && len(o.Entries) == 0 {
		c.takeInputs()
	}
	fill(&o.Outdir, s.OutDir)
	fill(&o.KeepOutdir, s.KeepOutDir)
	fill(&o.EmptyOutdir, s.EmptyOutDir)
	fill(&o.NoWrite, s.NoWrite)
	fill(&o.NoCopyPublic, s.SkipPublicDir)
	fill(&o.AssetsDir, s.AssetsDir)
	fill(&o.Manifest, s.Manifest)
	fill(&o.SSRManifest, s.SSRManifest)
	fill(&o.License, s.License)
	fill(&o.SingleCSS, s.SingleCSS)
	fill(&o.NoModulePreload, s.NoModulePreload)
	fill(&o.ModuleWorkers, s.Outputs[len(s.Outputs)-1].Format == "es")
	if s.Inline != 0 && o.AssetsInlineLimit == 0 {
		c.Inline = func(file string) (*bool, error) {
			return node.Invoke[*bool](c.Node, s.Inline, filepath.ToSlash(file))
		}
	}
	fill(&o.AssetsInlineLimit, cmp.Or(s.InlineLimit, -1))
	if c.Dev {
		return
	}
	c.Signature = s.Signature
	if s.BuiltURL != 0 {
		c.BuiltURL = c.builtURL
	}
	if s.Preloads != 0 {
		c.Preloads = func(file string, dependencies []string, host string) ([]string, error) {
			return node.Invoke[[]string](c.Node, s.Preloads, file, append([]string{}, dependencies...), hostOf(host))
		}
	}
	if s.Library != nil {
		o.Library = &Library{Name: s.Library.Name, FileName: s.Library.FileName, CSSFileName: s.Library.CSSFileName}
	}
	if s.SSR != nil {
		c.takeSSR()
	}
}

func (c *Config) takeInputs() {
	o := &c.Options
	o.InputNames = map[string]string{}
	for _, input := range c.vite.Build.Inputs {
		file := c.Absolute(input.Path)
		if !paths.Exists(file) && strings.HasPrefix(input.Path, "/") {
			file = filepath.Join(o.Root, input.Path)
		}
		if fromWorkDir, err := filepath.Abs(input.Path); err == nil && !paths.Exists(file) && paths.Exists(fromWorkDir) {
			file = fromWorkDir
		}
		file = new(fscache.FS).RealPath(file)
		o.Inputs = append(o.Inputs, file)
		o.InputNames[c.Relative(file)] = input.Name
	}
	c.inputsFromVite = true
}

func (c *Config) takeSSR() {
	o, s := &c.Options, c.vite.Build.SSR
	o.SSR, c.ssrInWebWorker = true, s.WebWorker
	c.NoAssetFiles = c.inputsFromVite && !s.EmitAssets
	fillList(&o.SSRExternal, s.External)
	fillList(&o.SSRNoExternal, s.NoExternal)
}

// hostOf describes a file of the output to the config's functions.
func hostOf(file string) map[string]any {
	kind := strings.TrimPrefix(path.Ext(file), ".")
	if kind != "html" && kind != "css" {
		kind = "js"
	}
	return map[string]any{"hostId": file, "hostType": kind}
}

func (c *Config) builtURL(file, host string, public bool) (BuiltURL, error) {
	about := hostOf(host)
	about["type"], about["ssr"] = "asset", c.SSR
	if public {
		about["type"] = "public"
	}
	return node.Invoke[BuiltURL](c.Node, c.vite.Build.BuiltURL, file, about)
}
