package output

import (
	"encoding/json"
	"path/filepath"

	"github.com/esvue/esvue/internal/build/link"
)

// These types are esbuild's metafile.
type (
	metaInput struct {
		Bytes   int          `json:"bytes"`
		Imports []metaImport `json:"imports"`
		Format  string       `json:"format,omitempty"`
	}
	metaImport struct {
		Path     string `json:"path"`
		Kind     string `json:"kind"`
		External bool   `json:"external,omitempty"`
	}
	metaOutput struct {
		Bytes      int                 `json:"bytes"`
		Inputs     map[string]metaPart `json:"inputs"`
		Imports    []metaImport        `json:"imports"`
		Exports    []string            `json:"exports"`
		EntryPoint string              `json:"entryPoint,omitempty"`
		CSSBundle  string              `json:"cssBundle,omitempty"`
	}
	metaPart struct {
		Bytes int `json:"bytesInOutput"`
	}
)

const (
	staticImport  = "import-statement"
	dynamicImport = "dynamic-import"
)

// metafile describes the modules, and the files as they are written.
func (b *builder) metafile() string {
	inputs, outputs := map[string]metaInput{}, map[string]*metaOutput{}
	for _, m := range b.modulesOf(b.graph) {
		if !m.External {
			inputs[b.nameOf(m)] = b.describeInput(m, inputs[b.nameOf(m)])
		}
	}
	for _, made := range b.bundles {
		for _, file := range made.files {
			output := &metaOutput{Bytes: len(file.Contents), Inputs: map[string]metaPart{}, Imports: []metaImport{}, Exports: []string{}}
			if file.source != "" && !file.isPage && filepath.Ext(file.Path) != ".css" {
				name := b.Config.Relative(file.source)
				output.Inputs[name] = metaPart{output.Bytes}
				inputs[name] = metaInput{Bytes: output.Bytes, Imports: []metaImport{}}
			}
			outputs[made.metaName(file.Path)] = output
		}
		for _, c := range made.chunks {
			made.describeChunk(c, outputs)
		}
	}
	text, _ := json.MarshalIndent(map[string]any{"inputs": inputs, "outputs": outputs}, "", "  ") // these types always encode
	return string(text) + "\n"
}

// describeInput adds a module to what is known under its name: a style sheet is two, itself and its placeholder.
func (b *builder) describeInput(m *link.Module, known metaInput) metaInput {
	input := metaInput{Bytes: len(m.Source()), Imports: append([]metaImport{}, known.Imports...), Format: "esm"}
	if sheet := b.SheetOf(m); sheet != nil {
		input.Bytes, input.Format = len(sheet.Imports)+len(sheet.CSS), ""
	} else if known.Imports != nil {
		input.Bytes, input.Format = known.Bytes, known.Format
	} else if m.IsCommonJS() {
		input.Format = "cjs"
	}
	for _, imported := range b.importsOf(m) {
		input.Imports = append(input.Imports, metaImport{b.nameOf(imported), staticImport, imported.External})
	}
	for _, imported := range m.DynamicImports {
		input.Imports = append(input.Imports, metaImport{b.nameOf(imported), dynamicImport, imported.External})
	}
	return input
}

func (b *bundle) metaName(file string) string {
	return b.Config.Relative(filepath.Join(b.options.Dir, file))
}

func (b *bundle) describeChunk(c *chunk, outputs map[string]*metaOutput) {
	if sheets := c.sheets; len(c.css) > 0 {
		if output := outputs[b.metaName(c.css[0])]; output != nil {
			// Sheets are minified together, so each gets a share of the file by the size that it had before.
			total := 1
			for _, sheet := range sheets {
				total += len(sheet.CSS)
			}
			for _, sheet := range sheets {
				output.Inputs[b.nameOfID(sheet.ID)] = metaPart{len(sheet.CSS) * output.Bytes / total}
			}
		}
	}
	output := outputs[b.metaName(c.FileName)]
	if output == nil || !c.isWritten() {
		return
	}
	for _, m := range c.Modules {
		if size := len(c.moduleCode(b.idOf(m))); size > 0 {
			output.Inputs[b.nameOf(m)] = metaPart{size}
		}
	}
	for _, other := range c.filesAmong(c.Imports) {
		output.Imports = append(output.Imports, metaImport{Path: b.metaName(other.FileName), Kind: staticImport})
	}
	for _, external := range c.Externals {
		output.Imports = append(output.Imports, metaImport{external.Path, staticImport, true})
	}
	for _, other := range c.filesAmong(c.DynamicImports) {
		output.Imports = append(output.Imports, metaImport{Path: b.metaName(other.FileName), Kind: dynamicImport})
	}
	if output.Exports = append(output.Exports, c.Exports...); c.Facade != nil {
		output.EntryPoint = b.nameOf(c.Facade)
	}
	if len(c.css) > 0 {
		output.CSSBundle = b.metaName(c.css[0])
	}
}
