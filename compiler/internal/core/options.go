package core

// Options configure every stage; each reads the fields that it needs.
// The zero value compiles, for development, the body of a function that returns the render function.
type Options struct {
	Filename   string
	Production bool

	// Parsing.
	SFC                bool      // the source is a .vue file, and the root's children are its blocks
	Delimiters         [2]string // of interpolations; "{{" and "}}" when empty
	PreserveWhitespace bool
	Comments           Comments
	IsCustomElement    func(tag string) bool
	// BuiltInComponent gives the export of the runtime that a tag stands for, or "".
	BuiltInComponent func(tag string) string
	// VueFilters turns on Vue 2's {{ value | filter }}, which needs @vue/compat at run time.
	VueFilters bool

	// Transforming.
	PrefixIdentifiers bool // write _ctx.name instead of using a with statement; implied by Module and SSR
	HoistStatic       bool
	CacheHandlers     bool // needs PrefixIdentifiers
	Bindings          *Bindings
	Inline            bool   // generate an arrow function that stands inside setup(), and a separate preamble
	ScopeID           string // such as "data-v-7a7a37b1"; needs Module
	NoSlotted         bool   // no scoped style uses :slotted()
	SSR               bool   // generate ssrRender
	Vapor             bool   // generate DOM operations for Vue 3.6, in a module; SSR goes first
	SSRCSSVars        string // the object expression of the component's v-bind() styles
	AssetURLs         *AssetURLs

	// NodeTransforms run on every node, after the built-in ones.
	NodeTransforms []NodeTransform
	// StructuralDirectives, by name without "v-", run ahead of v-once, v-if and v-for.
	StructuralDirectives map[string]StructuralDirective
	// DirectiveTransforms, by name without "v-", add to or override the built-in ones.
	DirectiveTransforms map[string]DirectiveTransform
	// OnHoist is called, with HoistStatic, for each parent of which children were cached.
	OnHoist func(c *Context, parent *Node)

	// Generating.
	Module           bool   // generate an ES module
	FunctionName     string // of a render function that is declared but not exported, with Module
	RuntimeModule    string // "vue" when empty
	SSRRuntimeModule string // "vue/server-renderer" when empty
	RuntimeGlobal    string // "Vue" when empty
	SourceMap        bool

	dom bool // the DOM preset applies
}

// HasUserTransforms reports whether the caller's code gets to see nodes, and so may keep them.
func (o *Options) HasUserTransforms() bool {
	return len(o.NodeTransforms) > 0 || len(o.StructuralDirectives) > 0 || len(o.DirectiveTransforms) > 0 || o.OnHoist != nil
}

func (o *Options) Prefixes() bool { return o.PrefixIdentifiers || o.Module || o.SSR || o.Vapor }

func (o *Options) IsVapor() bool { return o.Vapor && !o.SSR }

// UseDOM turns on the DOM preset: HTML's elements, v-show, v-html and event modifiers.
func UseDOM(o *Options) { o.dom = true }

func (o *Options) IsCustomTag(tag string) bool {
	return o.IsCustomElement != nil && o.IsCustomElement(tag)
}

// Comments tells what becomes of a template's comments.
type Comments uint8

// The choices for Options.Comments.
const (
	CommentsInDevelopment Comments = iota
	KeepComments
	DropComments
)

// AssetURLs turns URLs in attributes, srcset included, into imports.
type AssetURLs struct {
	// Base, if set, is joined to relative URLs, which then stay strings.
	Base string
	// IncludeAbsolute imports URLs that do not start with ".", "~", "@" or "#" too.
	IncludeAbsolute bool
	// Tags lists the attributes that hold a URL by tag; "*" is any tag. Nil means those of video, source, img, image and use.
	Tags map[string][]string
	// Dir is the way from the generated module to the folder of a template that is a file of its own, such as "../views".
	Dir string
}

// Bindings tell a template where the names that its script declares live.
type Bindings struct {
	Types map[string]BindingType
	// PropAliases gives the prop's name for each BindingPropsAliased.
	PropAliases map[string]string
	// OptionsAPI is set when there is no <script setup>: tags and directives then never refer to bindings.
	OptionsAPI bool
}

// BindingType tells how a script declared a name.
type BindingType uint8

// The binding types. The zero value is a name that the script does not declare.
const (
	BindingData BindingType = iota + 1
	BindingProps
	BindingPropsAliased
	BindingOptions
	BindingSetupLet
	BindingSetupConst
	BindingSetupReactiveConst
	BindingSetupMaybeRef
	BindingSetupRef
	BindingLiteralConst
)

// String gives Vue's name of the type, such as "setup-ref".
func (t BindingType) String() string {
	return [...]string{
		"", "data", "props", "props-aliased", "options",
		"setup-let", "setup-const", "setup-reactive-const", "setup-maybe-ref", "setup-ref", "literal-const",
	}[t]
}

func (t BindingType) IsConst() bool { return t == BindingSetupConst || t == BindingLiteralConst }

func (t BindingType) MayBeRef() bool {
	return t == BindingSetupLet || t == BindingSetupRef || t == BindingSetupMaybeRef
}
