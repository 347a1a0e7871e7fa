package viteconfig

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
)

// Vite documents its settings in the types that it publishes.
func TestEachOfVitesSettingsIsOnTheAllowList(t *testing.T) {
	types := testkit.Read(t, filepath.Join(testkit.Packages(t), "vite-types"), "dist/node/index.d.ts")
	for section, interfaces := range map[string]string{
		"":             "UserConfig SharedEnvironmentOptions EnvironmentOptions",
		"resolve":      "ResolveOptions EnvironmentResolveOptions",
		"build":        "BuildEnvironmentOptions",
		"css":          "CSSOptions",
		"html":         "HTMLOptions",
		"json":         "JsonOptions",
		"ssr":          "SSROptions",
		"experimental": "ExperimentalOptions",
		"legacy":       "LegacyOptions",
	} {
		script := `import { sections } from './js/allowed.mjs'; console.log(Object.values(sections['` + section + `']).join(' '))`
		listed := strings.Fields(testkit.Node(t, ".", "--input-type=module", "-e", script))
		for name := range strings.FieldsSeq(interfaces) {
			body := regexp.MustCompile(`(?s)\binterface ` + name + `\b[^{]*\{.*?\n\}`).FindString(types)
			settings := regexp.MustCompile(`(?m)^  (\w+)\?`).FindAllStringSubmatch(body, -1)
			if len(settings) == 0 {
				t.Errorf("Vite's types have no settings in %s", name)
			}
			for _, setting := range settings {
				if !slices.Contains(listed, setting[1]) {
					t.Errorf("%s.%s is on no list", section, setting[1])
				}
			}
		}
	}
}
