package link

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/base/nocopy"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/text/sourcemap"
)

// RenderOptions say how chunks are written.
type RenderOptions struct {
	Format                        Format
	MinifyWhitespace, MinifyNames bool
	NoLegalComments               bool // the caller puts the modules' elsewhere
	// ExternalPath, if not nil, gives the specifier by which a chunk imports an external. It is called concurrently.
	ExternalPath func(*Chunk, *Module) string
	// Script says how the formats other than ES meet the world.
	Script ScriptOptions
}

// A Rendered is a chunk's text.
type Rendered struct {
	Code string
	Map  *sourcemap.Map // nil without source maps. Its sources are absolute paths, where they are files

	spans []span
}

// A span is where some of a module's code went.
type span struct {
	module     *Module
	start, end int
}

// ModuleCode returns the code of each module.
func (r *Rendered) ModuleCode() map[*Module]string {
	code := map[*Module]string{}
	for _, s := range r.spans {
		code[s.module] += r.Code[s.start:s.end]
	}
	return code
}

// Render writes the chunks that are files.
func (l *Layout) Render(options RenderOptions) (map[*Chunk]*Rendered, error) {
	var renderers []*renderer
	for _, c := range l.Chunks {
		if c.IsFile() {
			renderers = append(renderers, &renderer{Layout: l, chunk: c, options: &options})
		}
	}
	inParallel(renderers, func() func(*renderer) { return (*renderer).render })
	all := map[*Chunk]*Rendered{}
	var errs []error
	for _, r := range renderers {
		all[r.chunk], errs = r.result, append(errs, r.err)
	}
	return all, errors.Join(errs...)
}

// A renderer writes one chunk.
type renderer struct {
	*Layout
	printer
	chunk   *Chunk
	options *RenderOptions

	names      *namer
	once       *symbol            // the helper that wraps a run
	importMeta *symbol            // in the formats that have none
	required   map[*Chunk]*symbol // in the formats without import statements: the variable for each import
	keyword    string             // of the declaration that is open
	spans      []span

	result *Rendered
	err    error
}

// onceSource makes a function that runs a module's code the first time, and throws what that did every time.
const onceSource = `(body, failure) {
  return () => {
    if (failure) throw failure[0];
    try {
      body && body(body = 0);
    } catch (error) {
      throw failure = [error], error;
    }
  };
}
`

var onceShortener = strings.NewReplacer("body", "e", "failure", "t", "error", "n")

func (r *renderer) render() {
	c := r.chunk
	r.minify = r.options.MinifyWhitespace
	if r.graph.mapping != nil {
		r.tracker = &tracker{mapping: r.graph.mapping}
	}
	r.nameVariables()
	if c.Entry != nil && strings.HasPrefix(c.Facade.Source(), "#!") {
		hashbang, _, _ := strings.Cut(c.Facade.Source(), "\n")
		r.line(strings.TrimSuffix(hashbang, "\r"))
	}
	r.line(c.Banner)
	if r.options.Format == ES {
		r.line(c.Intro)
		r.writeImports()
		r.writeBody()
		r.writeExports()
		r.line(c.Outro)
	} else {
		r.writeScript()
	}
	r.line(c.Footer)
	if r.endStatement(); len(r.out) > 0 && r.out[len(r.out)-1] != '\n' {
		r.raw("\n")
	}
	r.result = &Rendered{Code: nocopy.String(r.out), spans: r.spans}
	if r.tracker != nil {
		r.result.Map = r.tracker.finish(r.result.Code)
	}
}

// line writes text on lines of its own.
func (r *renderer) line(text string) {
	if text == "" {
		return
	}
	if r.endStatement(); len(r.out) > 0 && r.out[len(r.out)-1] != '\n' {
		r.raw("\n")
	}
	r.raw(text + "\n")
}

func (r *renderer) nameVariables() {
	c := r.chunk
	r.names = newNamer()
	r.eachUse(c, r.names.use)
	size, slotCount := 0, 0
	for _, m := range c.modules {
		if r.runStartedBy(m) != nil && !m.async && r.once == nil {
			r.once = &symbol{name: "__once", added: true}
			r.names.use(r.once, 0)
		}
		for _, p := range m.parts {
			size += int(p.end - p.start)
			for _, at := range p.marks {
				if at.kind == markLocal {
					slotCount = max(slotCount, int(at.value)+1)
				} else if at.kind == markImportMeta && r.options.Format != ES {
					r.useImportMeta(at.floor)
				}
			}
		}
	}
	r.out = make([]byte, 0, size+size/8)
	for _, global := range renderedGlobals {
		r.names.taken[global] = true
	}
	if r.options.Format != ES {
		r.declareRequired()
	}
	if r.options.MinifyNames {
		r.names.shorten(slotCount)
	} else {
		r.names.keepNames()
	}
	if r.options.Format != ES {
		r.nameRequired()
	}
}

func (r *renderer) nameOf(s *symbol) string { return r.names.bySymbol[s].text }

func (r *renderer) pathTo(other *Chunk) string {
	if other.external == nil {
		return RelativePath(r.chunk.FileName, other.FileName)
	}
	if r.options.ExternalPath != nil {
		return r.options.ExternalPath(r.chunk, other.external)
	}
	return other.external.Path
}

// RelativePath returns the specifier by which one file of the output imports another.
func RelativePath(from, to string) string {
	relative, _ := filepath.Rel("/"+path.Dir(from), "/"+to)
	if relative = filepath.ToSlash(relative); strings.HasPrefix(relative, "../") {
		return relative
	}
	return "./" + relative
}

// importedFiles lists what the chunk's code imports.
func (r *renderer) importedFiles() []*Chunk {
	return slices.DeleteFunc(slices.Clone(r.chunk.needs), func(other *Chunk) bool { return other.NoCode })
}

func (r *renderer) writeImports() {
	for _, other := range r.importedFiles() {
		from := js.Quote(r.pathTo(other))
		if other.external != nil {
			from += other.external.attributes
		}
		var named []string
		for _, s := range r.chunk.imported[other] {
			if s.imported == "*" {
				r.code("import * as ", r.nameOf(s), " from ", from, ";\n")
			} else {
				named = append(named, alias(propertyName(exportName(other, s)), r.nameOf(s)))
			}
		}
		if len(named) > 0 {
			r.code("import { ", strings.Join(named, ", "), " } from ", from, ";\n")
		} else if len(r.chunk.imported[other]) == 0 {
			r.code("import ", from, ";\n")
		}
	}
}

func exportName(home *Chunk, s *symbol) string {
	if home.external != nil {
		return s.imported
	}
	return home.aliases[s]
}

func alias(from, to string) string {
	if from == to {
		return from
	}
	return from + " as " + to
}

func (r *renderer) writeExports() {
	var named []string
	for _, e := range r.chunk.exports {
		named = append(named, alias(r.nameOf(e.symbol), propertyName(e.name)))
	}
	if len(named) > 0 {
		r.code("export { ", strings.Join(named, ", "), " };\n")
	}
	for _, star := range r.stars() {
		r.code("export * from ", js.Quote(r.pathTo(star)), ";\n")
	}
}

// stars returns the externals that the chunk exports all of.
func (r *renderer) stars() []*Chunk {
	if r.chunk.plan == nil {
		return nil
	}
	var stars []*Chunk
	for _, external := range r.chunk.plan.stars {
		stars = append(stars, r.chunkOf[external.index])
	}
	return stars
}
