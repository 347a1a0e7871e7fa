package sfc

import (
	"strconv"

	"github.com/esvue/esvue/diag"
)

// Compile turns the text of a .vue file into a module.
func Compile(source string, options Options) Result {
	return Result{File: &diag.File{Name: options.Filename, Text: source}, Diagnostics: diag.List{{Message: "not built yet"}}}
}

// StyleQuery is what follows the file's name where a module imports its style block number index.
func StyleQuery(index int) string { return "?vue&type=style&index=" + strconv.Itoa(index) }

// CustomBlockQuery is what follows the file's name where a module imports its custom block number index.
func CustomBlockQuery(index int) string { return "?vue&type=custom&index=" + strconv.Itoa(index) }
