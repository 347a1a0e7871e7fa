// Package golden runs table tests that are kept in txtar archives.
package golden

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
)

var update = flag.Bool("update", false, "rewrite the .want sections")

// Run checks an archive of pairs: an input, then what convert must make of it. With -update it rewrites the latter.
func Run(t *testing.T, path string, convert func(t *testing.T, input string) string) {
	t.Helper()
	archive := read(t, path)
	for i := 0; i < len(archive.Files); i += 2 {
		input, want := archive.Files[i], &archive.Files[i+1]
		t.Run(input.Name, func(t *testing.T) {
			got := strings.TrimSuffix(convert(t, string(input.Data)), "\n") + "\n"
			if *update {
				want.Data = []byte(got)
			} else if diff := cmp.Diff(string(want.Data), got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
	if *update {
		if err := os.WriteFile(path, txtar.Format(archive), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// Inputs lists the inputs of an archive, as seeds for a fuzzer, say.
func Inputs(t testing.TB, path string) []string {
	t.Helper()
	var inputs []string
	for i, file := range read(t, path).Files {
		if i%2 == 0 {
			inputs = append(inputs, string(file.Data))
		}
	}
	return inputs
}

func read(t testing.TB, path string) *txtar.Archive {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if len(archive.Files) == 0 || len(archive.Files)%2 != 0 {
		t.Fatalf("%s must hold pairs of sections", path)
	}
	return archive
}
