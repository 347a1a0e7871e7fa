package pipeline

import (
	"path/filepath"
	"strings"

	"github.com/esvue/esvue/internal/build/link"
	"github.com/esvue/esvue/internal/build/placeholder"
)

// Describe tells the linker what it cannot see in a module's code.
func (p *Pipeline) Describe(m *link.Module) link.Traits {
	if sheet := p.SheetOf(m); sheet != nil {
		return link.Traits{Style: true, Scoped: sheet.Scope != ""}
	}
	// A style block that is a module of its own imports its sheet's placeholder.
	if strings.Contains(m.Path+m.Suffix, "type=style") {
		if sheet := p.sheetIn(m.Source()); sheet != nil {
			return link.Traits{Scoped: sheet.Scope != ""}
		}
	}
	file := m.Path
	if script, ok := p.scriptIDs.Get(filepath.ToSlash(m.Path) + m.Suffix); ok {
		file = filepath.FromSlash(script)
	}
	return link.Traits{NodeInterop: m.Namespace == "file" && !p.Config.LegacyInterop && p.Files().IsESM(file)}
}

// SheetOf returns the style sheet whose place a module marks, or nil.
func (p *Pipeline) SheetOf(m *link.Module) *Sheet {
	if !strings.HasPrefix(m.Path, placeholder.Prefix) {
		return nil
	}
	return p.sheetIn(m.Path)
}

func (p *Pipeline) sheetIn(text string) *Sheet {
	for spot := range placeholder.In(text) {
		if sheet, ok := p.sheets.Get(spot.ID); ok {
			return sheet
		}
	}
	return nil
}

// IsScaffolding reports whether a module is there only to make loading faster.
func IsScaffolding(m *link.Module) bool { return m.Namespace == aheadNamespace }
