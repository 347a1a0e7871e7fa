// Package tstype turns the TypeScript types given to defineProps, defineEmits and defineModel into runtime declarations.
package tstype

import (
	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/js"
)

// A Block is a <script> of a .vue file: the bytes Text[Start:End], and its lang attribute.
type Block struct {
	Start, End int
	Lang       string
}

// Options configure a Cache.
type Options struct {
	// Blocks finds the scripts of an imported .vue file.
	Blocks func(file *diag.File) []Block
	// GlobalFiles are the paths of files whose ambient declarations every component sees.
	GlobalFiles []string
}

// A Cache holds the files that types are imported from. It is safe for concurrent use.
type Cache struct{}

// NewCache returns an empty cache.
func NewCache(options Options) *Cache { return &Cache{} }

// Refresh makes later Resolvers look at the disk again. Files whose text is unchanged are not parsed again.
func (c *Cache) Refresh() {}

// A Resolver answers for one component. It is not safe for concurrent use.
type Resolver struct{}

// Resolver starts on a component. The programs are its <script> and then its <script setup>, with offsets into
// file.Text; a nil one is skipped. It does no work until it is asked, and the cache keeps none of these nodes.
func (c *Cache) Resolver(file *diag.File, programs ...*js.Node) *Resolver { return &Resolver{} }

// Unknown is the runtime type of what cannot be inferred.
const Unknown = "Unknown"

// A Prop is a member of the type given to defineProps.
type Prop struct {
	Key      string
	Optional bool
	Types    []string // as RuntimeTypes returns them
}

// Props lists the props that a type declares, in Vue's order.
func (r *Resolver) Props(node *js.Node) ([]Prop, diag.List) { return nil, nil }

// Emits lists the events that a type declares, each once, in Vue's order.
func (r *Resolver) Emits(node *js.Node) ([]string, diag.List) { return nil, nil }

// RuntimeTypes names what a value of the type can be: constructors such as "String", "null" and Unknown.
// The list may be empty, for which Vue writes undefined. The caller may change it.
func (r *Resolver) RuntimeTypes(node *js.Node) ([]string, diag.List) { return nil, nil }

// Files returns the other files that the answers so far depend on, failed answers too.
func (r *Resolver) Files() []string { return nil }
