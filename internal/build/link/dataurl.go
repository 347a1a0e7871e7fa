package link

import (
	"encoding/base64"
	"net/url"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// dataNamespace holds the modules that are imported by a data URL. esbuild's own names for them are cut short, and so
// do not tell them apart.
const dataNamespace = "data-url"

// resolveDataURL names a module by a digest of its URL.
func resolveDataURL(found api.ResolveResult) api.OnResolveResult {
	return api.OnResolveResult{Path: digestOf(found.Path)[:16], Namespace: dataNamespace, PluginData: found.Path}
}

func loadDataURL(text string) (api.OnLoadResult, error) {
	header, data, _ := strings.Cut(text, ",")
	result := api.OnLoadResult{Loader: api.LoaderJS}
	switch {
	case strings.Contains(header, "application/json"):
		result.Loader = api.LoaderJSON
	case strings.Contains(header, "text/css"):
		result.Loader = api.LoaderCSS
	}
	if strings.HasSuffix(header, ";base64") {
		decoded, err := base64.StdEncoding.DecodeString(data)
		result.Contents = new(string(decoded))
		return result, err
	}
	decoded, err := url.PathUnescape(data)
	result.Contents = &decoded
	return result, err
}
