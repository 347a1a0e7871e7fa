// Package tstype turns the TypeScript types given to defineProps, defineEmits and defineModel into runtime declarations.
//
// Each question is first answered exactly as Vue's compiler answers it, quirks included, because the answer decides
// how props are cast and which attributes fall through. Only if Vue would give up is it asked again, "beyond Vue",
// with more of TypeScript's rules. What neither pass can resolve is an error.
package tstype

import (
	"slices"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/js"
)

// A Script is a parsed block of a component. One with a nil Program is skipped.
type Script struct {
	Program  *js.Node
	Comments js.Comments
}

// A Resolver answers for one component. It is not safe for concurrent use.
type Resolver struct {
	// Vapor asks for the answers of Vue 3.6, which a Vapor component runs on.
	Vapor bool

	view *view
	own  source

	beyondVue bool
	// inferring is set while only a value's runtime type is at stake. A base type that cannot be resolved is then skipped.
	inferring bool
	// inGlobalExport keeps a search among the globals from starting another.
	inGlobalExport bool

	depth, steps int
	resolved     map[elementsKey]*elements
	files        map[string]struct{}
}

// Resolver starts on a component. The scripts are its <script> and then its <script setup>, with offsets into
// file.Text. It does no work until it is asked, and the cache keeps none of these nodes.
func (c *Cache) Resolver(file *diag.File, scripts ...Script) *Resolver {
	r := &Resolver{view: c.view.Load()}
	r.own.init(file, scripts)
	return r
}

// Unknown is the runtime type of what cannot be inferred.
const Unknown = "Unknown"

// A Prop is a member of the type given to defineProps.
type Prop struct {
	Key      string
	Optional bool
	Types    []string // as RuntimeTypes returns them
}

// Props lists the props that a type declares, in Vue's order.
func (r *Resolver) Props(node *js.Node) ([]Prop, diag.List) { return answer(r, node, r.props) }

// Emits lists the events that a type declares, each once, in Vue's order.
func (r *Resolver) Emits(node *js.Node) ([]string, diag.List) { return answer(r, node, r.emits) }

// RuntimeTypes names what a value of the type can be: constructors such as "String", "null" and Unknown.
// The list may be empty, for which Vue writes undefined. The caller may change it.
func (r *Resolver) RuntimeTypes(node *js.Node) ([]string, diag.List) {
	return answer(r, node, func(t typ) ([]string, *failure) { return r.infer(t, false).appendNames(nil), nil })
}

// Files returns the other files that the answers so far depend on, failed answers too, in sorted order.
// Where an import was not found, it holds the path at which that file would most likely appear.
func (r *Resolver) Files() []string {
	if len(r.files) == 0 {
		return nil
	}
	own := r.path(&r.own)
	files := make([]string, 0, len(r.files))
	for path := range r.files {
		if path != own {
			files = append(files, path)
		}
	}
	slices.Sort(files)
	return files
}

func (r *Resolver) dependOn(paths ...string) {
	if r.files == nil {
		r.files = map[string]struct{}{}
	}
	r.steps += len(paths) / 8
	for _, path := range paths {
		r.files[path] = struct{}{}
	}
}

// answer asks as Vue would, and beyond Vue if that fails.
func answer[T any](r *Resolver, node *js.Node, ask func(typ) ([]T, *failure)) ([]T, diag.List) {
	root := r.own.top.at(node)
	r.beyondVue = false
	result, failed := ask(root)
	if failed != nil && !r.exhausted() {
		r.beyondVue = true
		result, failed = ask(root)
	}
	if r.exhausted() {
		failed = tooLarge(root)
	}
	if failed != nil {
		return nil, diag.List{failed.diagnostic(root)}
	}
	return result, nil
}

func (r *Resolver) props(t typ) ([]Prop, *failure) {
	found, failed := r.elements(t)
	if failed != nil {
		return nil, failed
	}
	props := make([]Prop, 0, len(found.members))
	names := make([]string, 0, len(found.members)+4)
	for _, m := range found.inKeyOrder() {
		if m.absent {
			return nil, notPicked(m.value, m.key)
		}
		start := len(names)
		names = r.inferMember(&m).appendNames(names)
		props = append(props, Prop{Key: m.key, Optional: m.optional || m.partial, Types: slices.Clip(names[start:])})
	}
	return props, nil
}
