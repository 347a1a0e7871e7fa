package htmlspec

import "strings"

// MayContain reports whether a browser's parser leaves an element of tag child directly inside one of tag parent.
func MayContain(parent, child string) bool {
	if parent == "template" {
		return true
	}
	if children, limited := onlyChildren(parent); limited {
		return lists(children, child)
	}
	if parents, limited := onlyParents(child); limited {
		return lists(parents, parent)
	}
	if isHeading(parent) && isHeading(child) {
		return false
	}
	switch parent {
	case "a", "button", "form", "li":
		return child != parent
	case "p":
		return !isHeading(child) && !lists("address article aside blockquote center details dialog dir div dl fieldset "+
			"figure footer form header hgroup hr li main menu nav ol p pre section table ul", child)
	case "svg":
		return !isHeading(child) && !lists("b blockquote br code div dl em embed hr i img li menu meta ol p pre ruby s "+
			"small span strong sub sup table u ul var", child)
	}
	return true
}

func onlyChildren(tag string) (children string, limited bool) {
	switch tag {
	case "head":
		return "base bgsound link meta noframes noscript script style template title", true
	case "select":
		return "hr optgroup option", true
	case "optgroup":
		return "option", true
	case "table":
		return "caption colgroup tbody tfoot thead", true
	case "colgroup":
		return "col", true
	case "tbody", "tfoot", "thead":
		return "tr", true
	case "tr":
		return "td th", true
	case "iframe", "option", "script", "style", "textarea", "title":
		return "", true
	}
	return "", false
}

// onlyParents leaves out the parents that onlyChildren has already answered for.
func onlyParents(tag string) (parents string, limited bool) {
	switch tag {
	case "html", "caption", "col", "colgroup", "tbody", "td", "tfoot", "th", "thead", "tr":
		return "", true
	case "body", "head":
		return "html", true
	case "dd", "dt":
		return "div dl", true
	case "figcaption":
		return "figure", true
	case "summary":
		return "details", true
	case "area":
		return "map", true
	}
	return "", false
}

func isHeading(tag string) bool {
	return len(tag) == 2 && tag[0] == 'h' && '1' <= tag[1] && tag[1] <= '6'
}

func lists(names, name string) bool {
	for listed := range strings.SplitSeq(names, " ") {
		if listed == name {
			return true
		}
	}
	return false
}
