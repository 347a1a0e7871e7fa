package output

import (
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/build/urls"
	"github.com/esvue/esvue/internal/node/viteconfig"
	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/internal/text/sourcemap"
)

// finishFile gives a script or a sheet its contents, with a comment that leads to its map. It returns the map's file, if any.
func (r *rendering) finishFile(file *outputFile, code string, sourceMap *sourcemap.Map) (maps []*outputFile) {
	if sourceMap == nil {
		file.Contents = []byte(code)
		return nil
	}
	var debugID string
	if r.options.SourcemapDebugIDs {
		digits := fmt.Sprintf("%016x%016x", xxhash.Sum64String(code), xxhash.Sum64String(file.Path))
		debugID = digits[:8] + "-" + digits[8:12] + "-4" + digits[13:16] + "-8" + digits[17:20] + "-" + digits[20:]
		code += "//# debugId=" + debugID + "\n"
	}
	file.sourceMap = r.encodeMap(file.Path, sourceMap, debugID)
	mode, url := r.Config.Esbuild.Sourcemap, urls.Escape(path.Base(file.Path))+".map"
	if base := r.options.SourcemapBaseURL; base != "" {
		url = strings.TrimSuffix(base, "/") + "/" + urls.Escape(file.Path) + ".map"
	}
	if mode != api.SourceMapInline && !r.isInline {
		maps = []*outputFile{{File: File{Path: file.Path + ".map", Contents: file.sourceMap}, name: file.name + ".map"}}
	}
	switch {
	case mode == api.SourceMapInline || mode == api.SourceMapInlineAndExternal:
		code += mapComment(sourcemap.URL(file.sourceMap), file.chunk == nil)
	case mode == api.SourceMapLinked && !r.isInline:
		code += mapComment(url, file.chunk == nil)
	}
	file.Contents = []byte(code)
	return maps
}

func mapComment(url string, isCSS bool) string {
	if isCSS {
		return "/*# sourceMappingURL=" + url + " */\n"
	}
	return "//# sourceMappingURL=" + url + "\n"
}

// encodeMap writes the map of a file, with the paths of its sources starting from there.
func (r *rendering) encodeMap(file string, sourceMap *sourcemap.Map, debugID string) []byte {
	folder := filepath.Join(r.dir, path.Dir(file))
	names := make([]string, len(sourceMap.Sources))
	described := make([]viteconfig.Source, len(names))
	for i, source := range sourceMap.Sources {
		if names[i] = source.Name; filepath.IsAbs(source.Name) {
			names[i] = paths.Relative(folder, source.Name)
		}
		described[i] = viteconfig.Source{Name: names[i], Ignored: strings.Contains(names[i], "node_modules")}
	}
	if r.options.Asks.Sources {
		var err error
		if described, err = r.hooks.DescribeSources(file+".map", names); r.fail(err) {
			return nil
		}
	}
	fields := struct {
		File       string `json:"file"`
		SourceRoot string `json:"sourceRoot,omitempty"`
		DebugID    string `json:"debugId,omitempty"`
		IgnoreList []int  `json:"ignoreList,omitempty"`
	}{File: path.Base(file), SourceRoot: r.Config.Esbuild.SourceRoot, DebugID: debugID}
	for i, source := range described {
		if sourceMap.Sources[i].Name = source.Name; source.Ignored {
			fields.IgnoreList = append(fields.IgnoreList, i)
		}
	}
	more, err := json.Marshal(fields)
	r.fail(err)
	encoded := sourceMap.JSON()
	return slices.Concat(encoded[:len(encoded)-len("}")], []byte(","), more[len("{"):])
}
