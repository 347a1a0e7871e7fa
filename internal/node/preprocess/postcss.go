package preprocess

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/esvue/esvue/internal/node"
	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/text/splice"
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
	config := j.runner.postCSS()
	if config == nil {
		return nil
	}
	if config.broken != nil {
		return config.broken
	}
	// Plugins keep state by file name, so each block needs its own.
	from := j.source.Path + j.source.Query
	if j.source.File != nil && LangOf(j.source.Path) == "" {
		from += fmt.Sprintf("?vue&type=style&at=%d&lang.css", j.source.Offset)
	}
	err := j.call(j.runner.node, "postcss", map[string]any{"config": config, "from": from, "parts": j.parts}, node.Handlers{"rebase": node.Typed(j.rebaseValues)})
	if thrown, ok := errors.AsType[*node.Error](err); ok && config.Program != nil && thrown.File == config.Path {
		return config.Program.Trace(err)
	}
	return err
}

// A part is some of a sheet with @import rules, for PostCSS to join: text from one file, the start of an at-rule that
// wraps an import, or the end of some of those.
type part struct {
	File   string `json:"file"`
	Text   string `json:"text"`
	Opens  string `json:"opens"`
	Closes int    `json:"closes"`
}

// rebaseValues makes the URLs in values from other files right for the job's own. That waits for PostCSS's plugins,
// which read them from where they were written, and may write more.
func (j *job) rebaseValues(values []importedFile) ([]string, error) {
	rebased := make([]string, len(values))
	for i, value := range values {
		editor := splice.Editor{Source: value.Text}
		j.rebase(&editor, value.Path)
		rebased[i], _ = editor.Apply(false)
	}
	return rebased, nil
}
