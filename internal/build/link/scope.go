package link

import (
	"math"
	"slices"

	"github.com/esvue/esvue/internal/js"
)

// scopes numbers the local variables of one part. A variable's slot is the lowest number that no other variable of its
// scope has, nor any outer one that its scope uses. Each slot becomes one short name.
//
//	function f(a, b) { return (c) => c + b }    →    function f(0, 1) { return (0) => 0 + 1 }
type scopes struct {
	all      []scope // in the order of their opening; the first is the top level
	locals   []local
	current  int32
	visible  map[string]int32 // indexes of locals
	bindings []*js.Node
	taken    []bool
}

type scope struct {
	parent   int32
	from, to int32   // its own variables, in locals
	outer    []int32 // the variables of the scopes around it that it uses
	ceiling  int32   // one more than the highest slot in it and around it
}

type local struct {
	name     string
	scope    int32
	lastUser int32 // the highest scope that has it among its outer variables
	slot     int32
}

func (s *scopes) reset() {
	s.all, s.locals, s.current = append(s.all[:0], scope{}), s.locals[:0], 0
}

func (s *scopes) open() {
	index, count := len(s.all), int32(len(s.locals))
	s.all = slices.Grow(s.all, 1)[:index+1]
	s.all[index] = scope{parent: s.current, from: count, to: count, outer: s.all[index].outer[:0]}
	s.current = int32(index)
}

func (s *scopes) close() {
	closed := &s.all[s.current]
	for _, variable := range s.locals[closed.from:closed.to] {
		delete(s.visible, variable.name)
	}
	s.current = closed.parent
}

// declare adds a pattern's variables to the scope that was just opened. A name that is visible already keeps its slot,
// and so shadows just what it did before.
func (s *scopes) declare(pattern *js.Node) {
	s.bindings = js.AppendBindings(s.bindings[:0], pattern)
	s.declareBindings()
}

func (s *scopes) declareBindings() {
	for _, binding := range s.bindings {
		if _, ok := s.use(binding.Text); !ok {
			s.visible[binding.Text] = int32(len(s.locals))
			s.locals = append(s.locals, local{name: binding.Text, scope: s.current, lastUser: s.current})
			s.all[s.current].to++
		}
	}
}

// declareBody declares what a list of statements does, and for a function's body also the vars at any depth.
func (s *scopes) declareBody(statements []*js.Node, withVars bool) {
	s.bindings = s.bindings[:0]
	for _, n := range statements {
		switch {
		case n.Kind == js.FunctionDeclaration, n.Kind == js.ClassDeclaration:
			s.bindings = append(s.bindings, n.Left)
		case n.Kind == js.VariableDeclaration && n.Text != "var":
			s.bindings = js.AppendBindings(s.bindings, n)
		case withVars:
			s.bindings = appendVars(s.bindings, n)
		}
	}
	s.declareBindings()
}

// appendVars appends the names that var declares in a statement, outside any function.
func appendVars(names []*js.Node, n *js.Node) []*js.Node {
	switch n.Kind {
	case js.VariableDeclaration:
		if n.Text == "var" {
			return js.AppendBindings(names, n)
		}
	case js.BlockStatement, js.IfStatement, js.ForStatement, js.ForInStatement, js.ForOfStatement, js.WhileStatement,
		js.DoWhileStatement, js.TryStatement, js.CatchClause, js.SwitchStatement, js.SwitchCase, js.LabeledStatement:
		for child := range n.Children {
			names = appendVars(names, child)
		}
	}
	return names
}

// use finds a local variable, and notes that the open scopes inside its own use it.
func (s *scopes) use(name string) (index int32, ok bool) {
	if index, ok = s.visible[name]; !ok {
		return 0, false
	}
	variable := &s.locals[index]
	for at := s.current; at > variable.lastUser; at = s.all[at].parent {
		s.all[at].outer = append(s.all[at].outer, index)
	}
	variable.lastUser = max(variable.lastUser, s.current)
	return index, true
}

func (s *scopes) assignSlots() {
	for i := 1; i < len(s.all); i++ {
		current := &s.all[i]
		current.ceiling = s.all[current.parent].ceiling
		if current.from == current.to {
			continue
		}
		// No slot above this many can be the lowest free one.
		count := len(current.outer) + int(current.to-current.from)
		s.taken = slices.Grow(s.taken[:0], count)[:count]
		clear(s.taken)
		for _, index := range current.outer {
			if slot := s.locals[index].slot; int(slot) < count {
				s.taken[slot] = true
			}
		}
		slot := int32(0)
		for index := current.from; index < current.to; index++ {
			for s.taken[slot] {
				slot++
			}
			s.locals[index].slot = slot
			slot++
		}
		current.ceiling = max(current.ceiling, slot)
	}
}

// aboveAllSlots is the floor inside scopes with more slots than a mark can count.
const aboveAllSlots = math.MaxUint16

func (s *scopes) floor(index int32) uint16 {
	return uint16(min(s.all[index].ceiling, aboveAllSlots))
}
