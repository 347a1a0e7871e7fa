package app_test

import (
	"fmt"
	"log"
	"os"
	"testing/fstest"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/plugin"
)

// version is a plugin with one virtual module.
type version string

func (version) Name() string { return "version" }

func (version) ResolveID(_ plugin.Context, request plugin.Import) (plugin.Resolved, error) {
	if request.Specifier != "virtual:version" {
		return plugin.Resolved{}, nil
	}
	return plugin.Resolved{ID: "\x00version"}, nil
}

func (v version) Load(_ plugin.Context, module *plugin.Module) (bool, error) {
	if module.ID() != "\x00version" {
		return false, nil
	}
	module.Code = fmt.Sprintf("export default %q", v)
	return true, nil
}

func ExampleBuild_plugin() {
	root, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(root) }()
	_ = os.CopyFS(root, fstest.MapFS{"main.js": {Data: []byte(`import version from "virtual:version"; console.log(version)`)}})

	result := app.Build(app.Options{Root: root, Entries: []string{"main.js"}, NoWrite: true, Plugins: []plugin.Plugin{version("1.4.0")}})
	for _, file := range result.Files {
		fmt.Printf("%s: %s", file.Path, file.Contents)
	}
	// Output: main.js: var e="1.4.0";console.log(e);
}
