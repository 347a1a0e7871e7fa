package preprocess

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/esvue/esvue/internal/fscache"
	"github.com/esvue/esvue/internal/node"
)

// A postCSSConfig says where PostCSS's plugins and options come from: a handle, a program, or a file of data.
type postCSSConfig struct {
	Root    string        `json:"root"`
	Mode    string        `json:"mode"`
	Inline  node.Handle   `json:"inline"`
	Path    string        `json:"path"`
	Program *node.Program `json:"program"`

	broken error
}

// postCSSNames lists the names that a PostCSS config may have, best first.
func postCSSNames() []string {
	return strings.Fields(`package.json .postcssrc .postcssrc.json .postcssrc.yaml .postcssrc.yml
		.postcssrc.ts .postcssrc.cts .postcssrc.mts .postcssrc.js .postcssrc.cjs .postcssrc.mjs
		postcss.config.ts postcss.config.cts postcss.config.mts postcss.config.js postcss.config.cjs postcss.config.mjs`)
}

// ConfigFiles lists the files that make up the PostCSS config, or would. After a change to one, use a new Runner.
func (r *Runner) ConfigFiles() []string {
	var files []string
	for _, name := range postCSSNames() {
		files = append(files, filepath.Join(r.options.Root, name))
	}
	if config := r.postCSS(); config != nil && config.Program != nil {
		files = append(files, config.Program.Files...)
	} else if config != nil && config.Path != "" {
		files = append(files, config.Path)
	}
	return files
}

// findPostCSS returns nil if the project has no PostCSS config.
func (r *Runner) findPostCSS() *postCSSConfig {
	config := &postCSSConfig{Root: r.options.Root, Mode: modeOf(r.options), Inline: r.options.Config.PostCSS}
	if r.options.Config.NoPostCSS {
		return nil
	}
	if config.Inline != 0 {
		return config
	}
	start := cmp.Or(r.options.Config.PostCSSDir, r.options.Root)
	if config.Path = newFinder(r.options).postCSSFile(start); config.Path == "" {
		return nil
	}
	if ext := filepath.Ext(config.Path); strings.HasSuffix(ext, "js") || strings.HasSuffix(ext, "ts") {
		config.Program, config.broken = node.Bundle(config.Path, node.BundleOptions{Check: r.options.CheckConfig})
	}
	return config
}

// postCSSFile looks from start up to the root of the workspace.
func (f *finder) postCSSFile(start string) string {
	if f.fs.IsFile(start) {
		return start
	}
	last := f.workspaceRoot()
	for dir := range fscache.Ancestors(start) {
		for _, name := range postCSSNames() {
			path := filepath.Join(dir, name)
			if f.fs.IsFile(path) && (name != "package.json" || f.packages.In(dir).Field("postcss").Kind() == '{') {
				return path
			}
		}
		if dir == last {
			break
		}
	}
	return ""
}

func (f *finder) workspaceRoot() string {
	for dir := range fscache.Ancestors(f.root) {
		p := f.packages.In(dir)
		if p != nil && p.Field("workspaces").Kind() != 0 ||
			f.fs.IsFile(filepath.Join(dir, "pnpm-workspace.yaml")) || f.fs.IsFile(filepath.Join(dir, "lerna.json")) {
			return dir
		}
	}
	if p := f.packages.Around(f.root); p != nil {
		return p.Dir
	}
	return f.root
}

func (j *job) postCSS() error {
	config, sugar := j.runner.postCSS(), j.source.Lang == "sss"
	if config == nil && !sugar {
		return nil
	}
	if config != nil && config.broken != nil {
		return config.broken
	}
	// Plugins keep state by file name, so each block needs its own.
	from := j.source.Path
	if j.source.File != nil && LangOf(from) == "" {
		from += fmt.Sprintf("?vue&type=style&at=%d&lang.css", j.source.Offset)
	}
	err := j.call(j.runner.node, "postcss", map[string]any{"config": config, "from": from, "sugar": sugar}, nil)
	if thrown, ok := errors.AsType[*node.Error](err); ok && config != nil && config.Program != nil && thrown.File == config.Path {
		return config.Program.Trace(err)
	}
	return err
}
