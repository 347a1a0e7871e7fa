package config

import (
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/esvue/esvue/internal/node/viteconfig"
	"github.com/esvue/esvue/internal/project/packagejson"
)

// IsSSRExternal reports whether a build for a server leaves the import of a package to Node. Vite bundles a package that
// is linked, not installed, unless it is told otherwise.
func (c *Config) IsSSRExternal(specifier string, isInstalled bool) bool {
	name, _ := packagejson.Split(specifier)
	if slices.Contains(c.SSRExternal, specifier) || slices.Contains(c.SSRExternal, name) {
		return true
	}
	isMatch := func(pattern string) bool {
		matches, _ := doublestar.Match(pattern, name) // a malformed pattern matches nothing
		return matches || pattern == "*"
	}
	if slices.ContainsFunc(c.SSRNoExternal, isMatch) {
		return false
	}
	if c.vite != nil && slices.ContainsFunc(c.vite.Build.SSR.NoExternalPatterns, func(p *viteconfig.Pattern) bool { return p.Match(c.Node, name) }) {
		return false
	}
	return isInstalled || slices.Contains(c.SSRExternal, "*")
}
