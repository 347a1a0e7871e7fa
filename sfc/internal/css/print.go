package css

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/text/sourcemap"
)

// print gives the rewritten sheet, with extra text as early as rules may stand: after its @import rules.
func (s *sheet) print(extra string) (string, []sourcemap.Mapping) {
	s.out.Reset(s.options.SourceMap)
	for i := range s.children(0) {
		if extra != "" && !s.isHeader(&s.nodes[i]) {
			s.out.Write("\n", extra)
			extra = ""
		}
		s.printNode(i)
	}
	s.copy(s.lastGap(0))
	if extra != "" {
		s.out.Write("\n", extra)
	}
	if !s.options.SourceMap {
		return string(s.out.Bytes), nil
	}
	return string(s.out.Bytes), slices.Clone(s.out.Mappings)
}

// isHeader reports whether a statement may come before an @import.
func (s *sheet) isHeader(n *node) bool {
	if n.kind != atRuleNode || n.hasBlock() || s.text(n.end-1) != ";" {
		return n.kind == commentNode
	}
	name := strings.ToLower(s.name(n))
	return name == "import" || name == "charset" || name == "layer"
}

func (s *sheet) copy(r run) { s.out.Copy(s.source, s.offset(r.from), s.offset(r.to)) }

// copyGap copies the space before a rule or a closing brace. Vue drops the stray semicolons there, which would make
// browsers ignore the next rule.
func (s *sheet) copyGap(r run) {
	if s.untidy && strings.Contains(s.raw(r), ";") {
		s.out.Write("\n")
	} else {
		s.copy(r)
	}
}

// lastGap is what follows the last statement of a block.
func (s *sheet) lastGap(parent int32) run {
	gap := s.nodes[parent].body
	for i := parent + 1; i < s.nodes[parent].next; i = s.nodes[i].next {
		gap.from = s.nodes[i].end
	}
	return gap
}

func (s *sheet) printNode(index int32) {
	n := &s.nodes[index]
	at := n.name.from
	if n.kind == ruleNode || n.kind == atRuleNode {
		s.copyGap(run{n.gap, at})
	} else {
		at = n.gap
	}
	if n.edited {
		s.copy(run{at, n.value.from})
		s.out.WriteAt(n.text, s.offset(n.value.from))
		at = n.value.to
	}
	if n.hasBlock() {
		s.copy(run{at, n.body.from})
		s.printBlock(index)
		at = n.body.to
	}
	s.copy(run{at, n.end})
}

func (s *sheet) printBlock(index int32) {
	n := &s.nodes[index]
	isWrapped := func(i int32) bool {
		return n.wrapper != "" && (s.nodes[i].kind == declarationNode || s.nodes[i].kind == commentNode)
	}
	if n.wrapper != "" {
		opened := false
		for i := range s.children(index) {
			if !isWrapped(i) {
				continue
			}
			if !opened {
				opened = true
				s.out.Write("\n")
				s.out.WriteAt(n.wrapper+" {", s.offset(n.name.from))
			}
			s.printNode(i)
		}
		if opened {
			s.out.Write("}")
		}
	}
	for i := range s.children(index) {
		if !isWrapped(i) {
			s.printNode(i)
		}
	}
	s.copyGap(s.lastGap(index))
}
