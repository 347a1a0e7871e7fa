// Package limits refuses input that is too large or too deep for the parsers that would read it.
package limits

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/bundler/loaders"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/project/jsonc"
	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/internal/project/tsconfig"
	"github.com/esvue/esvue/plugin"
)

// esbuild's parsers recurse without a limit, and a stack overflow ends the whole process. So files are
// checked before it reads them.
const (
	// uncheckedSize is the size up to which a module cannot nest deep enough to matter. It spares nearly all a parse.
	uncheckedSize = 32 << 10
	// maxChain is above the limit for components, since generated scripts join many strings with "+".
	maxChain = 30_000
	// maxTags bounds the memory that a page takes.
	maxTags = 200_000
)

// CheckNesting refuses a script or JSON module that nests too deep. Other errors are for esbuild to judge.
func CheckNesting(module *plugin.Module) error {
	code := module.Code
	if len(code) <= uncheckedSize || paths.InNodeModules(module.Path) && !opensManyBrackets(code) {
		return nil
	}
	file := &diag.File{Name: module.Path, Text: code}
	switch loader := module.Loader; {
	case loader == api.LoaderJSON:
		return jsonc.CheckNesting(file)
	case loaders.IsScript(loader):
		options := loaders.Syntax(loader)
		options.Skim, options.MaxChain = true, maxChain
		_, err := new(js.Parser).Program(code, 0, len(code), options)
		if syntax, ok := errors.AsType[*js.Error](err); ok && (syntax.TooDeep || opensManyBrackets(code)) {
			return pastLimit(file, syntax.Offset, syntax.Message)
		}
	}
	return nil
}

// opensManyBrackets is all that a package's file is asked before it is spared the parse, which would add a tenth to a
// build. It counts those in strings too, so it finds accidents, and not a package that means harm.
func opensManyBrackets(code string) bool {
	const step, many = 4 << 10, 20_000
	open := 0
	for at := 0; at < len(code) && open <= many; at += step {
		part := code[at:min(at+step, len(code))]
		for _, pair := range [...]string{"()", "[]", "{}"} {
			open += strings.Count(part, pair[:1]) - strings.Count(part, pair[1:])
		}
		open = max(open, 0)
	}
	return open > many
}

// CheckSettings checks the files in a project's folder that esbuild's resolver reads.
func CheckSettings(root string) error {
	var disk fscache.FS
	for _, name := range []string{"package.json", "tsconfig.json", "jsconfig.json"} {
		path := filepath.Join(root, name)
		if !disk.IsFile(path) {
			continue
		}
		text, err := disk.ReadFile(path)
		if err != nil {
			return err
		}
		if err := jsonc.Check(&diag.File{Name: path, Text: string(text)}); err != nil {
			return err
		}
	}
	return tsconfig.NewCache(&disk).Check(root)
}

// CheckTags refuses a page with too many tags.
func CheckTags(page *diag.File) error {
	if strings.Count(page.Text, "<") > maxTags {
		return pastLimit(page, 0, fmt.Sprintf("the page has more than %d tags", maxTags))
	}
	return nil
}

func pastLimit(file *diag.File, offset int, message string) error {
	return diag.Diagnostic{File: file, Span: diag.Span{Start: int32(offset), End: int32(offset)}, Code: "LIMIT", Message: message}
}
