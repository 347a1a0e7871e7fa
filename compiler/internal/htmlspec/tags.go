// Package htmlspec knows the names, entities and escapes of HTML, SVG and MathML, as far as Vue does.
//
// Names are switches, not maps: they cost nothing at start-up.
package htmlspec

// IsHTMLTag reports an element of HTML.
func IsHTMLTag(tag string) bool {
	switch tag {
	case "a", "abbr", "address", "area", "article", "aside", "audio", "b", "base", "bdi", "bdo", "blockquote", "body",
		"br", "button", "canvas", "caption", "cite", "code", "col", "colgroup", "data", "datalist", "dd", "del",
		"details", "dfn", "dialog", "div", "dl", "dt", "em", "embed", "fieldset", "figcaption", "figure", "footer",
		"form", "h1", "h2", "h3", "h4", "h5", "h6", "head", "header", "hgroup", "hr", "html", "i", "iframe", "img",
		"input", "ins", "kbd", "label", "legend", "li", "link", "main", "map", "mark", "menu", "meta", "meter", "nav",
		"noscript", "object", "ol", "optgroup", "option", "output", "p", "param", "picture", "pre", "progress", "q",
		"rp", "rt", "ruby", "s", "samp", "script", "section", "select", "small", "source", "span", "strong", "style",
		"sub", "summary", "sup", "table", "tbody", "td", "template", "textarea", "tfoot", "th", "thead", "time",
		"title", "tr", "track", "u", "ul", "var", "video", "wbr":
		return true
	}
	return false
}

// IsSVGTag reports an element of SVG.
func IsSVGTag(tag string) bool {
	switch tag {
	case "animate", "animateMotion", "animateTransform", "circle", "clipPath", "color-profile", "defs", "desc",
		"discard", "ellipse", "feBlend", "feColorMatrix", "feComponentTransfer", "feComposite", "feConvolveMatrix",
		"feDiffuseLighting", "feDisplacementMap", "feDistantLight", "feDropShadow", "feFlood", "feFuncA", "feFuncB",
		"feFuncG", "feFuncR", "feGaussianBlur", "feImage", "feMerge", "feMergeNode", "feMorphology", "feOffset",
		"fePointLight", "feSpecularLighting", "feSpotLight", "feTile", "feTurbulence", "filter", "foreignObject", "g",
		"hatch", "hatchpath", "image", "line", "linearGradient", "marker", "mask", "mesh", "meshgradient", "meshpatch",
		"meshrow", "metadata", "mpath", "path", "pattern", "polygon", "polyline", "radialGradient", "rect", "set",
		"solidcolor", "stop", "svg", "switch", "symbol", "text", "textPath", "title", "tspan", "unknown", "use", "view":
		return true
	}
	return false
}

// IsMathMLTag reports an element of MathML.
func IsMathMLTag(tag string) bool {
	switch tag {
	case "annotation", "annotation-xml", "maction", "maligngroup", "malignmark", "math", "menclose", "merror", "mfenced",
		"mfrac", "mfraction", "mglyph", "mi", "mlabeledtr", "mlongdiv", "mmultiscripts", "mn", "mo", "mover", "mpadded",
		"mphantom", "mprescripts", "mroot", "mrow", "ms", "mscarries", "mscarry", "msgroup", "msline", "mspace",
		"msqrt", "msrow", "mstack", "mstyle", "msub", "msubsup", "msup", "mtable", "mtd", "mtext", "mtr", "munder",
		"munderover", "none", "semantics":
		return true
	}
	return false
}

// IsVoidTag reports an element that has no end tag.
func IsVoidTag(tag string) bool {
	switch tag {
	case "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr":
		return true
	}
	return false
}

// IsFormattingTag reports an element that HTML's parser opens again after its parent ends, unless it was closed.
func IsFormattingTag(tag string) bool {
	switch tag {
	case "a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong",
		"tt", "u":
		return true
	}
	return false
}

// NeedsEndTag reports an element that the end tag of its parent does not close.
func NeedsEndTag(tag string) bool {
	switch tag {
	case "button", "fieldset", "iframe", "noscript", "object", "script", "select", "style", "table", "template", "textarea", "title":
		return true
	}
	return false
}

// IsInlineTag reports an element that flows with text.
func IsInlineTag(tag string) bool {
	switch tag {
	case "a", "abbr", "acronym", "b", "bdi", "bdo", "big", "br", "button", "canvas", "cite", "code",
		"data", "datalist", "del", "dfn", "em", "embed", "i", "iframe", "img", "input", "ins", "kbd",
		"label", "map", "mark", "meter", "noscript", "object", "output", "picture", "progress", "q", "ruby", "s",
		"samp", "script", "select", "small", "span", "strong", "sub", "sup", "svg", "textarea", "time", "tt",
		"u", "var", "video":
		return true
	}
	return false
}

// IsBlockTag reports an element that the end tag of an inline parent does not close.
func IsBlockTag(tag string) bool {
	switch tag {
	case "address", "article", "aside", "blockquote", "dd", "details", "dialog", "div", "dl", "dt", "fieldset", "figcaption",
		"figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hgroup", "hr",
		"li", "main", "menu", "nav", "ol", "p", "pre", "section", "table", "ul":
		return true
	}
	return false
}

// HoldsRawText reports an element in whose content HTML's parser decodes no entities.
func HoldsRawText(tag string) bool {
	switch tag {
	case "iframe", "noembed", "noframes", "noscript", "script", "style", "xmp":
		return true
	}
	return false
}
