package link

import (
	"strings"

	"github.com/esvue/esvue/internal/base/slab"
	"github.com/esvue/esvue/internal/js"
)

// PlaceholderPrefix begins the names of the globals that stand for what only rendering knows; see Chunk.Fills.
const PlaceholderPrefix = "__esvue_"

// A mark is a span of a part that printing must not simply copy. Marks are all that is kept of the syntax tree.
type mark struct {
	start, end int32
	value      int32
	// floor is how many slots the scopes around the mark take up. A top-level name used here must be none of those.
	floor uint16
	kind  markKind
	flags markFlags
}

type markKind uint8

const (
	markName        markKind = iota // a top-level name or a global; value indexes the piece's names
	markLocal                       // value is its slot
	markVerbatim                    // text in which blanks, quotes and slashes mean nothing
	markRegExp                      // the same, and no word may touch its end
	markOptional                    // text that minifying leaves out
	markReplace                     // value indexes the piece's texts
	markSite                        // value indexes the piece's sites
	markPlaceholder                 // a call of a placeholder; value indexes the piece's names
	markImportMeta
	markBranch // value indexes the piece's branches; gone after shaking
	markCut    // dead code; see cutText
)

type markFlags uint8

const (
	isShorthand markFlags = 1 << iota // {a}
	isCallee
	isAssigned
)

// A scanner parses pieces, and makes their parts.
type scanner struct {
	graph  *Graph
	parser js.Parser
	scopes scopes

	piece        *piece
	indexes      map[string]int32 // of the piece's names
	part         *part
	marks        []mark
	inScopes     []int32 // for each mark
	functions    int     // how many are open
	declarations []localDeclaration
	logicalDepth int      // see conditionOf
	listed       *js.Node // the item of a list that is being visited
	narrowed     *js.Node
	taken        []string // the exports that are taken from narrowed

	parts    slab.Slab[part]
	markSlab slab.Slab[mark]
}

func newScanner(g *Graph) *scanner {
	return &scanner{graph: g, scopes: scopes{visible: map[string]int32{}}}
}

// maxChain is far above the parser's own limit: minifying joins a module's statements into one expression.
const maxChain = 1 << 20

func (s *scanner) scan(p *piece) {
	defer s.parser.Reset()
	program, err := s.parser.Program(p.text, p.from, p.to, js.Options{MaxChain: maxChain})
	if p.parseError = err; err != nil {
		return
	}
	s.piece, s.indexes = p, map[string]int32{}
	comments, previousEnd := s.parser.Comments(), int32(p.from)
	for _, statement := range program.List {
		s.keepLegal(comments.After(p.text, previousEnd))
		s.statement(statement)
		previousEnd = statement.End
	}
	s.keepLegal(comments.After(p.text, previousEnd))
}

func (s *scanner) keepLegal(comments js.Comments) {
	for _, comment := range comments {
		if text := s.piece.text[comment.Start:comment.End]; isLegalComment(text) {
			s.piece.comments = append(s.piece.comments, text)
		}
	}
}

func isLegalComment(text string) bool {
	return strings.HasPrefix(text[2:], "!") || strings.Contains(text, "@license") || strings.Contains(text, "@preserve")
}

func (s *scanner) statement(n *js.Node) {
	switch {
	case n.Kind == js.ImportDeclaration:
		s.externalImport(n)
	case n.Kind == js.ExportNamedDeclaration, n.Kind == js.EmptyStatement:
	case n.Kind == js.VariableDeclaration && !strings.HasSuffix(n.Text, "using"):
		for _, declarator := range n.List {
			kind := partDeclarator
			if declarator.Right == nil {
				kind = partVariable
			} else if declarator.Left.Kind != js.Identifier {
				kind = partPattern
			}
			p := s.addPart(declarator, kind, js.AppendBindings(nil, declarator))
			p.keyword, p.startsFalsy = n.Text, kind != partPattern && startsFalsy(declarator.Right)
		}
	case n.Kind == js.FunctionDeclaration:
		s.addPart(n, partFunction, []*js.Node{n.Left})
	case n.Kind == js.ClassDeclaration:
		s.addPart(n, partClass, []*js.Node{n.Left})
	case n.Kind == js.VariableDeclaration:
		s.addPart(n, partStatement, js.AppendBindings(nil, n))
	default:
		s.addPart(n, partStatement, appendVars(nil, n))
	}
}

func (s *scanner) addPart(n *js.Node, kind partKind, declared []*js.Node) *part {
	p := s.parts.New()
	*p = part{piece: s.piece, module: s.piece.module, start: n.Start, end: n.End, kind: kind}
	for _, name := range declared {
		p.declares = append(p.declares, s.nameIndex(name.Text))
	}
	s.part, s.marks, s.inScopes = p, s.marks[:0], s.inScopes[:0]
	s.scopes.reset()
	s.listed, s.declarations = n, s.declarations[:0]
	s.visit(n)
	s.finishMarks()
	p.shape = s.shapeOf(n)
	s.judge(p, n)
	s.piece.parts = append(s.piece.parts, p)
	return p
}

func (s *scanner) finishMarks() {
	s.scopes.assignSlots()
	for i := range s.marks {
		s.marks[i].floor = s.scopes.floor(s.inScopes[i])
	}
	s.cutUnused()
	for i := range s.marks {
		m := &s.marks[i]
		switch {
		case m.kind != markLocal:
		case s.part.evals:
			// As a global, it keeps its name and no other variable takes that.
			m.kind, m.value = markName, s.nameIndex(s.piece.text[m.start:m.end])
		default:
			m.value = s.scopes.locals[m.value].slot
		}
	}
	s.part.marks = s.markSlab.Copy(s.marks)
}

func (s *scanner) nameIndex(name string) int32 {
	index, ok := s.indexes[name]
	if !ok {
		index = int32(len(s.piece.names))
		s.indexes[name], s.piece.names = index, append(s.piece.names, name)
	}
	return index
}

func (s *scanner) mark(kind markKind, start, end, value int32, flags markFlags) {
	s.marks = append(s.marks, mark{start: start, end: end, value: value, kind: kind, flags: flags})
	s.inScopes = append(s.inScopes, s.scopes.current)
}

func (s *scanner) replace(start, end int32, text string) {
	s.mark(markReplace, start, end, int32(len(s.piece.texts)), 0)
	s.piece.texts = append(s.piece.texts, text)
}

func (s *scanner) identifier(n *js.Node, flags markFlags) {
	if local, ok := s.scopes.use(n.Text); ok {
		s.mark(markLocal, n.Start, n.End, local, flags)
	} else {
		s.mark(markName, n.Start, n.End, s.nameIndex(n.Text), flags)
	}
}

// visit marks the spans under n, in the order of the text.
func (s *scanner) visit(n *js.Node) {
	if n == nil {
		return
	}
	switch n.Kind {
	case js.Identifier:
		s.identifier(n, 0)
	case js.StringLiteral, js.BreakStatement, js.ContinueStatement:
	case js.NumericLiteral:
		if strings.HasPrefix(n.Text, "0.") {
			s.mark(markOptional, n.Start, n.Start+1, 0, 0)
		}
	case js.RegExpLiteral:
		s.mark(markRegExp, n.Start, n.End, 0, 0)
	case js.EmptyStatement:
		s.mark(markVerbatim, n.Start, n.End, 0, 0)
	case js.TemplateElement:
		end := n.End + int32(len("`"))
		if s.piece.text[n.End] == '$' {
			end = n.End + int32(len("${"))
		}
		s.mark(markVerbatim, n.Start-1, end, 0, 0)
	case js.MetaProperty:
		if s.piece.text[n.Start] == 'i' {
			s.mark(markImportMeta, n.Start, n.End, 0, 0)
		}
	case js.LabeledStatement:
		s.visit(n.Body)
	case js.MemberExpression, js.OptionalMemberExpression:
		s.narrow(n)
		s.visit(n.Left)
		if n.Has(js.Computed) {
			s.visit(n.Right)
		}
	case js.ObjectProperty:
		s.property(n, 0)
	case js.ClassProperty:
		s.key(n)
		s.visit(n.Right)
	case js.AssignmentExpression, js.UpdateExpression:
		s.target(n.Left, isAssigned)
		s.visit(n.Right)
	case js.CallExpression, js.OptionalCallExpression, js.TaggedTemplateExpression:
		s.call(n)
	case js.NewExpression:
		s.children(n)
		if len(n.List) == 0 && strings.HasSuffix(s.piece.text[:n.End], "()") && strings.IndexByte(",;)] \n", s.piece.text[n.End]) >= 0 {
			s.mark(markOptional, n.End-2, n.End, 0, 0)
		}
	case js.AwaitExpression:
		s.part.awaits = s.part.awaits || s.functions == 0
		s.visit(n.Left)
	case js.VariableDeclarator, js.ExpressionStatement:
		s.narrow(n)
		fallthrough
	case js.IfStatement, js.ConditionalExpression, js.LogicalExpression:
		s.branch(n)
		s.children(n)
	default:
		s.scoped(n)
	}
}

func (s *scanner) children(n *js.Node) {
	s.visit(n.Decorators)
	s.visit(n.Left)
	s.list(n.List)
	s.visit(n.Right)
	s.visit(n.Body)
}

func (s *scanner) list(nodes []*js.Node) {
	for _, n := range nodes {
		s.listed = n
		s.visit(n)
	}
}

// scoped visits the nodes that may open a scope.
func (s *scanner) scoped(n *js.Node) {
	switch n.Kind {
	case js.FunctionDeclaration:
		s.noteDeclaration(n)
		s.visit(n.Left)
		s.function(n, nil)
	case js.FunctionExpression:
		s.function(n, n.Left)
	case js.ArrowFunctionExpression:
		s.function(n, nil)
	case js.ObjectMethod, js.ClassMethod:
		s.key(n)
		s.function(n, nil)
	case js.ClassExpression:
		s.scopes.open()
		s.scopes.declare(n.Left)
		s.children(n)
		s.scopes.close()
	case js.BlockStatement, js.StaticBlock:
		s.scopes.open()
		s.scopes.declareBody(n.List, n.Kind == js.StaticBlock)
		s.list(n.List)
		s.scopes.close()
	case js.CatchClause:
		s.scopes.open()
		s.scopes.declare(n.Left)
		s.scopes.declareBody(n.Body.List, false)
		s.visit(n.Left)
		s.list(n.Body.List)
		s.scopes.close()
	case js.SwitchStatement:
		s.visit(n.Left)
		s.scopes.open()
		for _, clause := range n.List {
			s.scopes.declareBody(clause.List, false)
		}
		s.list(n.List)
		s.scopes.close()
	case js.ForStatement, js.ForInStatement, js.ForOfStatement:
		s.loop(n)
	case js.VariableDeclaration:
		s.part.awaits = s.part.awaits || s.functions == 0 && n.Text == "await using"
		s.noteDeclaration(n)
		s.list(n.List)
	default:
		s.children(n)
	}
}

func (s *scanner) loop(n *js.Node) {
	s.part.awaits = s.part.awaits || s.functions == 0 && n.Has(js.Async)
	s.scopes.open()
	if n.Left.Is(js.VariableDeclaration) && n.Left.Text != "var" {
		s.scopes.declare(n.Left)
	}
	if n.Kind == js.ForStatement {
		s.visit(n.Left)
	} else {
		s.target(n.Left, isAssigned)
	}
	s.list(n.List)
	s.visit(n.Right)
	s.visit(n.Body)
	s.scopes.close()
}

func (s *scanner) function(n, name *js.Node) {
	s.functions++
	s.scopes.open()
	for _, param := range n.List {
		s.scopes.declare(param)
	}
	s.scopes.declare(name)
	if n.Body.Kind == js.BlockStatement {
		s.scopes.declareBody(n.Body.List, true)
	}
	s.visit(name)
	if param := s.soleParam(n); param != nil {
		s.mark(markOptional, param.Start-1, param.Start, 0, 0)
		s.visit(param)
		s.mark(markOptional, param.End, param.End+1, 0, 0)
	} else {
		s.list(n.List)
	}
	if n.Body.Kind == js.BlockStatement {
		s.list(n.Body.List)
	} else {
		s.visit(n.Body)
	}
	s.scopes.close()
	s.functions--
}

// soleParam returns the parameter of an arrow function that needs no parentheses.
func (s *scanner) soleParam(n *js.Node) *js.Node {
	if n.Kind != js.ArrowFunctionExpression || len(n.List) != 1 || n.List[0].Kind != js.Identifier {
		return nil
	}
	if param := n.List[0]; param.Start > n.Start && s.piece.text[param.Start-1] == '(' && s.piece.text[param.End] == ')' {
		return param
	}
	return nil
}

func (s *scanner) key(n *js.Node) {
	s.visit(n.Decorators)
	if n.Has(js.Computed) {
		s.visit(n.Left)
	}
}

func (s *scanner) property(n *js.Node, flags markFlags) {
	s.key(n)
	if n.Has(js.Shorthand) {
		flags |= isShorthand
	}
	s.target(n.Right, flags)
}

// target visits a node, and gives flags to the variables that it names as a pattern.
func (s *scanner) target(n *js.Node, flags markFlags) {
	switch {
	case n == nil:
	case n.Kind == js.Identifier:
		s.identifier(n, flags)
	case n.Kind == js.AssignmentPattern, n.Kind == js.RestElement:
		s.target(n.Left, flags)
		s.visit(n.Right)
	case n.Kind == js.ObjectProperty:
		s.property(n, flags)
	case n.Kind == js.ObjectPattern, n.Kind == js.ArrayPattern:
		for _, item := range n.List {
			s.target(item, flags)
		}
	default:
		s.visit(n)
	}
}

func (s *scanner) call(n *js.Node) {
	callee := n.Left
	if number, ok := lazyNumber(n); ok {
		s.mark(markSite, n.Start, n.End, int32(len(s.piece.sites)), 0)
		s.piece.sites = append(s.piece.sites, &site{number: number, names: s.taken, whole: s.narrowed != n})
		s.narrowed, s.taken = nil, nil
		return
	}
	if callee.Kind != js.Identifier {
		s.narrow(n)
		s.children(n)
		return
	}
	if len(n.List) == 0 && n.Kind == js.CallExpression && strings.HasPrefix(callee.Text, PlaceholderPrefix) {
		s.mark(markPlaceholder, n.Start, n.End, s.nameIndex(callee.Text), 0)
		return
	}
	if callee.Text == keepFunction && n.List[0].Kind == js.NumericLiteral {
		s.piece.keeps = append(s.piece.keeps, keep{int(js.NumberValue(n.List[0])), n.List[1].Text})
	}
	s.part.evals = s.part.evals || callee.Text == "eval"
	s.identifier(callee, isCallee)
	switch s.helperOf(n) {
	case "__commonJS", "__esm":
		// The wrapper is a method named after the module's absolute path.
		key := n.List[0].List[0].Left
		s.replace(key.Start, key.End, "_")
	case "__reExport":
		s.piece.openEnded = true
	case "__toESM":
		if s.piece.module.NodeInterop && len(n.List) == 1 {
			s.list(n.List)
			s.replace(n.End-1, n.End, ",1)")
			return
		}
	}
	s.list(n.List)
	s.visit(n.Right)
}

// helperOf returns which of esbuild's helpers n is a call of, if any.
func (s *scanner) helperOf(n *js.Node) string {
	if !n.Is(js.CallExpression) || n.Left.Kind != js.Identifier || !strings.HasPrefix(n.Left.Text, "__") {
		return ""
	}
	return s.graph.helpers[n.Left.Text]
}
