package js

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/rogpeppe/go-internal/txtar"
)

type entry func(*Parser, string, int, int, Options) (*Node, error)

var entries = map[string]entry{
	"program": (*Parser).Program, "expression": (*Parser).Expression,
	"params": (*Parser).Params, "statements": (*Parser).Statements,
}

var languages = map[string]Options{
	"js": {}, "jsx": {JSX: true}, "ts": {TS: true}, "tsx": {TS: true, JSX: true}, "dts": {TS: true, Ambient: true},
}

func mustParse(t testing.TB, parse entry, src string) *Node {
	t.Helper()
	root, err := parse(new(Parser), src, 0, len(src), Options{TS: true})
	if err != nil {
		t.Fatalf("%s: %v", src, err)
	}
	return root
}

type syntaxCase struct {
	entry, language, src string
	ok                   bool
}

func syntaxCases(t testing.TB) (cases []syntaxCase) {
	archive, err := txtar.ParseFile("testdata/syntax.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, section := range archive.Files {
		name := strings.Fields(section.Name)
		for line := range strings.Lines(string(section.Data)) {
			src := strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "⏎", "\n")
			cases = append(cases, syntaxCase{name[0], name[1], src, name[2] == "ok"})
		}
	}
	return cases
}

// parseEmbedded parses src as a range of a larger text, and checks the spans of the result.
func parseEmbedded(t *testing.T, p *Parser, parse entry, src string, opts Options) error {
	t.Helper()
	const before, after = "<script>'", "=`*/</script>"
	start, end := len(before), len(before)+len(src)
	root, err := parse(p, before+src+after, start, end, opts)
	if err != nil {
		if e, ok := errors.AsType[*Error](err); !ok || e.Offset < start || e.Offset > end {
			t.Errorf("%q: error outside the range: %#v", src, err)
		}
		return err
	}
	if int(root.Start) < start || int(root.End) > end {
		t.Errorf("%q: root spans %d-%d", src, root.Start, root.End)
	}
	Walk(root, func(n, _ *Node) bool {
		at := n.Start
		for child := range n.Children {
			if child.Kind == Invalid || child.Start < at || child.End < child.Start || child.End > n.End {
				t.Errorf("%q: %v %d-%d is misplaced in %v %d-%d", src, child.Kind, child.Start, child.End, n.Kind, n.Start, n.End)
			}
			at = child.Start
		}
		return true
	})
	new(Walker).Identifiers(root, func(Ident) {})
	return nil
}

func TestSyntax(t *testing.T) {
	var p Parser
	for _, c := range syntaxCases(t) {
		for _, src := range []string{c.src, strings.ReplaceAll(c.src, "\n", "\r\n")} {
			if err := parseEmbedded(t, &p, entries[c.entry], src, languages[c.language]); (err == nil) != c.ok {
				t.Errorf("%s %s %q: got error %v", c.entry, c.language, src, err)
			}
		}
	}
}

// TestSyntaxAgreesWithBundler keeps the table honest: what it calls a valid script, esbuild reads too.
func TestSyntaxAgreesWithBundler(t *testing.T) {
	loaders := map[string]api.Loader{"js": api.LoaderJS, "jsx": api.LoaderJSX}
	for _, c := range syntaxCases(t) {
		if loader, ok := loaders[c.language]; ok && c.ok {
			if result := api.Transform(c.src, api.TransformOptions{Loader: loader}); len(result.Errors) > 0 {
				t.Errorf("%q: %s", c.src, result.Errors[0].Text)
			}
		}
	}
}

// outline brackets the source of each node that has children.
func outline(n *Node, src string) string {
	var b strings.Builder
	at := n.Start
	for child := range n.Children {
		b.WriteString(src[at:child.Start] + outline(child, src))
		at = child.End
	}
	if at == n.Start {
		return n.Source(src)
	}
	return "‹" + b.String() + src[at:n.End] + "›"
}

func TestGrouping(t *testing.T) {
	for _, c := range []struct {
		want string
		kind Kind
	}{
		{"‹‹a - b› - ‹c * ‹d ** ‹e ** f››››", BinaryExpression},
		{"‹a || ‹b && ‹c | ‹d == ‹e >= ‹f >> g››››››", LogicalExpression},
		{"‹(‹a + b›) * (c)›", BinaryExpression},
		{"‹‹a + b› as ‹T››", TSAsExpression},
		{"‹a ? b : ‹c ? d : ‹e = f›››", ConditionalExpression},
		{"‹a ? (b) : ‹c => d››", ConditionalExpression},
		{"‹a ? ‹(b): ‹c› => d› : e›", ConditionalExpression},
		{"‹‹a < b› > c›", BinaryExpression},
		{"‹a‹<‹b›>›(c)›", CallExpression},
		{"‹a ? ‹(b): ‹T› => ‹async‹<‹c›>›(d)›› : e›", ConditionalExpression},
		{"‹‹new ‹a.b›()›.c›", MemberExpression},
		{"‹‹a?.b›.c›", OptionalMemberExpression},
		{"‹(‹a?.b›).c›", MemberExpression},
		{"‹(‹a: ‹T››, ‹b = 1›) => ‹-‹a++›››", ArrowFunctionExpression},
		{"‹‹[‹a = 1›, ‹...b›]› = c›", AssignmentExpression},
	} {
		src := strings.NewReplacer("‹", "", "›", "").Replace(c.want)
		root := mustParse(t, (*Parser).Expression, src)
		if got := outline(root, src); got != c.want || root.Kind != c.kind {
			t.Errorf("got %v %s, want %v %s", root.Kind, got, c.kind, c.want)
		}
	}
}

func TestErrors(t *testing.T) {
	for src, want := range map[string]string{
		"f(a b)":             `4: unexpected "b", expected ")"`,
		"[a,":                `3: unexpected end of code, expected "]"`,
		"x = 'abc":           "4: this string is never closed",
		"f({a, b = 1})":      "6: a default value is only allowed in a pattern: use a colon to set a property",
		"let a; let [a] = b": `12: second declaration of "a"`,
		"a + 1 = b":          "0: this cannot be assigned to",
	} {
		_, err := new(Parser).Program(src, 0, len(src), Options{})
		if e, ok := errors.AsType[*Error](err); !ok || fmt.Sprintf("%d: %s", e.Offset, e.Message) != want {
			t.Errorf("%s: got %#v, want %s", src, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	const n = 3 * maxChain
	for _, c := range [][3]string{
		{"", "(", "nested"}, {"", "[", "nested"}, {"", "{", "nested"}, {"", "!", "nested"}, {"", "a=>", "nested"},
		{"", "new ", "nested"}, {"", "a**", "nested"}, {"", "!(", "nested"}, {"", "`${", "nested"}, {"", "<a>", "nested"},
		{"", "if(a)b;else ", "nested"}, {"", "class A extends ", "nested"}, {"", "@(", "nested"}, {"", "declare ", "nested"},
		{"", "namespace a{export ", "nested"}, {"", "function f(){", "nested"}, {"let ", "[", "nested"},
		{"namespace ", "a.", "nested"}, {"type A=", "keyof ", "nested"}, {"type A=", "{a:", "nested"},
		{"type A=", "infer a extends ", "nested"}, {"type A=", "()=>", "nested"}, {"", "a<", "nested"},
		{"", "a+", "chains"}, {"", "a.", "chains"}, {"a", "()", "chains"}, {"a", " as b", "chains"}, {"type A=a", "[]", "chains"},
	} {
		src := c[0] + strings.Repeat(c[1], n)
		for _, language := range []string{"ts", "tsx"} {
			if _, err := new(Parser).Program(src, 0, len(src), languages[language]); err == nil || !strings.Contains(err.Error(), c[2]) {
				t.Errorf("%s %s%s...: got %v", language, c[0], c[1], err)
			}
		}
	}
}

// TestAmbiguityIsCheap nests each construct that needs back-tracking. A parser that read them again at
// each level would use up its allowance for that, and fail.
func TestAmbiguityIsCheap(t *testing.T) {
	for _, c := range []struct {
		open, close string
		depth       int
	}{
		{"(a = ", ")", 900}, {"(a = ", ") => 1", 900}, {"async (a = ", ")", 900}, {"a < ", "", 900},
		{"a < b, ", "", 900}, {"a ? (", ") : c", 900}, {"a ? (b) : c => ", "", 100}, {"<T>(a = ", ")", 100},
	} {
		mustParse(t, (*Parser).Expression, strings.Repeat(c.open, c.depth)+"x"+strings.Repeat(c.close, c.depth))
	}
	src := strings.Repeat("a ? (b) : c => ", 900) + "x"
	if _, err := new(Parser).Expression(src, 0, len(src), Options{TS: true}); err == nil || !strings.Contains(err.Error(), "ambiguous") {
		t.Errorf("past the allowance: got %v", err)
	}
}

func TestComments(t *testing.T) {
	const src = "a /* 1 */; // 2\r\n/* 3 */ f<b>(/* 4 */ '// no', /[/*]/) // 5\u2028c"
	var p Parser
	root, err := p.Program(src, 0, len(src), Options{TS: true})
	if err != nil {
		t.Fatal(err)
	}
	all, call := p.Comments(), root.List[1]
	for want, comments := range map[string]Comments{
		"/* 1 */|// 2|/* 3 */|/* 4 */|// 5": all,
		"// 2|/* 3 */":                      all.After(src, root.List[0].End),
		"// 5":                              all.After(src, call.End),
		"":                                  all.After(src, 0),
	} {
		var got []string
		for _, c := range comments {
			got = append(got, src[c.Start:c.End])
		}
		if strings.Join(got, "|") != want {
			t.Errorf("got %q, want %s", got, want)
		}
	}
	if got := all.Skip(src, root.List[0].End); got != call.Start {
		t.Errorf("the next token is at %d, want %d", got, call.Start)
	}
}

func TestTables(t *testing.T) {
	for _, k := range keywords {
		if k.text != "" && classifyWord(k.text) != k.tok {
			t.Errorf("%s is not at its hash", k.text)
		}
	}
	if last := TSTypeParameterInstantiation; int(last) != len(kindNames)-1 || last.String() != "TSTypeParameterInstantiation" {
		t.Error("kindNames is out of step with the kinds")
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range syntaxCases(f) {
		f.Add(c.src)
	}
	f.Fuzz(func(t *testing.T, src string) {
		var p Parser
		for _, opts := range languages {
			for _, parse := range entries {
				_ = parseEmbedded(t, &p, parse, src, opts) // either verdict will do
				if len(p.pending)+len(p.labels)+p.nesting+p.speculating != 0 {
					t.Fatalf("%q leaves state behind", src)
				}
			}
			checkSkim(t, &p, src, opts)
		}
		if cooked := StringValue(mustParse(t, (*Parser).Expression, Quote(src))); utf8.ValidString(src) && cooked != src {
			t.Errorf("%q is quoted and read back as %q", src, cooked)
		}
	})
}

func BenchmarkProgram(b *testing.B) {
	data, err := os.ReadFile("testdata/sample.ts")
	if err != nil {
		b.Fatal(err)
	}
	benchmark(b, (*Parser).Program, string(data))
}

func BenchmarkExpression(b *testing.B) {
	benchmark(b, (*Parser).Expression, "[ns.b(), { 'is-active': item.id === current, disabled }, size ? `is-${size}` : '']")
}

func benchmark(b *testing.B, parse entry, src string) {
	var p Parser
	b.SetBytes(int64(len(src)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := parse(&p, src, 0, len(src), Options{TS: true}); err != nil {
			b.Fatal(err)
		}
		p.Reset()
	}
}
