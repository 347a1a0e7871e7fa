package esvue_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/sfc"
)

var (
	firstSeed      = flag.Uint64("generated.seed", 1, "the seed of the first random component")
	generatedCount = flag.Uint64("generated.count", 100, "how many random components to compare with Vue's compiler")
)

// A grammar maps the name of a rule to its alternatives.
type grammar map[string][]string

func parseGrammar(archive string) grammar {
	g := grammar{}
	marks := strings.NewReplacer("⏎", "\n", "∅", "", "\r", "", "\n", "")
	for _, rule := range txtar.Parse([]byte(archive)).Files {
		for line := range strings.Lines(string(rule.Data)) {
			g[rule.Name] = append(g[rule.Name], marks.Replace(line))
		}
	}
	return g
}

// component returns the same .vue file for the same seed. Seeds vary in depth, so some failures come small.
func (g grammar) component(seed uint64) string {
	var out strings.Builder
	g.expand(&out, rand.New(rand.NewPCG(seed, 0)), "component", 5+int(seed%7))
	return out.String()
}

func (g grammar) expand(out *strings.Builder, random *rand.Rand, rule string, depth int) {
	rest := g[rule][0]
	if depth > 0 {
		rest = g[rule][random.IntN(len(g[rule]))]
	}
	for {
		text, reference, found := strings.Cut(rest, "«")
		if out.WriteString(text); !found {
			return
		}
		rule, rest, _ = strings.Cut(reference, "»")
		g.expand(out, random, rule, depth-1)
	}
}

// TestGeneratedComponentsBehaveAsWithVue compiles random components with both compilers, and runs both results.
func TestGeneratedComponentsBehaveAsWithVue(t *testing.T) {
	files := testkit.Files(t, "testdata/generated")
	g := parseGrammar(files["grammar.txtar"])
	var sources []string
	for i := range *generatedCount {
		sources = append(sources, g.component(*firstSeed+i))
	}
	for _, options := range []sfc.Options{{}, {Production: true}, {SSR: true}, {Production: true, SSR: true}} {
		options.Filename, options.ID = "Random.vue", "1a2b3c4d"
		mode := map[bool]string{false: "development", true: "production"}[options.Production]
		t.Run(fmt.Sprintf("%s,ssr=%v", mode, options.SSR), func(t *testing.T) {
			t.Setenv("NODE_ENV", mode)
			dir := testkit.Project(t, "")
			for name, text := range files {
				testkit.Write(t, dir, name, text)
			}
			modules := callScript(t, dir, "compile.mjs", map[string]any{"sources": sources, "ssr": options.SSR, "id": options.ID})
			for _, source := range sources {
				modules = append(modules, sfc.Compile(source, options).Module)
			}
			for i, module := range modules {
				modules[i] = toCommonJS(module)
			}
			traces := callScript(t, dir, "render.mjs", map[string]any{"modules": modules, "ssr": options.SSR})
			compareTraces(t, sources, traces[len(sources):], traces[:len(sources)])
		})
	}
}

// callScript runs a script that reads a JSON file and prints a list of strings.
func callScript(t *testing.T, dir, script string, input any) (output []string) {
	t.Helper()
	data, err := json.Marshal(input)
	if err != nil {
		t.Fatal(err)
	}
	testkit.Write(t, dir, "input.json", string(data))
	if err := json.Unmarshal([]byte(testkit.Node(t, dir, script, "input.json")), &output); err != nil {
		t.Fatal(err)
	}
	return output
}

// toCommonJS returns nothing for a module that is empty or not valid.
func toCommonJS(module string) string {
	return string(api.Transform(module, api.TransformOptions{Loader: api.LoaderTS, Format: api.FormatCommonJS}).Code)
}

func compareTraces(t *testing.T, sources, got, want []string) {
	t.Helper()
	differing, broken, shortest := 0, 0, -1
	for i, source := range sources {
		if want[i] == "rejected" || strings.HasPrefix(want[i], "error ") || strings.Contains(want[i], "\nerror ") {
			broken++
		}
		if got[i] != want[i] {
			if differing++; shortest < 0 || len(source) < len(sources[shortest]) {
				shortest = i
			}
		}
	}
	if differing > 0 {
		t.Errorf("%d of %d components differ. The shortest has seed %d:\n%s\ngot:\n%s\nwant:\n%s",
			differing, len(sources), *firstSeed+uint64(shortest), sources[shortest], got[shortest], want[shortest])
	}
	// Two components that both fail agree, and prove little.
	if broken > 1+len(sources)/10 {
		t.Errorf("%d of %d components fail with Vue's own compiler: the grammar or the harness is at fault", broken, len(sources))
	}
}
