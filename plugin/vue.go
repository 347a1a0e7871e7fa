package plugin

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/project/packagejson"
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
	return packagejson.CheckVue(b.installedVue(filepath.Dir(component)))
}

// checkVapor refuses a Vapor component if the installed Vue has no Vapor runtime.
func (b *build) checkVapor(component string) error {
	if vue := b.installedVue(filepath.Dir(component)); vue != nil && vue.IsOlder(3, 6) {
		return fmt.Errorf("%s is a Vapor component, which needs Vue 3.6, but %s is version %s", nameFrom(b.root, component), vue.Dir, vue.Version)
	}
	return nil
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
