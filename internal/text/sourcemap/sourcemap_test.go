package sourcemap

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/evanw/esbuild/pkg/api"
)

func TestLinesCountUTF16(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"a", "bc ", "é", "変", "😀", "\n", "\r\n", "\r;", "\u2028"}
	for round := range 100 {
		var text string
		var want [][3]int32
		var line, column int32
		for range 80 {
			piece := pieces[random.IntN(2+round%(len(pieces)-1))]
			want = append(want, [3]int32{int32(len(text)), line, column})
			text += piece
			column += int32(len(utf16.Encode([]rune(piece))))
			if strings.ContainsAny(piece, "\r\n\u2028") {
				line, column = line+1, int32(strings.Count(piece, ";"))
			}
		}
		random.Shuffle(len(want), func(i, j int) { want[i], want[j] = want[j], want[i] })
		lines := NewLines(text)
		for _, w := range want {
			line, column := lines.Position(w[0])
			if got := [3]int32{lines.Offset(w[1], w[2]), line, column}; got != w {
				t.Fatalf("in %q: got %v, want %v", text, got, w)
			}
		}
	}
}

func TestJSON(t *testing.T) {
	m := New("x;\n😀b", []Mapping{{0, 2}, {1, Unmapped}, {7, 0}}, Source{"a.vue", "b\nx"})
	const want = `{"version":3,"sources":["a.vue"],"sourcesContent":["b\nx"],"names":[],"mappings":"AACA,C;EADA"}`
	if got := string(m.JSON()); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestEncodeAgreesWithMap(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pieces := []string{"a", ".", "(", " ", "aVeryLongNameOfTwentyFour", "\n", "\r\n", "é", "😀", "\u2028"}
	for round := range 300 {
		var source, generated string
		var mappings []Mapping
		for range 12 {
			var part string
			for range random.IntN(12) {
				part += pieces[random.IntN(2+round%(len(pieces)-1))]
			}
			switch random.IntN(4) {
			case 0:
				source += part
			case 1:
				mappings = append(mappings, Mapping{int32(len(generated)), Unmapped})
				generated += part + "x"
			default:
				mappings = AppendCopy(mappings, part, len(generated), len(source))
				source, generated = source+part, generated+part
			}
		}
		from := Source{"a", source}
		if got, want := string(Encode(generated, mappings, from)), string(New(generated, mappings, from).JSON()); got != want {
			t.Fatalf("from %q to %q:\ngot  %s\nwant %s", source, generated, got, want)
		}
	}
}

// minify is an independent writer of maps.
func minify(t *testing.T, source, name string, whitespace bool) (string, *Map) {
	t.Helper()
	result := api.Transform(source, api.TransformOptions{
		Sourcefile: name, Sourcemap: api.SourceMapExternal, MinifyWhitespace: whitespace, Charset: api.CharsetUTF8,
	})
	m, err := Decode(result.Map)
	if err != nil {
		t.Fatal(err)
	}
	return string(result.Code), m
}

func TestTwoStepsLeadBack(t *testing.T) {
	const source = "/* 😀 */ first('変😀',   second)\r\n\r\n\tthird( )"
	middle, earlier := minify(t, source, "source.js", false)
	last, later := minify(t, middle, "middle.js", true)

	through := later.Through(0, earlier)
	if len(through.Sources) != 1 || through.Sources[0] != (Source{"source.js", source}) {
		t.Fatalf("sources: %v", through.Sources)
	}
	mappings := through.Mappings(last, 0, source)
	for _, word := range []string{"first", "second", "third"} {
		if got, _ := Original(mappings, int32(strings.Index(last, word)+1)); int(got) != strings.Index(source, word) {
			t.Errorf("%s maps to byte %d", word, got)
		}
	}
}

func TestAppendCopyMarksTokens(t *testing.T) {
	const text = "a.bé(1 + \"c\")"
	var got []string
	for _, m := range AppendCopy(nil, text, 10, 0) {
		got = append(got, text[m.Generated-10:m.Original+1])
	}
	if want := strings.Fields(`a . b ( 1 + " c " )`); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDecodeRefusesMalformedMaps(t *testing.T) {
	for _, mappings := range []string{"AA", "AAA", "ACAA", "AAAAA", "AAAAAA", "g", "!", "D", "gggggggggA"} {
		if _, err := Decode([]byte(`{"sources":["a"],"mappings":"` + mappings + `"}`)); err == nil {
			t.Errorf("%q was accepted", mappings)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add("AAAAA,CACC;;EADA,C")
	f.Fuzz(func(t *testing.T, mappings string) {
		m, err := Decode([]byte(`{"sources":["a","b"],"names":["n"],"mappings":"` + mappings + `"}`))
		if err != nil {
			return
		}
		again, err := Decode(m.JSON())
		if err != nil || !reflect.DeepEqual(again.Segments, m.Segments) {
			t.Errorf("got %v, %v; want %v", again, err, m.Segments)
		}
		m.Mappings("é\nb", 0, "😀\n")
	})
}
