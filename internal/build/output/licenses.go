package output

import (
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/project/packagejson"
	"github.com/esvue/esvue/internal/project/paths"
)

// A license is that of one bundled package, as build.license lists it.
type license struct {
	Name       string `json:"name"`
	Version    string `json:"version"`
	Identifier string `json:"identifier,omitempty"`
	Text       string `json:"text,omitempty"`
}

var licenseFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying)`)

func (b *bundle) addLicenses() {
	name := b.Config.License
	if name == "" {
		return
	}
	packages := map[string]*packagejson.Package{}
	for _, c := range b.chunks {
		for _, m := range c.Modules {
			if owner := b.installedPackageOf(c.rendering.sourceOf(m)); owner != nil {
				packages[owner.Name+"@"+owner.Version] = owner
			}
		}
	}
	licenses := []license{}
	for _, key := range slices.Sorted(maps.Keys(packages)) {
		licenses = append(licenses, b.licenseOf(packages[key]))
	}
	if path.Ext(name) == ".json" {
		b.addJSON(name, licenses)
		return
	}
	text := "# Licenses\n\nThese are the packages in the bundle, with their licenses.\n"
	for _, l := range licenses {
		if text += "\n## " + l.Name + " - " + l.Version; l.Identifier != "" {
			text += " (" + l.Identifier + ")"
		}
		if text += "\n"; l.Text != "" {
			text += "\n" + l.Text + "\n"
		}
	}
	b.add(name, []byte(text))
}

// installedPackageOf passes over the nameless package.json files that only set a folder's type.
func (b *bundle) installedPackageOf(file string) *packagejson.Package {
	for paths.InNodeModules(file) {
		owner := b.Files().Packages.Around(filepath.Dir(file))
		if owner == nil || owner.Name != "" {
			return owner
		}
		file = owner.Dir
	}
	return nil
}

func (b *bundle) licenseOf(owner *packagejson.Package) license {
	found := license{Name: owner.Name, Version: cmp.Or(owner.Version, "0.0.0"), Identifier: strings.TrimSpace(owner.Field("license").Text())}
	entries, err := os.ReadDir(owner.Dir)
	b.fail(err)
	if i := slices.IndexFunc(entries, func(entry os.DirEntry) bool { return !entry.IsDir() && licenseFile.MatchString(entry.Name()) }); i >= 0 {
		text, err := os.ReadFile(filepath.Join(owner.Dir, entries[i].Name()))
		b.fail(err)
		found.Text = strings.TrimSpace(string(text))
	}
	return found
}

// movesLegalComments reports whether --legal-comments gives them a file of their own.
func (r *rendering) movesLegalComments() bool {
	mode := r.Config.Esbuild.LegalComments
	return (mode == api.LegalCommentsLinked || mode == api.LegalCommentsExternal) && !r.isInline
}

// legalNote adds the file with a chunk's legal comments, if it is to have one, and returns the line that points to it.
func (r *rendering) legalNote(c *chunk) string {
	if !r.movesLegalComments() {
		return ""
	}
	var comments []string
	for _, m := range c.Modules {
		comments = append(comments, m.LegalComments()...)
	}
	if len(comments) == 0 {
		return ""
	}
	name := c.FileName + ".LEGAL.txt"
	r.add(name, []byte(strings.Join(comments, "\n")+"\n"))
	if r.Config.Esbuild.LegalComments == api.LegalCommentsExternal {
		return ""
	}
	return "/*! The licenses are in " + path.Base(name) + " */\n"
}
