package report

import (
	"html"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	htmllex "github.com/tdewolff/parse/v2/html"

	"github.com/esvue/esvue/internal/build/output"
	"github.com/esvue/esvue/internal/build/urls"
)

// A firstLoad lists a page or an entry, and the scripts and CSS files that it loads before any dynamic import.
type firstLoad struct {
	Name  string `json:"name"`
	Files []int  `json:"files"`
}

func (r *report) addPages(written []output.File) {
	byName := map[string]int{}
	for i, f := range r.Files {
		byName[f.Name] = i
	}
	onPage := map[int]bool{}
	for i, f := range written {
		if f.Public || path.Ext(f.Path) != ".html" {
			continue
		}
		files := []int{i}
		for link := range linksOf(f.Contents) {
			if found, ok := findLinked(link, f.Path, byName); ok {
				files = append(files, found)
				onPage[found] = true
			}
		}
		r.Pages = append(r.Pages, firstLoad{f.Path, r.withImports(files...)})
	}

	isImported := map[string]bool{}
	for _, chunk := range r.graph.Outputs {
		for _, imported := range chunk.Imports {
			isImported[imported.Path] = true
		}
	}
	for i, f := range r.Files {
		if r.graph.Outputs[f.key].EntryPoint != "" && !onPage[i] && !isImported[f.key] {
			r.Pages = append(r.Pages, firstLoad{f.Name, r.withImports(i)})
		}
	}
}

// linksOf yields the URLs of a page's scripts, style sheets and preloads.
func linksOf(page []byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		lexer := htmllex.NewLexer(parse.NewInputString(string(page)))
		attributes := map[string]string{}
		for tag := ""; ; {
			switch kind, _ := lexer.Next(); kind {
			case htmllex.ErrorToken:
				return
			case htmllex.StartTagToken:
				tag = string(lexer.Text())
				clear(attributes)
			case htmllex.AttributeToken:
				attributes[string(lexer.AttrKey())] = html.UnescapeString(strings.Trim(string(lexer.AttrVal()), `"'`))
			case htmllex.StartTagCloseToken, htmllex.StartTagVoidToken:
				isLoaded := slices.Contains([]string{"stylesheet", "modulepreload", "preload"}, attributes["rel"])
				if tag == "script" && !yield(attributes["src"]) || tag == "link" && isLoaded && !yield(attributes["href"]) {
					return
				}
			}
		}
	}
}

// findLinked returns the file that a page's URL leads to. Any base may stand before the file's path.
func findLinked(link, page string, byName map[string]int) (index int, ok bool) {
	name, _ := urls.Split(link)
	if name = urls.Unescape(name); strings.HasPrefix(name, ".") {
		name = path.Join(path.Dir(page), name)
	}
	for more := true; more && !ok; _, name, more = strings.Cut(name, "/") {
		index, ok = byName[name]
	}
	return index, ok
}

// withImports adds to some files all that they import statically, and the CSS of each.
func (r *report) withImports(start ...int) []int {
	var files []int
	seen := map[int]bool{}
	add := func(i int) {
		if !seen[i] {
			seen[i], files = true, append(files, i)
		}
	}
	for _, i := range start {
		add(i)
	}
	for next := 0; next < len(files); next++ {
		chunk := r.graph.Outputs[r.Files[files[next]].key]
		if sheet, ok := r.fileOf[chunk.CSSBundle]; ok {
			add(sheet)
		}
		for _, imported := range chunk.Imports {
			if i, ok := r.fileOf[imported.Path]; ok && !imported.IsLazy() {
				add(i)
			}
		}
	}
	return files
}
