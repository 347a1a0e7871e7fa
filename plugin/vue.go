package plugin

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/packagejson"
)

// installedVue finds the vue package that the project sees, or else a file in dir.
func (b *build) installedVue(dir string) *packagejson.Package {
	if vue := b.packages.Installed("vue", b.root); vue != nil {
		return vue
	}
	return b.packages.Installed("vue", dir)
}

// checkVue refuses a Vue that is too old to run the output.
func (b *build) checkVue(component string) error {
	vue := b.installedVue(filepath.Dir(component))
	if vue == nil {
		return nil // it may be external or aliased; if not, esbuild will miss it
	}
	if isOlder(vue.Version, 3, 5) {
		return fmt.Errorf(`esvue compiles for Vue 3.5, but %s is version %s: run "npm install vue@3.5", or the like for your package manager`, vue.Dir, vue.Version)
	}
	return nil
}

// checkVapor refuses a Vapor component if the installed Vue has no Vapor runtime.
func (b *build) checkVapor(component string) error {
	if vue := b.installedVue(filepath.Dir(component)); vue != nil && isOlder(vue.Version, 3, 6) {
		return fmt.Errorf("%s is a Vapor component, which needs Vue 3.6, but %s is version %s", nameFrom(b.root, component), vue.Dir, vue.Version)
	}
	return nil
}

// isOlder reports a version before major.minor. Prereleases count as their release, and what cannot be read as new.
func isOlder(version string, major, minor int) bool {
	var hasMajor, hasMinor int
	_, err := fmt.Sscanf(version, "%d.%d", &hasMajor, &hasMinor)
	return err == nil && (hasMajor < major || hasMajor == major && hasMinor < minor)
}

// explainMissingVue turns esbuild's error for each file that imports a missing vue into one that says what to run.
func (b *build) explainMissingVue(errors []api.Message) []api.Message {
	missesVue := func(message api.Message) bool { return message.Text == `Could not resolve "vue"` }
	first := slices.IndexFunc(errors, missesVue)
	if first < 0 || b.installedVue(b.root) != nil {
		return errors
	}
	missing := errors[first]
	missing.Text += ": it is not installed"
	missing.Notes = []api.Note{{Text: fmt.Sprintf(`Run "npm install" in %s, or "npm install vue" if its package.json does not list vue. "bundle --install" does the first for you.`, b.root)}}
	return append([]api.Message{missing}, slices.DeleteFunc(slices.Clone(errors), missesVue)...)
}
