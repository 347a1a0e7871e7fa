package css

import (
	"slices"
	"strings"
)

// A ruleScope adds a component's attribute to the selectors of one rule. Where Vue's result is surprising it is
// still the specification, since apps depend on it.
type ruleScope struct {
	*sheet
	rule     *node
	hasRules bool // other rules nest right in it

	isDeep bool // one of its selectors so far has :deep
	wraps  bool // its declarations are to be scoped instead of its selectors
}

// A reach says what a selector is scoped to.
type reach struct {
	deep    bool // nothing: it is below a :deep
	slotted bool // slot content
	clone   bool // it was split off, and so cannot be replaced in its list
}

// scopeRule scopes a rule's selectors, and reports whether the rules inside it are below a :deep.
func (s *sheet) scopeRule(index int32, list []selector, deep bool) ([]selector, bool) {
	r := ruleScope{sheet: s, rule: &s.nodes[index]}
	for child := range s.children(index) {
		r.hasRules = r.hasRules || s.nodes[child].kind == ruleNode
	}
	scoped := list[:0:0]
	for i, sel := range list {
		if len(sel) == 0 && i > 0 && i == len(list)-1 { // a last comma
			scoped = append(scoped, sel)
		} else if sel, instead := r.scope(sel, reach{deep: deep}); instead != nil {
			scoped = append(scoped, instead...)
		} else {
			scoped = append(scoped, sel)
		}
	}
	deep = deep || r.isDeep
	if r.wraps {
		r.rule.wrapper = "&"
		if !deep {
			r.rule.wrapper = "&" + s.attribute
		}
		for child := range s.children(index) {
			if s.nodes[child].kind == atRuleNode {
				s.nodes[child].wrapper = r.rule.wrapper
			}
		}
	}
	return scoped, deep
}

// scopeArgs scopes the first count selectors in a pseudo-class. Those that a split adds take the turns of later ones.
func (r *ruleScope) scopeArgs(p *part, count int, to reach) {
	to.clone = false
	for i := 0; i < count && r.ok(); i++ {
		sel, instead := r.scope(p.args[i], to)
		if p.args[i] = sel; len(instead) == 1 || instead != nil && r.spend(p.at, len(p.args)) {
			p.args = slices.Replace(p.args, i, i+1, instead...)
		}
	}
}

// A scoping is the state of the walk along one selector.
type scoping struct {
	sel        selector
	anchor     int        // the part that the attribute follows, or -1 to put it first
	inject     bool       // whether the selector gets the attribute
	nestedDeep bool       // a pseudo-class so far holds a :deep
	instead    []selector // what replaces the selector
}

// scope rewrites one selector, or gives those that replace it.
func (r *ruleScope) scope(sel selector, to reach) (selector, []selector) {
	w := scoping{sel: sel, anchor: -1, inject: !to.deep}
	for i := 0; i < len(w.sel) && r.ok(); i++ {
		p := &w.sel[i]
		if p.kind == universalPart && i == 0 {
			w.dropUniversal()
			i--
			continue
		}
		if p.kind == pseudoPart && takesSelectors(p.text) && slices.ContainsFunc(p.args, hasDeep) {
			mixed := slices.ContainsFunc(p.args, func(arg selector) bool { return !hasDeep(arg) })
			if mixed && !to.deep && w.anchor < 0 && i < len(w.sel)-1 {
				if p.text == ":not" {
					continue
				}
				return w.sel, r.split(w.sel, i, to)
			}
			r.scopeArgs(p, len(p.args), reach{deep: to.deep || w.anchor >= 0, slotted: to.slotted})
			if w.nestedDeep = true; w.anchor < 0 {
				w.anchor, w.inject = i, false
			}
		}
		if r.leaveScope(&w, i, to) {
			break
		}
		if !w.nestedDeep && isAnchor(p, w.anchor < 0) {
			w.anchor = i
		}
	}
	r.finish(&w, to)
	return w.sel, w.instead
}

// dropUniversal removes a leading "*", and the descendant combinator after it.
func (w *scoping) dropUniversal() {
	switch {
	case len(w.sel) == 1:
		w.sel[0] = part{at: w.sel[0].at}
	case w.sel[1].isDescendant():
		w.sel = w.sel[2:]
	default:
		w.sel = w.sel[1:]
	}
}

func isAnchor(p *part, isFirst bool) bool {
	switch p.kind {
	case combinatorPart:
		return false
	case pseudoPart:
		return isFirst && isGroup(p.text)
	case universalPart:
		return isFirst
	}
	return true
}

// leaveScope applies :deep, :slotted, :global or an older spelling at index i, and reports whether one was there.
func (r *ruleScope) leaveScope(w *scoping, i int, to reach) bool {
	p := w.sel[i]
	if p.kind != pseudoPart && p.kind != combinatorPart {
		return false
	}
	afterSpace := i > 0 && w.sel[i-1].isDescendant()
	switch p.text {
	case ">>>", "/deep/":
		r.warnOldDeep(&p)
		w.sel[i] = part{kind: combinatorPart, at: p.at, text: " "}
	case ":deep", "::v-deep":
		r.isDeep = true
		switch {
		case p.args == nil && afterSpace:
			r.warnOldDeep(&p)
			w.sel = slices.Delete(w.sel, i-1, i+1)
		case p.args == nil:
			r.warnOldDeep(&p)
			w.sel = slices.Delete(w.sel, i, i+1)
		case afterSpace:
			w.sel = slices.Replace(w.sel, i, i+1, p.args[0]...)
		default:
			w.sel[i] = part{kind: combinatorPart, at: p.at, text: " "}
			w.sel = slices.Insert(w.sel, i+1, p.args[0]...)
		}
	case ":slotted", "::v-slotted":
		if r.needsArgs(&p) {
			r.scopeArgs(&p, 1, reach{deep: to.deep, slotted: true})
			w.sel, w.inject = slices.Replace(w.sel, i, i+1, p.args[0]...), false
		}
	case ":global", "::v-global":
		if r.needsArgs(&p) && !to.clone {
			w.instead = p.args[:1]
		}
	default:
		return false
	}
	return true
}

func (r *ruleScope) needsArgs(p *part) bool {
	if p.args == nil {
		r.fail(p.at, p.text+" needs a selector in parentheses, as in "+p.text+"(.name)")
	}
	return p.args != nil
}

func (r *ruleScope) warnOldDeep(p *part) {
	if !r.warnedOldDeep {
		r.warnedOldDeep = true
		r.warn(p.at, "Vue has deprecated "+p.text+" as a combinator: write :deep(.name)")
	}
}

// finish adds the attribute.
func (r *ruleScope) finish(w *scoping, to reach) {
	if r.hasRules {
		r.wraps = r.wraps || !r.isDeep
		w.inject = r.isDeep
	}
	switch {
	case w.anchor >= 0:
		p := &w.sel[w.anchor]
		if p.after = false; !w.nestedDeep && p.kind == pseudoPart && isGroup(p.text) {
			r.scopeArgs(p, len(p.args), to)
			w.inject = false
		}
	case len(w.sel) > 0:
		w.sel[0].before = ""
	default:
		r.fail(r.rule.value.from, "a selector here is empty, so it cannot be scoped")
	}
	if w.inject {
		attribute := part{kind: attributePart, text: r.attribute}
		if to.slotted {
			attribute.text = strings.TrimSuffix(r.attribute, "]") + "-s]"
		}
		w.sel = slices.Insert(w.sel, w.anchor+1, attribute)
	}
}

// split makes a selector for each argument of the pseudo-class at index i, since only some of them are deep.
func (r *ruleScope) split(sel selector, i int, to reach) []selector {
	if to.clone {
		return nil
	}
	to.clone = true
	branches := sel[i].args
	rest := slices.Clone(sel)
	list := make([]selector, len(branches))
	for n := range branches {
		rest[i].args = branches[n : n+1]
		clone := r.clone(rest)
		if !r.ok() {
			return nil
		}
		if n > 0 {
			clone[0].before = " "
		}
		if branch := clone[i].args[0]; len(branch) > 0 {
			branch[0].before = ""
		}
		list[n], _ = r.scope(clone, to)
	}
	return list
}

func (r *ruleScope) clone(sel selector) selector {
	clone := slices.Clone(sel)
	for i := range clone {
		p := &clone[i]
		if !r.spend(r.rule.value.from, 16+len(p.text)) {
			break
		}
		p.args = slices.Clone(p.args)
		for j, arg := range p.args {
			p.args[j] = r.clone(arg)
		}
	}
	return clone
}

func isGroup(pseudo string) bool { return pseudo == ":is" || pseudo == ":where" }

func takesSelectors(pseudo string) bool {
	return isGroup(pseudo) || pseudo == ":has" || pseudo == ":not"
}

func hasDeep(sel selector) bool {
	for i := range sel {
		p := &sel[i]
		if p.kind == pseudoPart && (p.text == ":deep" || p.text == "::v-deep" || slices.ContainsFunc(p.args, hasDeep)) {
			return true
		}
	}
	return false
}

// unprefixed drops a vendor's prefix, such as "-webkit-".
func unprefixed(name string) string {
	if len(name) > 2 && name[0] == '-' && name[1] != '-' {
		if _, rest, found := strings.Cut(name[1:], "-"); found {
			return rest
		}
	}
	return name
}

// scopeKeyframes gives the sheet's keyframes the component's id, where they are declared and where they are used.
func (s *sheet) scopeKeyframes() {
	var declared map[string]bool
	suffix := "-" + s.options.ID
	for i := range s.nodes {
		if n := &s.nodes[i]; n.kind == atRuleNode && unprefixed(s.name(n)) == "keyframes" {
			if name := s.value(n); !strings.HasSuffix(name, suffix) {
				if declared == nil {
					declared = map[string]bool{}
				}
				declared[name] = true
				n.edit(name + suffix)
			}
		}
	}
	if declared == nil {
		return
	}
	for i := range s.nodes {
		if n := &s.nodes[i]; n.kind == declarationNode {
			if property := unprefixed(s.name(n)); property == "animation" || property == "animation-name" {
				n.edit(suffixAnimations(s.value(n), property == "animation", declared, suffix))
			}
		}
	}
}

// suffixAnimations renames the first declared name in each animation of a list.
func suffixAnimations(value string, isShorthand bool, declared map[string]bool, suffix string) string {
	animations := strings.Split(value, ",")
	for i, animation := range animations {
		words := []string{strings.TrimSpace(animation)}
		if isShorthand {
			words = strings.Fields(animation)
		}
		if at := slices.IndexFunc(words, func(word string) bool { return declared[word] }); at >= 0 {
			words[at] += suffix
			animations[i] = strings.Join(words, " ")
		}
	}
	return strings.Join(animations, ",")
}
