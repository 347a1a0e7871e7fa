package pipeline

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/build/asset"
	"github.com/esvue/esvue/internal/build/resolve"
	"github.com/esvue/esvue/internal/build/urls"
	"github.com/esvue/esvue/internal/node/preprocess"
	"github.com/esvue/esvue/internal/web/media"
	"github.com/esvue/esvue/plugin"
)

func (p *Pipeline) isAsset(file string, query urls.Query) bool {
	if query.Has("url") {
		return true
	}
	if loader, ok := p.Config.Esbuild.Loader[filepath.Ext(file)]; ok {
		return loader == api.LoaderFile
	}
	isIncluded := p.Config.AssetsInclude != nil && preprocess.LangOf(file) == "" && p.Config.AssetsInclude(file)
	return isIncluded || media.Type(file) != ""
}

// assetModule returns a script that exports a file's URL.
func (p *Pipeline) assetModule(module *plugin.Module, query urls.Query) (string, error) {
	url, err := p.FileURL(module, module.Path, query, asset.InlineIfSmall)
	return exportDefault(p.Assets.Expression(url)), err
}

// FileURL returns what stands for the URL of a file. A style sheet is compiled first, and importer then depends on all
// that it was made from.
func (p *Pipeline) FileURL(importer *plugin.Module, file string, query urls.Query, inline asset.Inlining) (string, error) {
	if preprocess.LangOf(file) != "" {
		return p.sheetURL(importer, file)
	}
	return p.Assets.URL(file, query, inline)
}

// ReferenceURL returns what stands for a URL that a sheet or a script wrote, and the file that it names. Both are "" if
// there is no such file, as for a URL that the server answers.
func (p *Pipeline) ReferenceURL(written, importer string, inline asset.Inlining) (url, file string, err error) {
	if url, ok := p.Assets.PublicURL(written); ok {
		return url, "", nil
	}
	found := p.FindReference(written, importer)
	if found.Path == "" {
		return "", "", nil
	}
	url, err = p.Assets.URL(found.Path, urls.Query(found.Suffix), inline)
	return url, found.Path, err
}

// FindReference finds the file that a URL names.
func (p *Pipeline) FindReference(written, importer string) resolve.Result {
	rest := strings.TrimPrefix(written, "#") // at the start it begins an alias, not a fragment
	_, suffix := urls.Split(rest)
	name := strings.TrimSuffix(written, suffix)
	for _, specifier := range []string{urls.Unescape(name), name, strings.TrimPrefix(name, "~")} {
		if specifier == "" || strings.HasSuffix(specifier, "/") {
			break
		}
		found := p.FindFile(specifier, importer, resolve.URL)
		// A URL gets no extension added, as an import does.
		if found.Path != "" && (filepath.Ext(found.Path) == path.Ext(specifier) || media.Type(found.Path) != "") {
			return resolve.Result{Path: found.Path, Suffix: suffix}
		}
	}
	return resolve.Result{}
}
