package link

import (
	"encoding/base32"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/esvue/esvue/internal/testkit"
)

var (
	graphCount = flag.Int("graphs", 200, "how many generated graphs to compare with Node")
	firstSeed  = flag.Int("seed", 0, "the seed of the first graph")
)

// load loads files from memory. A name that is not among them is external, and one with "pure" in it has no side effects.
func load(files map[string]string, options Options, entries ...string) (*Graph, error) {
	folder, _ := filepath.Abs("/project")
	options.Build.Plugins = append(options.Build.Plugins, api.Plugin{Name: "memory", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "^"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			name := path.Clean(args.Path)
			result := api.OnResolveResult{Path: filepath.Join(folder, name)}
			if _, ok := files[name]; !ok {
				result = api.OnResolveResult{Path: args.Path, External: true}
			}
			if strings.Contains(name, "pure") {
				result.SideEffects = api.SideEffectsFalse
			}
			return result, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: "^"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			return api.OnLoadResult{Contents: new(files[filepath.Base(args.Path)]), Loader: api.LoaderJS}, nil
		})
	}})
	options.Entries = func() (list []Entry) {
		for _, name := range entries {
			list = append(list, Entry{Specifier: name, Signature: Strict})
		}
		return list
	}
	graph, problems, _ := Load(options)
	if len(problems) > 0 {
		return nil, errors.New(strings.Join(api.FormatMessages(problems, api.FormatMessagesOptions{}), ""))
	}
	return graph, nil
}

// write renders a layout, and returns its files and the names of the entries among them.
func write(graph *Graph, layout *Layout, options RenderOptions) (files map[string]string, entries []string, err error) {
	hashes, extension := graph.NewHashes(), ".mjs"
	if options.Format != ES {
		extension = ".cjs"
	}
	for _, c := range layout.Chunks {
		c.FileName = c.Name + "-" + hashes.StandIn(8) + extension
	}
	rendered, err := layout.Render(options)
	if err != nil {
		return nil, nil, err
	}
	var hashed []*HashedFile
	for _, c := range layout.Chunks {
		if c.IsFile() {
			hashed = append(hashed, &HashedFile{Name: c.FileName, Code: rendered[c].Code})
		}
	}
	hashes.Settle(hashed, base32.StdEncoding.EncodeToString)
	files = map[string]string{}
	for _, file := range hashed {
		files[hashes.Replace(file.Name)] = hashes.Replace(file.Code)
	}
	for _, p := range layout.plans {
		if p.entry != nil {
			entries = append(entries, hashes.Replace(p.chunk.FileName))
		}
	}
	return files, entries, nil
}

// A variant is one way to bundle a program.
type variant struct {
	name    string
	applies func(*program) bool
	split   func(*program, *Graph) SplitOptions
	render  RenderOptions
}

var minified = RenderOptions{Format: ES, MinifyWhitespace: true, MinifyNames: true}

func always(*program) bool                  { return true }
func byRoots(*program, *Graph) SplitOptions { return SplitOptions{} }

var variants = []variant{
	{"plain", always, byRoots, RenderOptions{Format: ES}},
	{"minified", always, func(*program, *Graph) SplitOptions { return SplitOptions{ShortExports: true} }, minified},
	{"grouped", always, randomGroups, minified},
	{"inline", func(p *program) bool { return len(p.entries) == 1 }, func(*program, *Graph) SplitOptions { return SplitOptions{Inline: true} }, minified},
	{"commonjs", func(p *program) bool { return !p.has("await ") }, byRoots, RenderOptions{Format: CommonJS, MinifyNames: true, Script: ScriptOptions{Exports: "named"}}},
}

func randomGroups(p *program, graph *Graph) SplitOptions {
	random := rand.New(rand.NewPCG(p.seed, 2))
	group := Group{Names: map[*Module]string{}, LeaveDependencies: random.IntN(2) == 0}
	for _, m := range graph.Modules {
		group.Names[m] = []string{"", "", "", "one", "two"}[random.IntN(5)]
	}
	return SplitOptions{Groups: []Group{group}}
}

// A job is a program for testdata/run.mjs.
type job struct {
	Entries []string `json:"entries"`
	Seed    uint64   `json:"seed"`

	program int
	variant string // "" for the program as it is written
	files   map[string]string
}

func jobsOf(p *program) ([]job, error) {
	jobs := []job{{Entries: p.entries, files: p.files}}
	graphs := map[bool]*Graph{}
	for _, v := range variants {
		if !v.applies(p) || p.only != "" && p.only != v.name {
			continue
		}
		simplify := v.render.MinifyWhitespace
		if graphs[simplify] == nil {
			graph, err := load(p.files, Options{Build: api.BuildOptions{MinifySyntax: simplify}}, p.entries...)
			if err != nil {
				return jobs[:1], err
			}
			graphs[simplify] = graph
		}
		files, entries, err := write(graphs[simplify], graphs[simplify].Split(v.split(p, graphs[simplify])), v.render)
		if err != nil {
			return jobs[:1], err
		}
		jobs = append(jobs, job{Entries: entries, variant: v.name, files: files})
	}
	return jobs, nil
}

// compare runs programs in one Node process, as they are and bundled. For each it returns how a bundle differs, or
// "". invalid counts the programs that Node cannot run.
func compare(t *testing.T, programs []*program) (differences []string, invalid int) {
	dir := t.TempDir()
	differences = make([]string, len(programs))
	jobs := []job{}
	for i, p := range programs {
		own, err := jobsOf(p)
		if err != nil {
			differences[i] = "plain fails: " + err.Error()
		}
		for _, j := range own {
			folder := filepath.Join(dir, fmt.Sprint(i, j.variant))
			for name, code := range j.files {
				testkit.Write(t, folder, name, code)
			}
			j.program, j.Seed, j.Entries = i, p.seed, slices.Clone(j.Entries)
			for k, name := range j.Entries {
				j.Entries[k] = filepath.Join(folder, name)
			}
			jobs = append(jobs, j)
		}
	}
	list, _ := json.Marshal(jobs)
	testkit.Write(t, dir, "jobs.json", string(list))
	var logs [][]string
	if err := json.Unmarshal([]byte(testkit.Node(t, "testdata", "--no-warnings", "run.mjs", filepath.Join(dir, "jobs.json"))), &logs); err != nil {
		t.Fatal(err)
	}
	var want []string
	var isValid bool
	for i, j := range jobs {
		if programs[j.program].isRacy() {
			slices.Sort(logs[i])
		}
		if j.variant == "" {
			want = logs[i]
			if isValid = !slices.ContainsFunc(want, func(line string) bool { return strings.HasPrefix(line, "error ") }); !isValid {
				differences[j.program] = ""
				invalid++
			}
		} else if isValid && differences[j.program] == "" && !slices.Equal(want, logs[i]) {
			differences[j.program] = fmt.Sprintf("%s (-Node +bundle):\n%s\n%s", j.variant, cmp.Diff(want, logs[i]), archiveOf(j.files))
		}
	}
	return differences, invalid
}

func archiveOf(files map[string]string) string {
	var archive txtar.Archive
	for _, name := range slices.Sorted(maps.Keys(files)) {
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(files[name])})
	}
	return string(txtar.Format(&archive))
}

// without returns the program less some lines, and the files that nothing mentions then.
func (p *program) without(dropped ...string) *program {
	smaller := &program{seed: p.seed, files: map[string]string{}, entries: p.entries, only: p.only}
	for name, code := range p.files {
		lines := slices.DeleteFunc(strings.Split(code, "\n"), func(line string) bool { return slices.Contains(dropped, name+line) })
		smaller.files[name] = strings.Join(lines, "\n")
	}
	maps.DeleteFunc(smaller.files, func(name, _ string) bool { return !smaller.has(`"./`+name) && !slices.Contains(p.entries, name) })
	return smaller
}

// shrink drops lines for as long as the same variant fails. Each round tries every line, and then ever more of those
// that could go together.
func shrink(t *testing.T, p *program, difference string) (*program, string) {
	p.only, _, _ = strings.Cut(difference, " ")
	fails := func(other string) bool { return strings.HasPrefix(other, p.only) }
	for {
		var lines, needless []string
		var candidates []*program
		for _, name := range slices.Sorted(maps.Keys(p.files)) {
			for line := range strings.SplitSeq(p.files[name], "\n") {
				if line != "" && line != "export {}" {
					lines, candidates = append(lines, name+line), append(candidates, p.without(name+line))
				}
			}
		}
		differences, _ := compare(t, candidates)
		candidates = nil
		for i, line := range lines {
			if fails(differences[i]) {
				needless = append(needless, line)
				candidates = append(candidates, p.without(needless...))
			}
		}
		slices.Reverse(candidates)
		differences, _ = compare(t, candidates)
		i := slices.IndexFunc(differences, fails)
		if i < 0 {
			return p, difference
		}
		p, difference = candidates[i], differences[i]
	}
}

// TestGeneratedGraphs prints a failure in the form of testdata/graphs/*.txtar.
func TestGeneratedGraphs(t *testing.T) {
	const batchSize = 200
	invalid := 0
	for first := 0; first < *graphCount; first += batchSize {
		var programs []*program
		for seed := first; seed < min(first+batchSize, *graphCount); seed++ {
			programs = append(programs, generate(uint64(*firstSeed+seed)))
		}
		differences, skipped := compare(t, programs)
		invalid += skipped
		if i := slices.IndexFunc(differences, func(difference string) bool { return difference != "" }); i >= 0 {
			p, difference := shrink(t, programs[i], differences[i])
			t.Fatalf("%d %s\n%s\n%s", p.seed, strings.Join(p.entries, " "), archiveOf(p.files), difference)
		}
	}
	if t.Logf("Node refused %d of %d graphs", invalid, *graphCount); invalid > *graphCount/20 {
		t.Error("that is too many")
	}
}

// TestKeptGraphs runs the archives in testdata/graphs. The first line of each has a seed and the entries.
func TestKeptGraphs(t *testing.T) {
	names, _ := filepath.Glob("testdata/graphs/*.txtar")
	var programs []*program
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		header, _, _ := strings.Cut(string(archive.Comment), "\n")
		p := &program{files: map[string]string{}, entries: strings.Fields(header)[1:]}
		if _, err := fmt.Sscan(header, &p.seed); err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			p.files[file.Name] = string(file.Data)
		}
		programs = append(programs, p)
	}
	differences, invalid := compare(t, programs)
	if invalid > 0 || len(programs) == 0 {
		t.Errorf("Node refused %d of %d graphs", invalid, len(programs))
	}
	for i, difference := range differences {
		if difference != "" {
			t.Errorf("%s: %s", names[i], difference)
		}
	}
}
