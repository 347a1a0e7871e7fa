package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/esvue/esvue/diag"
)

const manifestName = "package.json"

// A manifest is the part of a package.json that installing needs.
type manifest struct {
	dependencies
	PackageManager string
	Workspaces     workspaces
}

// dependencies map names to ranges of versions, in a package.json and in a lock file alike.
type dependencies struct {
	Dependencies, DevDependencies, OptionalDependencies, PeerDependencies map[string]string
	PeerDependenciesMeta                                                  map[string]struct{ Optional bool }
}

// A need is one dependency.
type need struct {
	name, spec     string
	optional, peer bool
}

// needs lists the dependencies by name. Of two with the same name, the one that npm heeds is kept.
func (d *dependencies) needs(dev bool) []need {
	byName := map[string]need{}
	for name, spec := range d.PeerDependencies {
		byName[name] = need{name: name, spec: spec, optional: d.PeerDependenciesMeta[name].Optional, peer: true}
	}
	add := func(specs map[string]string, optional bool) {
		for name, spec := range specs {
			byName[name] = need{name: name, spec: spec, optional: optional}
		}
	}
	add(d.Dependencies, false)
	add(d.OptionalDependencies, true)
	if dev {
		add(d.DevDependencies, false)
	}
	var needs []need
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		needs = append(needs, byName[name])
	}
	return needs
}

// workspaces are globs, written as a list or as {"packages": [...]}.
type workspaces []string

func (w *workspaces) UnmarshalJSON(data []byte) error {
	var wrapped struct{ Packages []string }
	if json.Unmarshal(data, &wrapped) == nil {
		*w = wrapped.Packages
		return nil
	}
	return json.Unmarshal(data, (*[]string)(w))
}

// A list may be written as one string.
type list []string

func (l *list) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		*l = make(list, 1)
		return json.Unmarshal(data, &(*l)[0])
	}
	return json.Unmarshal(data, (*[]string)(l))
}

func readManifest(dir string) (*manifest, error) {
	m := new(manifest)
	_, err := readJSON(filepath.Join(dir, manifestName), m)
	return m, err
}

// readJSON decodes a file and returns its bytes. An error in it has its place.
func readJSON(name string, to any) ([]byte, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	text := bytes.TrimPrefix(data, []byte("\uFEFF"))
	if err = json.Unmarshal(text, to); err == nil {
		return data, nil
	}
	var offset int64
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset = mismatch.Offset
	}
	at := int32(max(offset-1, 0))
	file := &diag.File{Name: name, Text: string(text)}
	return nil, diag.Diagnostic{File: file, Span: diag.Span{Start: at, End: at}, Code: "INVALID_JSON", Message: "invalid JSON: " + err.Error()}
}
