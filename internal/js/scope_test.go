package js

import (
	"strings"
	"testing"
)

// mark parses want, less its marks, and puts one back before each identifier that is chosen.
func mark(t *testing.T, parse entry, want string, chosen func(Ident) bool) {
	t.Helper()
	src := strings.ReplaceAll(want, "§", "")
	got, at := "", int32(0)
	new(Walker).Identifiers(mustParse(t, parse, src), func(id Ident) {
		if chosen(id) {
			got, at = got+src[at:id.Start]+"§", id.Start
		}
	})
	if got += src[at:]; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestFreeVariables(t *testing.T) {
	free := func(id Ident) bool { return id.Reference && !id.Local }
	for _, want := range []string{
		"§a.b[§c]?.d(§e, ...§f), `${§g}`",
		"({a: §b, [§c]: 1, §d, e(f) { return f + §e + arguments }})",
		"(a, {b, c: [d] = §e}, ...f) => a + b + §c + d + f, §a",
		"[§a, {b: §c, §d = §e}] = §f",
		"() => { a; let a; function b() {} class C extends §D { [§e] = §f; g() {} } b(C); { const h = 1 } §h }",
		"() => { for (const a of §b) a; §a; for (var c in §d); c }",
		"try {} catch ({a}) { a } §a; b: for (;;) break b",
		"switch (§a) { case 1: let b; default: b } §b",
		"(§a as B<typeof c>)!; <D>§e; §f<G>(); (h: I): J => h; type K = L",
		"import a, {b as c} from 'x'; export {§a as d}; export {e} from 'x'; import.meta",
	} {
		mark(t, (*Parser).Program, want, free)
	}
	mark(t, (*Parser).Params, "{a, b = §c, [§d]: e}, f = a", free)
}

func TestIdentifierPlaces(t *testing.T) {
	mark(t, (*Parser).Expression, "[§a, [§b], c = 1] = [d], ([e]) => 1", Ident.InDestructureAssignment)
	mark(t, (*Parser).Expression, "new §a.§b(c()), d.e", Ident.InNewExpression)
	mark(t, (*Parser).Expression, "{§a: b, [c]: d, §e() {}}", func(id Ident) bool { return IsStaticPropertyKey(id.Node, id.Parent) })
}

func TestAppendBindings(t *testing.T) {
	got := ""
	for _, id := range AppendBindings(nil, mustParse(t, (*Parser).Params, "a: T, {b, x: [c, , ...d] = y, ...e}, f = z")) {
		got += id.Text
	}
	if got != "abcdef" {
		t.Errorf("got %s", got)
	}
}

func TestUnwrap(t *testing.T) {
	if got := Unwrap(mustParse(t, (*Parser).Expression, "(<A>(a<B>)! as C) satisfies D")); got.Text != "a" {
		t.Errorf("got %v", got.Kind)
	}
}
