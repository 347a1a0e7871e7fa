package preprocess

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/esvue/esvue/internal/node"
	"github.com/esvue/esvue/internal/sourcemap"
	"github.com/esvue/esvue/internal/splice"
)

// preprocess runs the tool of the source's language.
func (j *job) preprocess() error {
	lang := j.source.Lang
	if isPlain(lang) {
		return nil
	}
	if lang == "sss" {
		return j.call(j.runner.node, "sugarss", map[string]any{}, nil)
	}
	language := j.runner.options.Config.Languages[lang]
	if prelude := j.runner.options.SassPrelude; prelude != "" && (lang == "scss" || lang == "sass") {
		language.Prelude, language.Prepare = prelude, 0
	}
	if err := j.prepare(language); err != nil {
		return err
	}
	switch lang {
	case "scss", "sass":
		return j.sass(language)
	case "less":
		return j.call(j.runner.node, "less", map[string]any{"options": language.Options}, node.Handlers{"load": node.Typed(j.loadLess)})
	case "styl", "stylus":
		return j.call(j.runner.node, "stylus", map[string]any{"options": language.Options}, nil)
	}
	return fmt.Errorf("%q is not a known style language: use css, postcss, scss, sass, less or stylus", lang)
}

// prepare applies additionalData.
func (j *job) prepare(language Language) error {
	if language.Prelude != "" {
		j.edit(func(e *splice.Editor) { e.InsertAfter(0, language.Prelude+"\n") })
	}
	if language.Prepare == 0 {
		return nil
	}
	raw, err := node.Invoke[json.RawMessage](j.runner.node, language.Prepare, j.code, filepath.ToSlash(j.source.Path))
	if err != nil {
		return err
	}
	var prepared struct{ Content string }
	if json.Unmarshal(raw, &prepared.Content) != nil && json.Unmarshal(raw, &prepared) != nil {
		return fmt.Errorf("additionalData returned %s, where text was expected", raw)
	}
	if before, after, kept := strings.Cut(prepared.Content, j.code); kept {
		j.edit(func(e *splice.Editor) {
			e.InsertAfter(0, before)
			e.InsertBefore(int32(len(e.Source)), after)
		})
	} else {
		j.advance(prepared.Content, &sourcemap.Map{})
	}
	return nil
}

// An importedFile is a partial, ready for the tool that asked for it.
type importedFile struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

func (j *job) loadPartial(path string) (*importedFile, error) {
	text, err := j.read(path)
	e := splice.Editor{Source: text}
	j.rebase(&e, path)
	text, _ = e.Apply(false)
	return &importedFile{path, text}, err
}

func (j *job) loadLess(args struct{ Specifier, Dir string }) (*importedFile, error) {
	path := j.finder.find(lessDialect(), args.Specifier, args.Dir)
	if path == "" {
		return nil, nil // Less goes on with its own paths
	}
	return j.loadPartial(path)
}

func (j *job) pug() error {
	if lang := j.source.Lang; lang != "pug" && lang != "jade" {
		return fmt.Errorf("%q is not a known template language: use html or pug", lang)
	}
	return j.call(j.runner.node, "pug", map[string]any{"options": j.runner.options.Config.Languages["pug"].Options}, nil)
}

// wantsTailwind says whether Tailwind 4 might do anything with a sheet. Without a Vite config to ask for it, it runs
// if it is installed and the sheet clearly uses it.
func (r *Runner) wantsTailwind(lang, text string) bool {
	has := func(words ...string) bool {
		for _, word := range words {
			if strings.Contains(text, word) {
				return true
			}
		}
		return false
	}
	if lang != "" && lang != "css" {
		return false
	}
	clearly := func() bool { return has(`"tailwindcss`, `'tailwindcss`, "@tailwind ", "@reference", "@apply") }
	if config := r.options.Config; config.Loaded {
		return config.Tailwind && (clearly() || has("@import", "@variant", "@plugin", "@config", "theme(", "--spacing(", "--alpha("))
	}
	return clearly() && r.postCSS() == nil && r.tailwindInstalled()
}

func (j *job) tailwind() error {
	if !j.runner.wantsTailwind(j.source.Lang, j.code) {
		return nil
	}
	find := func(args struct {
		Specifier, Dir string
		Script         bool
	}) (string, error) {
		if args.Script {
			return j.finder.aliased(args.Specifier, args.Dir), nil
		}
		return j.finder.find(cssDialect(), args.Specifier, args.Dir), nil
	}
	watch := func(paths []string) (any, error) {
		j.watch(paths...)
		return nil, nil
	}
	return j.call(j.runner.node, "tailwind", map[string]any{"optimize": j.runner.options.Production},
		node.Handlers{"find": node.Typed(find), "watch": node.Typed(watch)})
}
