package plugin

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/sourcemap"
)

// sourceMapComment composes the module's maps into the comment from which esbuild reads an input's map.
func (m *Module) sourceMapComment() (string, error) {
	var whole *sourcemap.Map
	for _, text := range m.Maps {
		later, err := sourcemap.Decode([]byte(text))
		if err != nil {
			return "", err
		}
		own := m.ownSource(later)
		switch {
		case own >= 0 && whole != nil:
			later = later.Through(own, whole)
		case own >= 0:
			later.Sources[own].Name = m.Path
		}
		whole = later
	}
	for i, source := range whole.Sources {
		if filepath.IsAbs(source.Name) {
			whole.Sources[i].Name = fileURL(source.Name)
		}
	}
	switch m.Loader {
	case api.LoaderJS, api.LoaderJSX, api.LoaderTS, api.LoaderTSX:
		return "\n//# sourceMappingURL=" + whole.URL() + "\n", nil
	case api.LoaderCSS, api.LoaderLocalCSS, api.LoaderGlobalCSS:
		return "\n/*# sourceMappingURL=" + whole.URL() + " */\n", nil
	}
	return "", nil
}

// ownSource finds, among the sources of a step's map, the text that the step was given. Without one it is -1: a
// sheet of nothing but imports has none.
func (m *Module) ownSource(step *sourcemap.Map) int {
	own := slices.IndexFunc(step.Sources, func(source sourcemap.Source) bool {
		name := filepath.FromSlash(source.Name)
		return name == m.Path || strings.HasPrefix(name, m.Path+"?")
	})
	if own < 0 && len(step.Sources) == 1 && !filepath.IsAbs(step.Sources[0].Name) {
		return 0
	}
	return own
}

// fileURL is how a map names a file to esbuild, which would take a path's "#" and "%" for those of a URL.
func fileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}
