package core

import (
	"strconv"
	"strings"

	"github.com/esvue/esvue/diag"
)

// Limits on a template. Past one, it is refused.
const (
	maxDepth       = 2000
	maxAttributes  = 1000
	maxDiagnostics = 100
	// MaxBranches bounds the v-if branches before and around a node: each nests the code, and bundlers recurse on that.
	MaxBranches = 10_000
)

// CodeLimit is how many bytes of code a template may become. Some of its text is repeated, such as the model of a
// <select> for each <option> on the server.
func CodeLimit(file *diag.File) int { return 32<<20 + 8*len(file.Text) }

const TooMuchCode = "its code would be larger than eight times its size and 32 MB"

// A Problem is a kind of error, under the code that Vue has for it.
type Problem struct {
	code    diag.Code
	message string
}

var (
	errCDATA            = Problem{"CDATA_IN_HTML_CONTENT", "a CDATA section can stand only inside SVG or MathML"}
	errDuplicateAttr    = Problem{"DUPLICATE_ATTRIBUTE", "this element already has the attribute "}
	errEOFBeforeTagName = Problem{"EOF_BEFORE_TAG_NAME", "the file ends where a tag's name should start"}
	errEOFInCDATA       = Problem{"EOF_IN_CDATA", `this CDATA section has no "]]>"`}
	errEOFInComment     = Problem{"EOF_IN_COMMENT", `this comment has no "-->"`}
	errEOFInTag         = Problem{"EOF_IN_TAG", "the file ends inside this tag; is a quote or a \">\" missing?"}
	errNoAttrValue      = Problem{"MISSING_ATTRIBUTE_VALUE", `a value must follow "="`}
	errNoEndTagName     = Problem{"MISSING_END_TAG_NAME", "this end tag has no name"}
	errCharInAttrName   = Problem{"UNEXPECTED_CHARACTER_IN_ATTRIBUTE_NAME", `an attribute's name cannot hold a quote or "<"`}
	errCharInAttrValue  = Problem{"UNEXPECTED_CHARACTER_IN_UNQUOTED_ATTRIBUTE_VALUE", "a value that holds this character needs quotes"}
	errEqualsBeforeName = Problem{"UNEXPECTED_EQUALS_SIGN_BEFORE_ATTRIBUTE_NAME", `"=" has no attribute name before it`}
	errInstruction      = Problem{"UNEXPECTED_QUESTION_MARK_INSTEAD_OF_TAG_NAME", `"<?" can stand only inside SVG or MathML`}
	errSolidus          = Problem{"UNEXPECTED_SOLIDUS_IN_TAG", `in a tag, "/" can stand only before ">"`}
	errStrayEndTag      = Problem{"X_INVALID_END_TAG", "no open element matches the end tag "}
	errNoEndTag         = Problem{"X_MISSING_END_TAG", "missing end tag for "}
	errOpenInterp       = Problem{"X_MISSING_INTERPOLATION_END", "this interpolation has no closing "}
	errNoDirectiveName  = Problem{"X_MISSING_DIRECTIVE_NAME", `a directive's name must follow "v-"`}
	errOpenDynamicArg   = Problem{"X_MISSING_DYNAMIC_DIRECTIVE_ARGUMENT_END", `this dynamic argument has no "]"; it cannot hold spaces`}

	ErrIfNoExp         = Problem{"X_V_IF_NO_EXPRESSION", "v-if and v-else-if need a condition"}
	errIfSameKey       = Problem{"X_V_IF_SAME_KEY", "an earlier branch of this v-if has the same key"}
	ErrElseAlone       = Problem{"X_V_ELSE_NO_ADJACENT_IF", "v-else and v-else-if must directly follow a v-if or a v-else-if"}
	ErrForNoExp        = Problem{"X_V_FOR_NO_EXPRESSION", `v-for needs an expression, such as "item in items"`}
	ErrForMalformed    = Problem{"X_V_FOR_MALFORMED_EXPRESSION", `v-for must have the form "item in items"`}
	ErrForKeyPlacement = Problem{"X_V_FOR_TEMPLATE_KEY_PLACEMENT", "this key belongs on the <template v-for> around the element"}
	ErrBindNoExp       = Problem{"X_V_BIND_NO_EXPRESSION", "v-bind needs an expression"}
	ErrBindSameName    = Problem{"X_V_BIND_INVALID_SAME_NAME_ARGUMENT", "v-bind with a dynamic argument needs an expression"}
	ErrOnNoExp         = Problem{"X_V_ON_NO_EXPRESSION", "v-on needs a handler or a modifier"}
	ErrVNodeHooks      = Problem{"X_VNODE_HOOKS", "write @vue:mounted and its like instead of @vnode-mounted"}
	ErrSlotDirective   = Problem{"X_V_SLOT_UNEXPECTED_DIRECTIVE_ON_SLOT_OUTLET", "<slot> cannot take this directive"}
	ErrSlotMixed       = Problem{"X_V_SLOT_MIXED_SLOT_USAGE", "the component has a v-slot of its own; move that to a <template> too"}
	ErrSlotDuplicate   = Problem{"X_V_SLOT_DUPLICATE_SLOT_NAMES", "this slot is already filled"}
	ErrSlotExtraneous  = Problem{"X_V_SLOT_EXTRANEOUS_DEFAULT_SLOT_CHILDREN", "this content is outside the <template> that fills the default slot"}
	ErrSlotMisplaced   = Problem{"X_V_SLOT_MISPLACED", "v-slot belongs on a component, or on a <template> directly inside one"}
	ErrModelNoExp      = Problem{"X_V_MODEL_NO_EXPRESSION", "v-model needs an expression"}
	ErrModelMalformed  = Problem{"X_V_MODEL_MALFORMED_EXPRESSION", "v-model needs a variable or a property to assign to"}
	ErrModelOnScope    = Problem{"X_V_MODEL_ON_SCOPE_VARIABLE", "v-model cannot assign to a variable of v-for or v-slot"}
	ErrModelOnProps    = Problem{"X_V_MODEL_ON_PROPS", "v-model cannot assign to a prop; use defineModel(), or v-bind and an update event"}
	ErrModelOnConst    = Problem{"X_V_MODEL_ON_CONST", "v-model cannot assign to a constant"}
	ErrExpression      = Problem{"X_INVALID_EXPRESSION", "invalid expression: "}
	ErrKeepAlive       = Problem{"X_KEEP_ALIVE_INVALID_CHILDREN", "<KeepAlive> takes exactly one child"}
	errCacheHandlers   = Problem{"X_CACHE_HANDLER_NOT_SUPPORTED", "the option CacheHandlers needs PrefixIdentifiers"}
	errScopeID         = Problem{"X_SCOPE_ID_NOT_SUPPORTED", "the option ScopeID needs Module"}

	ErrHTMLNoExp        = Problem{"X_V_HTML_NO_EXPRESSION", "v-html needs an expression"}
	ErrHTMLWithChildren = Problem{"X_V_HTML_WITH_CHILDREN", "v-html would replace this element's children"}
	ErrTextNoExp        = Problem{"X_V_TEXT_NO_EXPRESSION", "v-text needs an expression"}
	ErrTextWithChildren = Problem{"X_V_TEXT_WITH_CHILDREN", "v-text would replace this element's children"}
	errModelElement     = Problem{"X_V_MODEL_ON_INVALID_ELEMENT", "v-model works on components, <input>, <textarea> and <select> only"}
	ErrModelArg         = Problem{"X_V_MODEL_ARG_ON_ELEMENT", "v-model takes an argument on components only"}
	errModelFile        = Problem{"X_V_MODEL_ON_FILE_INPUT_ELEMENT", "a file input is read-only; listen to its change event instead of using v-model"}
	ErrModelValue       = Problem{"X_V_MODEL_UNNECESSARY_VALUE", "v-model already sets this element's value"}
	ErrShowNoExp        = Problem{"X_V_SHOW_NO_EXPRESSION", "v-show needs a condition"}
	ErrTransition       = Problem{"X_TRANSITION_INVALID_CHILDREN", "<Transition> takes exactly one element or component"}
	ErrSideEffectTag    = Problem{"X_IGNORED_SIDE_EFFECT_TAG", "a template cannot hold <script> or <style>"}
	ErrUnsafeAttr       = Problem{"X_SSR_UNSAFE_ATTR_NAME", "this attribute's name cannot be written as HTML"}
	ErrTeleportTarget   = Problem{"X_SSR_NO_TELEPORT_TARGET", `<Teleport> needs a "to"`}

	// Vue has no codes for these.
	ErrLimit       = Problem{"LIMIT", "this template is past a limit: "}
	ErrOnceKey     = Problem{"ONCE_NEEDS_KEY", "v-once cannot stand on the only child of a <template> that gives it a key; move it to the <template>"}
	errTransformed = Problem{"TRANSFORMED_TWICE", "this tree has been transformed already; parse the template again"}
	ErrVNodesOnly  = Problem{"VNODES_ONLY", "Vapor mode has no vnodes, so it cannot apply "}
	ErrNotReady    = Problem{"NOT_TRANSFORMED", "a tree must be transformed before it is generated"}
)

// A Reporter collects the diagnostics of one file.
type Reporter struct {
	File        *diag.File
	Diagnostics diag.List
}

func (r *Reporter) Fail(p *Problem, span diag.Span, details ...string) {
	r.Report(diag.Diagnostic{Span: span, Code: p.code, Message: p.message + strings.Join(details, "")})
}

func (r *Reporter) FailBranches(span diag.Span) {
	r.Fail(&ErrLimit, span, "more than ", strconv.Itoa(MaxBranches), " branches of v-if lead here")
}

func (r *Reporter) Report(d diag.Diagnostic) {
	// Warnings stop earlier, so that they can never crowd out the first error.
	if len(r.Diagnostics) >= maxDiagnostics || d.Warning && len(r.Diagnostics) >= maxDiagnostics/2 {
		return
	}
	// SSR walks a slot's content more than once.
	for _, earlier := range r.Diagnostics {
		if earlier.Span == d.Span && earlier.Message == d.Message {
			return
		}
	}
	d.File, d.Message = r.File, strings.Clone(d.Message)
	r.Diagnostics = append(r.Diagnostics, d)
}

func SpanOf(start, end int) diag.Span { return diag.Span{Start: int32(start), End: int32(end)} }

func SpanOfAll(nodes []*Node) diag.Span {
	return diag.Span{Start: nodes[0].Start, End: nodes[len(nodes)-1].End}
}
