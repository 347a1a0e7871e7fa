package sfc

import (
	"strings"
	"sync"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/sfc/internal/tstype"
)

// A TypeCache holds the files that types are imported from, with their tsconfigs and package.json files.
// It is safe for concurrent use, and its zero value is ready.
type TypeCache struct {
	// GlobalFiles are the paths of files whose ambient declarations every component sees. Set it before first use.
	GlobalFiles []string

	once  sync.Once
	cache *tstype.Cache
}

// Refresh makes later compiles look at the disk again. Call it at the start of each rebuild.
func (t *TypeCache) Refresh() { t.get().Refresh() }

// get works on a nil cache too, and then shares nothing.
func (t *TypeCache) get() *tstype.Cache {
	if t == nil {
		t = new(TypeCache)
	}
	t.once.Do(func() { t.cache = tstype.NewCache(tstype.Options{Blocks: scriptBlocks, GlobalFiles: t.GlobalFiles}) })
	return t.cache
}

// scriptBlocks finds the scripts of a .vue file that types are imported from. Its problems are for its own compile.
func scriptBlocks(file *diag.File) (blocks []tstype.Block) {
	var d Descriptor
	text := throughScripts(file.Text)
	tree, _ := d.parse(text, &Options{Filename: file.Name})
	if tree == nil {
		return nil
	}
	defer tree.Release()
	skipped := len(text) - len(d.File.Text) // a byte order mark
	for _, b := range []*Block{d.Script, d.ScriptSetup} {
		if b != nil {
			blocks = append(blocks, tstype.Block{Start: skipped + int(b.Start), End: skipped + int(b.End), Lang: b.Lang})
		}
	}
	return blocks
}

// throughScripts cuts off what follows a file's last script, which is mostly the template.
func throughScripts(text string) string {
	const closer = "</script>"
	if at := strings.LastIndex(text, closer); at >= 0 && !strings.Contains(text[at:], "<script") {
		return text[:at+len(closer)]
	}
	return text
}
