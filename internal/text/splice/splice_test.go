package splice

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/text/sourcemap"
)

func TestApply(t *testing.T) {
	for want, edit := range map[string]func(*Editor){
		"0123456789": func(*Editor) {},
		"01x56789":   func(e *Editor) { e.Replace(2, 5, "x") },
		"a123456b89": func(e *Editor) { e.Replace(7, 8, "b"); e.Replace(0, 1, "a") },
		"<[0123456789>]": func(e *Editor) {
			e.InsertBefore(0, "[")
			e.InsertAfter(0, "<")
			e.InsertBefore(10, "]")
			e.InsertAfter(10, ">")
		},
		"01abcx456789": func(e *Editor) {
			e.Replace(2, 4, "x")
			e.InsertBefore(2, "c")
			e.InsertAfter(2, "a")
			e.InsertAfter(2, "b")
		},
		"0x)89": func(e *Editor) {
			e.Replace(1, 2, "in")
			e.InsertAfter(4, "lost")
			e.Replace(1, 8, "x")
			e.InsertAfter(8, ")")
		},
		"0789": func(e *Editor) { e.Remove(1, 5); e.Remove(3, 7) },
	} {
		e := Editor{Source: "0123456789"}
		edit(&e)
		if got, _ := e.Apply(false); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestInsertionsMoveWithTheirText(t *testing.T) {
	e := Editor{Source: "ab"}
	e.InsertAfter(1, "A")
	e.InsertBefore(1, "B")
	var out Buffer
	e.Write(&out, 1, 2)
	out.Write("|")
	e.Write(&out, 0, 1)
	if got := string(out.Bytes); got != "Bb|aA" {
		t.Errorf("got %q", got)
	}
}

func TestEveryKeptWordMapsToItself(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		words := strings.Fields("alpha béta 変数 $d _e f1 gg hhh")
		random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
		source := strings.Join(words, " ")
		e, want := Editor{Source: source}, slices.Clone(words)
		for _, i := range random.Perm(len(words))[:3] {
			at := int32(strings.Index(source, words[i]))
			want[i] = strings.Repeat("#", random.IntN(5))
			e.Replace(at, at+int32(len(words[i])), want[i])
		}
		got, mappings := e.Apply(true)
		if got != strings.Join(want, " ") {
			t.Fatalf("got %q, want %q", got, want)
		}
		for i, at := 0, 0; i < len(want); i, at = i+1, at+len(want[i])+1 {
			if original, _ := sourcemap.Original(mappings, int32(at)); want[i] != "" && int(original) != strings.Index(source, words[i]) {
				t.Fatalf("%q in %q maps to %d of %q", want[i], got, original, source)
			}
		}
	}
}

func TestGeneratedTextIsUnmapped(t *testing.T) {
	out := Buffer{Mapped: true}
	out.Copy("one two", 4, 7)
	out.Write("--")
	out.Join("xy", []sourcemap.Mapping{{Generated: 1, Original: 0}})
	out.Join("z", nil)
	want := []sourcemap.Mapping{{Generated: 0, Original: 4}, {Generated: 3, Original: -1}, {Generated: 6, Original: 0}, {Generated: 7, Original: -1}}
	if !slices.Equal(out.Mappings, want) {
		t.Errorf("got %v, want %v", out.Mappings, want)
	}
}
