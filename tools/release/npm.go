package main

import (
	_ "embed"
	"encoding/json"
	"maps"
	"strings"

	"github.com/esvue/esvue/internal/project/install"
)

//go:embed esvue.mjs
var launcher []byte

// npmVersion turns "v1.0.0" into "1.0.0", and a name such as "dev" into a prerelease.
func (r *release) npmVersion() string {
	if !strings.Contains(r.version, ".") {
		return "0.0.0-" + r.version
	}
	return strings.TrimPrefix(r.version, "v")
}

func (t target) packageName() string {
	os, cpu := install.NodePlatform(t.system, t.arch)
	return "@esvue/" + os + "-" + cpu
}

// writePlatformPackage writes the package with one platform's program. Package managers skip it on the others.
func (r *release) writePlatformPackage(t target, program file) error {
	os, cpu := install.NodePlatform(t.system, t.arch)
	return r.writePackage(t.packageName(), files{"bin/" + t.executable("esvue"): program, "LICENSE": r.manual["LICENSE"]}, map[string]any{
		"description":     "The esvue command for " + os + " on " + cpu,
		"os":              []string{os},
		"cpu":             []string{cpu},
		"preferUnplugged": true, // Yarn cannot run a program from inside its archives
	})
}

// writeMainPackage writes the package that users install. It has no install script: its command finds the program.
func (r *release) writeMainPackage(targets []target) error {
	platforms := map[string]string{}
	for _, t := range targets {
		platforms[t.packageName()] = r.npmVersion()
	}
	contents := maps.Clone(r.manual)
	contents["bin/esvue.mjs"] = file{launcher, true}
	return r.writePackage("esvue", contents, map[string]any{
		"description":          "Builds and serves Vue 3 projects, in place of Vite",
		"bin":                  map[string]string{"esvue": "bin/esvue.mjs"},
		"engines":              map[string]string{"node": ">=26"},
		"optionalDependencies": platforms,
	})
}

// writePackage writes an archive for "npm publish", under the name that "npm pack" would give it.
func (r *release) writePackage(name string, contents files, manifest map[string]any) error {
	manifest["name"], manifest["version"], manifest["license"] = name, r.npmVersion(), "MIT"
	text, err := json.MarshalIndent(manifest, "", "  ")
	if err != nil {
		return err
	}
	contents["package.json"] = file{data: append(text, '\n')}
	archive := strings.NewReplacer("@", "", "/", "-").Replace(name) + "-" + r.npmVersion() + ".tgz"
	return r.write("npm/"+archive, "package", contents, tarOf)
}
