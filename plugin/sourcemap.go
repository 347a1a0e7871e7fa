package plugin

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/bundler/loaders"
	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/internal/text/sourcemap"
)

// sourceMapComment composes the module's maps into the comment from which esbuild reads an input's map.
func (m *Module) sourceMapComment() (string, error) {
	whole, err := m.wholeMap()
	if err != nil {
		return "", err
	}
	switch loader := m.Loader; {
	case loaders.IsScript(loader):
		return "\n//# sourceMappingURL=" + sourcemap.URL(whole) + "\n", nil
	case loader == api.LoaderCSS, loader == api.LoaderLocalCSS, loader == api.LoaderGlobalCSS:
		return "\n/*# sourceMappingURL=" + sourcemap.URL(whole) + " */\n", nil
	}
	return "", nil
}

func (m *Module) wholeMap() ([]byte, error) {
	if len(m.Maps) == 1 && m.Maps[0] == m.compilerMap { // it is as esbuild wants it already
		return []byte(m.compilerMap), nil
	}
	var whole *sourcemap.Map
	for _, text := range m.Maps {
		later, err := sourcemap.Decode([]byte(text))
		if err != nil {
			return nil, err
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
		whole.Sources[i].Name = sourceName(source.Name)
	}
	return whole.JSON(), nil
}

// ownSource finds, among the sources of a step's map, the text that the step was given. Without one it is -1: a
// sheet of nothing but imports has none.
func (m *Module) ownSource(step *sourcemap.Map) int {
	own := slices.IndexFunc(step.Sources, func(source sourcemap.Source) bool {
		name := filepath.FromSlash(source.Name)
		return name == m.Path || source.Name == sourceName(m.Path) || strings.HasPrefix(name, m.Path+"?")
	})
	if own < 0 && len(step.Sources) == 1 && !filepath.IsAbs(step.Sources[0].Name) {
		return 0
	}
	return own
}

// sourceName is how a map names a file to esbuild, which would take a path's "#" and "%" for those of a URL.
func sourceName(path string) string {
	if !filepath.IsAbs(path) {
		return path
	}
	return paths.ToURL(path)
}
