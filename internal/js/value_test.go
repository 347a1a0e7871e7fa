package js

import (
	"strings"
	"testing"
)

func TestStringValue(t *testing.T) {
	for src, want := range map[string]string{
		`'plain'`:                  `"plain"`,
		`"\b\t\n\v\f\r\0\101\q\'"`: `"\b\t\n\u000b\f\r\u0000Aq'"`,
		`'\x41\u00e9\u{1F600}'`:    `"Aé😀"`,
		`'\ud83d\ude00 \ud83d'`:    `"😀 \ud83d"`,
		"'a\\\r\nb\\\nc'":          `"abc"`,
		"`a\r\nb\\``":              "\"a\\nb`\"",
	} {
		n := mustParse(t, (*Parser).Expression, src)
		if n.Kind == TemplateLiteral {
			n = n.List[0]
		}
		if got := Quote(StringValue(n)); got != want {
			t.Errorf("%s: got %s, want %s", src, got, want)
		}
	}
}

func TestQuote(t *testing.T) {
	for s, want := range map[string]string{
		"":                             `""`,
		`a long "run" of \ plain text`: `"a long \"run\" of \\ plain text"`,
		"<é\x7f\x1f\u2028\u2029\xff":   "\"<é\x7f\\u001f\\u2028\\u2029\\ufffd\"",
	} {
		if got := Quote(s); got != want {
			t.Errorf("%q: got %s, want %s", s, got, want)
		}
	}
}

func TestNumbers(t *testing.T) {
	for src, want := range map[string]string{
		"0": "0", "1_000.50": "1000.5", "0xFf": "255", "0b11": "3", "0o17": "15", "017": "15", "019": "19", ".5e1": "5",
		"1e21": "1e+21", "1e20": "100000000000000000000", "1e-7": "1e-7", "1e-6": "0.000001", "1e999": "Infinity",
	} {
		if got := FormatNumber(NumberValue(mustParse(t, (*Parser).Expression, src))); got != want {
			t.Errorf("%s: got %s, want %s", src, got, want)
		}
	}
}

func TestIsIdentifier(t *testing.T) {
	for s, want := range map[string]bool{"a1": true, "$_": true, "变量": true, "": false, "1a": false, "a-b": false, "😀": false} {
		if IsIdentifier(s) != want {
			t.Errorf("%q: want %v", s, want)
		}
	}
}

// Text that was pasted from a page, or typed with an input method, has such spaces.
func TestKeywordsBeforeUnusualSpaces(t *testing.T) {
	const source = "import type { A } from 'a' ; export const b = typeof c in d ; function e ( ) { return new F }"
	for _, space := range []string{"\u00a0", "\u3000", "\ufeff"} {
		src := strings.ReplaceAll(source, " ", space)
		if _, err := new(Parser).Program(src, 0, len(src), Options{TS: true}); err != nil {
			t.Errorf("%q: %v", space, err)
		}
	}
}
