package preprocess

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/esvue/esvue/internal/node"
	"github.com/esvue/esvue/internal/text/sourcemap"
	"github.com/esvue/esvue/internal/text/splice"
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
	j.watch(path)
	file := j.partial(path)
	j.note(question{Ask: "partial", Specifier: path}, file.hash)
	j.mu.Lock()
	defer j.mu.Unlock()
	j.rebased = j.rebased || file.hasURLs
	return &importedFile{path, file.text}, file.err
}

// partial returns an imported file with its URLs made right for the job's own.
func (j *job) partial(path string) viewedFile {
	file := j.finder.view.file(path)
	if !file.hasURLs {
		return file
	}
	return j.finder.view.partials.Get([2]string{path, filepath.Dir(j.source.Path)}, func() viewedFile {
		editor := splice.Editor{Source: file.text}
		j.rebase(&editor, path)
		file.text, _ = editor.Apply(false)
		file.hash = hashOf(file.text)
		return file
	})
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
