package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/esvue/esvue/internal/testkit"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"bundle": main, "esvue": main})
}

// TestScripts runs testdata/*.txtar, each in a folder of its own, with these further commands:
//
//	packages            makes the fixtures' npm packages visible
//	status N ARG...     runs bundle, and wants that exit status
//	await FILE TEXT     waits until the file holds the text
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"packages": func(s *testscript.TestScript, _ bool, _ []string) {
				s.Check(os.Symlink(testkit.Packages(t), s.MkAbs("node_modules")))
			},
			"status": func(s *testscript.TestScript, _ bool, args []string) {
				got := 0
				var exit interface{ ExitCode() int }
				if err := s.Exec("bundle", args[1:]...); errors.As(err, &exit) {
					got = exit.ExitCode()
				} else {
					s.Check(err)
				}
				if strconv.Itoa(got) != args[0] {
					s.Fatalf("exit status %d, want %s", got, args[0])
				}
			},
			"await": func(s *testscript.TestScript, _ bool, args []string) {
				for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
					if text, err := os.ReadFile(s.MkAbs(args[0])); err == nil && strings.Contains(string(text), args[1]) {
						return
					}
				}
				s.Fatalf("%s never held %q", args[0], args[1])
			},
		},
	})
}

func TestRecordsAreWholeLinesOfJSON(t *testing.T) {
	const text = "\"\\\t\u2028é😀"
	dir := testkit.Dir(t, "")
	args := []string{"compile", "--json"}
	for i := range 300 {
		name := fmt.Sprintf("C%d.vue", i)
		padding := strings.Repeat(" ", i*i) // up to more than is read at once
		testkit.Write(t, dir, name, "<script>export default {}; /*"+padding+text+name+"*/</script>")
		args = append(args, filepath.Join(dir, name))
	}
	var stdout, stderr bytes.Buffer
	if status := run(args, &stdout, &stderr); status != exitOK {
		t.Fatalf("exit status %d: %s", status, &stderr)
	}
	seen := map[string]bool{}
	for line := range bytes.Lines(stdout.Bytes()) {
		var record struct{ File, Code string }
		if err := json.Unmarshal(line, &record); err != nil {
			t.Fatal(err)
		}
		if seen[record.File] = true; !strings.Contains(record.Code, text+filepath.Base(record.File)) {
			t.Errorf("%s has the wrong code", record.File)
		}
	}
	if len(seen) != 300 {
		t.Errorf("got %d records", len(seen))
	}
}

func TestColorNeedsATerminal(t *testing.T) {
	for _, test := range []struct {
		terminal bool
		noColor  string
		choice   api.StderrColor
		want     bool
	}{
		{true, "", api.ColorIfTerminal, true},
		{true, "1", api.ColorIfTerminal, false},
		{false, "", api.ColorIfTerminal, false},
		{false, "1", api.ColorAlways, true},
		{true, "", api.ColorNever, false},
	} {
		t.Setenv("NO_COLOR", test.noColor)
		if got := wantsColor(test.terminal, test.choice); got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

func TestProgressShowsAfterASecond(t *testing.T) {
	for _, test := range []struct {
		terminal bool
		work     time.Duration
		want     string
	}{
		{true, 900 * time.Millisecond, ""},
		{true, 1150 * time.Millisecond, "\x1b[KBuilding… 1.0 s\r\x1b[KBuilding… 1.1 s\r\r\x1b[K"},
		{false, 5 * time.Second, "Building…\n"},
	} {
		synctest.Test(t, func(t *testing.T) {
			var shown bytes.Buffer
			stop := console{Writer: &shown, terminal: test.terminal}.progress("Building", time.Now())
			time.Sleep(test.work)
			if stop(); shown.String() != test.want {
				t.Errorf("%+v: got %q", test, &shown)
			}
		})
	}
}
