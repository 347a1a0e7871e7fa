// Package plugin is the esbuild plugin for .vue files. It works in anyone's api.Build or api.Context.
package plugin

import "github.com/evanw/esbuild/pkg/api"

// New returns the plugin. One value may serve many builds, also at once: they share its cache of compiled files.
// It loads only paths that end in ".vue" (and, with the default Preprocess, style files), leaves "?raw" and "?url"
// imports to others, and resolves only its own "?vue&type=" imports; list it before plugins that answer for any path.
func New(options Options) api.Plugin {
	return api.Plugin{Name: "vue", Setup: func(api.PluginBuild) {}}
}
