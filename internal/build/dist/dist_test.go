package dist

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/esvue/esvue/internal/testkit"
)

// isolateRecords gives a test a cache of its own, on every system, and returns it.
func isolateRecords(t *testing.T) string {
	t.Helper()
	cache := t.TempDir()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, cache)
	}
	return cache
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantFiles(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	if diff := cmp.Diff(want, testkit.Files(t, dir)); diff != "" {
		t.Fatal(diff)
	}
}

// siteOf returns the files of one version of an app's sources. The page holds the name of its script.
func siteOf(version int) []File {
	script := fmt.Sprintf("assets/index-%d.js", version)
	return []File{
		{Path: "index.html", Contents: []byte("built " + script), Last: true, Signature: "built "},
		{Path: script, Contents: fmt.Append(nil, version)},
	}
}

func textsOf(t *testing.T, files []File) map[string]string {
	t.Helper()
	texts := map[string]string{}
	for _, file := range files {
		texts[file.Path] = string(file.Contents)
		if file.Source != "" {
			texts[file.Path] = testkit.Read(t, filepath.Dir(file.Source), filepath.Base(file.Source))
		}
	}
	return texts
}

// A history is a project that random things happen to.
type history struct {
	t        *testing.T
	random   *rand.Rand
	project  Project
	output   Output
	version  int
	handMade map[string]string
}

// name picks from few names, so that files meet each other, and folders of the same name.
func (h *history) name() string {
	names := []string{"a", "a/b", "a/b/c", "robots.txt", "assets/logo-ORIGINAL.png", "assets/notes.txt", "x/y.js"}
	return names[h.random.IntN(len(names))]
}

// put writes a file, unless a file or a folder is in its way.
func put(dir, name, text string) bool {
	file := filepath.Join(dir, name)
	return os.MkdirAll(filepath.Dir(file), 0o777) == nil && os.WriteFile(file, []byte(text), 0o666) == nil
}

func (h *history) step(number int) {
	switch name := h.name(); h.random.IntN(8) {
	case 0:
		h.version++
	case 1, 2:
		put(h.project.PublicDir, name, fmt.Sprint("public ", number))
	case 3:
		_ = os.RemoveAll(filepath.Join(h.project.PublicDir, name)) // a file may stand in its path
	case 4:
		if text := fmt.Sprint("by hand ", number); put(h.output.Dir, name, text) && !h.output.Dedicated {
			h.handMade[name] = text
		}
	case 5:
		h.buildCutShort()
	default:
		h.buildWhole()
	}
}

func (h *history) build() error {
	public, err := ReadPublic(h.project.PublicDir, h.output.Dir)
	must(h.t, err)
	h.output.Files = append(siteOf(h.version), public.Files...)
	return Write(h.t.Context(), h.project, h.output)
}

// buildCutShort stops a build between two files, and leaves what a killed process would.
func (h *history) buildCutShort() {
	left := h.random.IntN(4)
	rename = func(from, to string) error {
		if left--; left < 0 {
			return errors.New("killed")
		}
		return os.Rename(from, to)
	}
	defer func() { rename = os.Rename }()
	if h.build() != nil {
		put(h.output.Dir, lockName, "")
		put(h.output.Dir, stagedPrefix+strings.Repeat("A", 26)+"0", "half a file")
	}
}

func (h *history) buildWhole() {
	err := h.build()
	want := textsOf(h.t, h.output.Files)
	if err == nil {
		maps.Copy(want, h.handMade)
		wantFiles(h.t, h.output.Dir, want)
		for name := range textsOf(h.t, h.output.Files) {
			if _, isHandMade := h.handMade[name]; isHandMade {
				h.t.Fatalf("the build succeeded without writing %s", name)
			}
		}
		return
	}
	// The only reason to refuse is a file that was made by hand. Its owner then moves it.
	for _, name := range slices.Sorted(maps.Keys(h.handMade)) {
		if strings.Contains(err.Error(), "would replace site/"+name+",") {
			h.check()
			must(h.t, os.Remove(filepath.Join(h.output.Dir, name)))
			delete(h.handMade, name)
			return
		}
	}
	h.t.Fatal(err)
}

// check holds after every step: no hand-made file is lost, and the page finds its script.
func (h *history) check() {
	files := testkit.Files(h.t, h.output.Dir)
	for name, text := range h.handMade {
		if files[name] != text {
			h.t.Fatalf("the hand-made %s became %q", name, files[name])
		}
	}
	if script, ok := strings.CutPrefix(files["index.html"], "built "); ok && files[script] == "" {
		h.t.Fatalf("the page lacks %s", script)
	}
}

func TestRandomHistories(t *testing.T) {
	isolateRecords(t)
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			root := t.TempDir()
			h := &history{
				t: t, random: rand.New(rand.NewPCG(seed, 0)), handMade: map[string]string{},
				project: Project{Root: root, PublicDir: filepath.Join(root, "public")},
				output:  Output{Dir: filepath.Join(root, "site"), Dedicated: seed%4 == 0},
			}
			must(t, os.Mkdir(h.output.Dir, 0o777))
			for number := range 60 {
				h.step(number)
				h.check()
			}
		})
	}
}

func TestWithoutTheRecordNothingIsRemoved(t *testing.T) {
	cache := isolateRecords(t)
	project, dir := Project{Root: t.TempDir()}, t.TempDir()
	must(t, Write(t.Context(), project, Output{Dir: dir, Files: siteOf(1)}))
	must(t, os.RemoveAll(cache))
	must(t, Write(t.Context(), project, Output{Dir: dir, Files: siteOf(2)}))
	wantFiles(t, dir, textsOf(t, append(siteOf(1), siteOf(2)...)))
}

func TestEmptyingSparesGoAndGitFilesUnlessTheyAreOurs(t *testing.T) {
	isolateRecords(t)
	project, dir := Project{Root: t.TempDir()}, t.TempDir()
	spared := []File{{Path: "embed.go"}, {Path: ".git/HEAD"}}
	for _, file := range append(spared, File{Path: "notes.txt"}) {
		put(dir, file.Path, "")
	}
	withdrawn := []File{{Path: "samples/hello.go"}, {Path: ".github/notes.md"}}
	must(t, Write(t.Context(), project, Output{Dir: dir, Files: append(siteOf(1), withdrawn...), Dedicated: true}))
	must(t, Write(t.Context(), project, Output{Dir: dir, Files: siteOf(2), Dedicated: true}))
	wantFiles(t, dir, textsOf(t, append(siteOf(2), spared...)))
}

func TestBuildsTakeTurns(t *testing.T) {
	isolateRecords(t)
	for _, dedicated := range []bool{false, true} {
		project, dir := Project{Root: t.TempDir()}, filepath.Join(t.TempDir(), "site")
		var builds sync.WaitGroup
		for version := range 8 {
			builds.Go(func() {
				if err := Write(t.Context(), project, Output{Dir: dir, Files: siteOf(version), Dedicated: dedicated}); err != nil {
					t.Error(err)
				}
			})
		}
		builds.Wait()
		var last int
		_, err := fmt.Sscanf(testkit.Read(t, dir, "index.html"), "built assets/index-%d.js", &last)
		must(t, err)
		wantFiles(t, dir, textsOf(t, siteOf(last)))
	}
}

func TestAnInterruptedBuildLeavesNoFolder(t *testing.T) {
	isolateRecords(t)
	root := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := Write(ctx, Project{Root: root}, Output{Dir: filepath.Join(root, "a", "b"), Files: siteOf(1)})
	if !errors.Is(err, context.Canceled) || exists(filepath.Join(root, "a")) {
		t.Errorf("got the error %v, or a folder", err)
	}
}
