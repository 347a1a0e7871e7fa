package pipeline

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/build/config"
	"github.com/esvue/esvue/internal/build/resolve"
	"github.com/esvue/esvue/internal/build/urls"
	"github.com/esvue/esvue/internal/node/preprocess"
	"github.com/esvue/esvue/internal/project/packagejson"
	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/internal/web/media"
	"github.com/esvue/esvue/plugin"
)

// VirtualNamespace is esbuild's namespace for the modules that are no files. Their paths are their ids.
const VirtualNamespace = "virtual"

// The ids of the built-in virtual modules start with these.
const (
	publicPrefix       = "\x00public:"        // and a URL: it exports that URL
	emptyPrefix        = "\x00empty:"         // and a specifier: it stands for what browsers do not get
	optionalPeerPrefix = "\x00optional-peer:" // and a specifier, "?", and the package that wants it: it throws
)

// preloadPolyfill is what the entries of pages from a backend import. It is empty here, as it only speeds up older browsers.
const preloadPolyfill = "\x00vite/modulepreload-polyfill"

// Resolve asks the aliases and all resolvers. Hooks see the values of ctx.
func (p *Pipeline) Resolve(ctx context.Context, request plugin.Import) (plugin.Resolved, error) {
	return p.resolveID(hookContext{Context: ctx, pipeline: p}, request)
}

// resolveImport resolves an import that is to be bundled. What no resolver knows gets a stand-in, where Vite has one.
func (p *Pipeline) resolveImport(c hookContext, request plugin.Import) (plugin.Resolved, error) {
	found, err := p.resolveID(c, request)
	if err != nil {
		return found, err
	}
	if found.ID == "" {
		return p.standIn(&c, request)
	}
	if !found.External && p.needsNodeInterop(request, found.ID) {
		found.ID = p.interopID(found.ID)
	}
	return found, nil
}

func (p *Pipeline) resolveID(c hookContext, request plugin.Import) (plugin.Resolved, error) {
	if external, err := p.Config.IsExternal(request, false); external || err != nil {
		return plugin.Resolved{ID: request.Specifier, External: true}, err
	}
	var alias *config.Alias
	if request.Specifier, alias = p.Config.ApplyAliases(request.Specifier); alias != nil && alias.Resolve != nil {
		if found, err := alias.Resolve(&c, request); found.ID != "" || err != nil {
			return found, err
		}
	}
	asking := c.asking
	for place, resolver := range p.resolvers {
		if slices.Contains(asking, place) {
			continue
		}
		if resolver.Name() != "" {
			c.asking = append(slices.Clip(asking), place)
		}
		found, err := resolver.(plugin.Resolver).ResolveID(&c, request)
		if err != nil {
			return plugin.Resolved{}, blame(resolver, "ResolveID", err)
		}
		c.asking = asking
		if found.ID == "" {
			continue
		}
		if !found.External {
			request.Specifier = found.ID
			found.External, err = p.Config.IsExternal(request, true)
		}
		return found, err
	}
	return plugin.Resolved{}, nil
}

// ResolveFile resolves by aliases, files and packages alone.
func (p *Pipeline) ResolveFile(request plugin.Import) (plugin.Resolved, error) {
	request.Specifier, _ = p.Config.ApplyAliases(request.Specifier)
	return p.resolveFile(request)
}

// resolveFile is the built-in resolver.
func (p *Pipeline) resolveFile(request plugin.Import) (plugin.Resolved, error) {
	specifier, files := request.Specifier, p.Files()
	if specifier == "" || specifier[0] == 0 || urls.IsRemote(specifier) && !strings.HasPrefix(specifier, "file:") {
		return plugin.Resolved{}, nil
	}
	if specifier == preloadPolyfill[1:] {
		return plugin.Resolved{ID: preloadPolyfill}, nil
	}
	if specifier[0] == '/' && !paths.Within(p.Config.Root, specifier) {
		if found := p.resolvePublic(specifier); found.ID != "" {
			return found, nil
		}
	}
	if p.Config.Esbuild.Platform == api.PlatformNode && resolve.IsNodeBuiltin(specifier) {
		return plugin.Resolved{ID: specifier, External: true}, nil
	}
	found := files.Resolve(specifier, p.importerFile(request), kindOf(request.Kind))
	switch {
	case found.Disabled:
		return plugin.Resolved{ID: emptyPrefix + specifier}, nil
	case p.staysImport(request, found):
		return plugin.Resolved{ID: specifier, External: true}, nil
	case found.Path == "":
		return plugin.Resolved{}, nil
	}
	resolved := plugin.Resolved{ID: filepath.ToSlash(found.Path) + found.Suffix}
	if !p.hasSideEffects(found.Path) {
		resolved.SideEffects = api.SideEffectsFalse
	}
	return resolved, nil
}

// hasSideEffects reports whether a file stays in the bundle though none of its exports is used. A style sheet is imported
// for its effect, whatever package.json says, but a CSS module only for its names.
func (p *Pipeline) hasSideEffects(file string) bool {
	if preprocess.LangOf(file) == "" {
		mayHave := p.Config.MayHaveSideEffects
		return p.Files().HasSideEffects(file) && (mayHave == nil || mayHave(filepath.ToSlash(file)))
	}
	return !p.isCSSModule(file) || p.Config.Dev || p.Config.BuildsEntries()
}

// importerFile returns the file that an import starts from, or "" for the root. A virtual module whose id is a path
// imports its neighbours from there, and packages from the root.
func (p *Pipeline) importerFile(request plugin.Import) string {
	namespace, file, _ := p.locate(request.Importer)
	if namespace == "file" {
		return file
	}
	if file, _, _ = strings.Cut(file, "?"); paths.IsRelativeImport(request.Specifier) || paths.Within(p.Config.Root, filepath.Clean(file)) {
		return file
	}
	if filepath.IsAbs(file) && p.Files().Packages.Around(filepath.Dir(file)) != nil {
		return file // as that of another package of a workspace
	}
	return ""
}

// staysImport reports whether an import names a package in a build that leaves those to Node.
func (p *Pipeline) staysImport(request plugin.Import, found resolve.Result) bool {
	specifier := request.Specifier
	leavesAll := p.Config.Esbuild.Packages == api.PackagesExternal
	if !leavesAll && !p.Config.SSR || len(p.workers) > 0 || request.Kind == api.ResolveEntryPoint {
		return false
	}
	if paths.IsRelativeImport(specifier) || filepath.IsAbs(specifier) || specifier[0] == '/' || specifier[0] == '#' {
		return false
	}
	if !leavesAll {
		// A package that is missing here may be there when the server runs.
		isForNode := slices.Contains([]string{"", ".js", ".mjs", ".cjs", ".node"}, filepath.Ext(found.Path)) && found.Suffix == ""
		return isForNode && p.Config.IsSSRExternal(specifier, paths.InNodeModules(found.Path) || found.Path == "" && p.Config.BuildsEntries())
	}
	name, _ := packagejson.Split(specifier)
	isOwnFile := found.Path != "" && p.Files().Packages.Installed(name, p.Config.Root) == nil && !paths.InNodeModules(found.Path)
	return found.Path != "" && !isOwnFile && preprocess.LangOf(found.Path) == ""
}

func kindOf(kind api.ResolveKind) resolve.Kind {
	switch kind {
	case api.ResolveJSRequireCall, api.ResolveJSRequireResolve:
		return resolve.Require
	case api.ResolveCSSImportRule, api.ResolveCSSComposesFrom:
		return resolve.Style
	case api.ResolveCSSURLToken:
		return resolve.URL
	}
	return resolve.Import
}

// resolvePublic resolves an import of a file in the public folder to its URL, or with "?raw" to its text.
func (p *Pipeline) resolvePublic(specifier string) plugin.Resolved {
	name, suffix := urls.Split(specifier)
	if file, ok := p.Assets.PublicFile(name); ok && urls.Query(suffix).Has("raw") {
		return plugin.Resolved{ID: filepath.ToSlash(file) + "?raw"}
	}
	if file, ok := p.Assets.PublicFile(name); ok && urls.Query(suffix).Has("inline") && preprocess.LangOf(file) == "" {
		return plugin.Resolved{ID: filepath.ToSlash(file) + "?url&inline"}
	}
	if _, ok := p.Assets.PublicURL(specifier); ok {
		return plugin.Resolved{ID: publicPrefix + specifier, SideEffects: api.SideEffectsFalse}
	}
	return plugin.Resolved{}
}

// standIn answers for an import that leads nowhere. The zero value leaves it to esbuild.
func (p *Pipeline) standIn(c *hookContext, request plugin.Import) (plugin.Resolved, error) {
	specifier, alias := p.Config.ApplyAliases(request.Specifier)
	_, importer, _ := p.locate(request.Importer)
	if peerOf := p.Files().OptionalPeerOf(specifier, importer); peerOf != "" && p.Config.Esbuild.Packages != api.PackagesExternal {
		return plugin.Resolved{ID: optionalPeerPrefix + specifier + "?" + peerOf}, nil
	}
	switch {
	case p.Config.Esbuild.Platform == api.PlatformBrowser && resolve.IsNodeBuiltin(specifier):
		// Packages that run in both places import these, and check before they use them.
		c.Warn(api.Message{Text: fmt.Sprintf("%q is part of Node, so it is an empty module in the browser", specifier)})
		return plugin.Resolved{ID: emptyPrefix + specifier}, nil
	case alias == nil && isServerURL(specifier, importer):
		c.Warn(api.Message{Text: fmt.Sprintf("there is no file for %q, so the URL stays as it is", specifier)})
		return plugin.Resolved{ID: publicPrefix + specifier, SideEffects: api.SideEffectsFalse}, nil
	case alias == nil:
		return plugin.Resolved{}, nil
	case urls.IsRemote(specifier) || p.Config.IsExternalToEsbuild(specifier):
		return plugin.Resolved{ID: specifier, External: true}, nil
	}
	return plugin.Resolved{}, fmt.Errorf("Could not resolve %q, which an alias makes %q", request.Specifier, specifier) //nolint:staticcheck // in esbuild's words
}

// isServerURL reports whether an import of a path that is not in the project came from a template's src attribute,
// where it may well be for the server to answer.
func isServerURL(specifier, importer string) bool {
	name, _ := urls.Split(specifier)
	if !strings.HasPrefix(name, "/") || urls.IsRemote(name) || !strings.HasSuffix(importer, ".vue") {
		return false
	}
	return media.Type(name) != "" || filepath.Ext(name) == "" && !strings.HasPrefix(name, "/src/")
}

// locate tells where esbuild keeps the module that has an id: in the namespace "file", if a file has the part of the id
// that precedes its query.
func (s *shared) locate(id string) (namespace, path, suffix string) {
	if !filepath.IsAbs(id) {
		return VirtualNamespace, id, ""
	}
	disk := s.Files().Disk
	for end := 1; end <= len(id); end++ {
		if end < len(id) && id[end] != '?' && id[end] != '#' {
			continue
		}
		if file := filepath.Clean(id[:end]); disk.IsFile(file) {
			return "file", file, id[end:]
		}
	}
	return VirtualNamespace, id, ""
}

// FindFile resolves a specifier by aliases, files and packages alone, for the steps that read the file themselves.
func (s *shared) FindFile(specifier, importer string, kind resolve.Kind) resolve.Result {
	specifier, _ = s.Config.ApplyAliases(specifier)
	return s.Files().Resolve(specifier, importer, kind)
}
