// Package metafile reads the part of esbuild's metafile that tells what imports what, in order.
package metafile

import "encoding/json"

// A Graph holds a build's modules and output files, by their paths from its working directory.
type Graph struct {
	Inputs  map[string]struct{ Imports []Import }
	Outputs map[string]struct {
		EntryPoint string
		CSSBundle  string
		Imports    []Import
		Inputs     map[string]struct{ BytesInOutput int }
	}
}

// An Import leads to Path, and was written as Original.
type Import struct {
	Path, Kind, Original string
	External             bool
}

// IsLazy reports whether it is an import() call.
func (i Import) IsLazy() bool { return i.Kind == "dynamic-import" }

// Parse reads a metafile's text.
func Parse(text string) (*Graph, error) {
	graph := &Graph{}
	return graph, json.Unmarshal([]byte(text), graph)
}
