package link

import (
	"slices"

	"github.com/esvue/esvue/internal/js"
)

// esbuild shakes only the top level. A function inside another that nothing calls, such as one in <script setup>, would
// keep all that it uses.

// A localDeclaration is a statement that declares local variables, one or more of which may turn out to be unused.
type localDeclaration struct {
	start, end int32
	items      []localItem
}

type localItem struct {
	start, end int32
	local      int32 // or -1 if it must stay
}

// noteDeclaration records a function declaration or a variable declaration that is an item of a list.
func (s *scanner) noteDeclaration(n *js.Node) {
	if s.functions == 0 || n != s.listed {
		return
	}
	localOf := func(name, value *js.Node) int32 {
		if index, ok := s.scopes.visible[name.Text]; ok && name.Kind == js.Identifier && isInert(value) {
			return index
		}
		return -1
	}
	if n.Kind == js.FunctionDeclaration {
		s.declarations = append(s.declarations, localDeclaration{n.Start, n.End, []localItem{{n.Start, n.End, localOf(n.Left, n)}}})
		return
	}
	if !slices.ContainsFunc(n.List, func(declarator *js.Node) bool { return isInert(declarator.Right) }) {
		return
	}
	items := make([]localItem, len(n.List))
	for i, declarator := range n.List {
		items[i] = localItem{declarator.Start, declarator.End, localOf(declarator.Left, declarator.Right)}
	}
	s.declarations = append(s.declarations, localDeclaration{n.Start, n.End, items})
}

func isInert(value *js.Node) bool {
	return value == nil || value.Kind.IsFunction() || value.Kind.IsLiteral() && value.Kind != js.TemplateLiteral || startsFalsy(value)
}

// cutUnused cuts out the declarations of the part's variables that are mentioned nowhere else.
func (s *scanner) cutUnused() {
	if len(s.declarations) == 0 || s.part.evals {
		return
	}
	mentions := make([]extent, len(s.scopes.locals))
	for _, m := range s.marks {
		if m.kind == markLocal && mentions[m.value].end == 0 {
			mentions[m.value] = extent{m.start, m.end}
		} else if m.kind == markLocal {
			mentions[m.value].end = m.end
		}
	}
	isUnused := func(item localItem) bool {
		return item.local >= 0 && mentions[item.local].start >= item.start && mentions[item.local].end <= item.end
	}
	var cuts []extent
	for _, declaration := range s.declarations {
		cuts = declaration.appendCuts(cuts, isUnused)
	}
	if len(cuts) > 0 {
		slices.SortFunc(cuts, func(a, b extent) int { return int(a.start - b.start) })
		s.marks = withCuts(s.marks, cuts)
	}
}

type extent struct{ start, end int32 }

// appendCuts takes a comma along with each declarator: the one after it, or for the last ones that before.
func (d *localDeclaration) appendCuts(cuts []extent, isUnused func(localItem) bool) []extent {
	kept := len(d.items)
	for kept > 0 && isUnused(d.items[kept-1]) {
		kept--
	}
	if kept == 0 {
		return append(cuts, extent{d.start, d.end})
	}
	for i, item := range d.items[:kept] {
		if isUnused(item) {
			cuts = append(cuts, extent{item.start, d.items[i+1].start})
		}
	}
	if kept < len(d.items) {
		cuts = append(cuts, extent{d.items[kept-1].end, d.items[len(d.items)-1].end})
	}
	return cuts
}

// withCuts returns marks with one for each cut in the place of those inside it. A cut may lie within an earlier one.
func withCuts(marks []mark, cuts []extent) []mark {
	result, done := make([]mark, 0, len(marks)), int32(0)
	for _, cut := range cuts {
		if cut.start < done {
			continue
		}
		for ; len(marks) > 0 && marks[0].start < cut.end; marks = marks[1:] {
			if marks[0].start < cut.start {
				result = append(result, marks[0])
			}
		}
		result, done = append(result, mark{start: cut.start, end: cut.end, kind: markCut}), cut.end
	}
	return append(result, marks...)
}
