package dotenv

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/esvue/esvue/diag"
)

var prefixes = []string{"PUB_"}

func load(t *testing.T, mode string, files map[string]string) (Env, error) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return Load(dir, mode, prefixes)
}

var values = map[string]string{
	"PUB_A=plain text  ":                     "plain text",
	"  export PUB_A = b # note":              "b",
	"PUB_A=b#c":                              "b",
	"PUB_A=b=c":                              "b=c",
	"PUB_A= \nOTHER=secret":                  "",
	"# PUB_B=no\nnonsense\n=no\nPUB_A=b":     "b",
	`PUB_A="b # c\nd" # note`:                "b # c\nd",
	`PUB_A='b\n"c"'`:                         `b\n"c"`,
	"PUB_A=`b\nPUB_B='c'`":                   "b\nPUB_B='c'",
	"PUB_A=\"open\nB=c":                      `"open`,
	"\uFEFFPUB_A=\"é\r\nb\"\r\n":             "é\nb",
	"# note\rPUB_A=b\rOTHER=secret\r":        "b",
	"PUB_A='b\rc'\r":                         "b\nc",
	"PUB_A=1\nPUB_A=2":                       "2",
	"B=b\nPUB_A=$B ${B}c '$B' $1 $":          "b bc 'b' $1 $",
	"PUB_A=${Z}\nZ=later":                    "later",
	`PUB_A=\$B \${B}`:                        "$B ${B}",
	"B=b\nPUB_A=${NONE:-${B}-c} ${B-d}":      "b-c b",
	"B=b\nPUB_A=${B:+yes}${NONE+no}${NONE}.": "yes.",
	"PUB_A=b$PUB_A":                          "b",
	"GIVEN=file\nPUB_A=$GIVEN":               "process",
}

func TestValues(t *testing.T) {
	t.Setenv("GIVEN", "process")
	for text, want := range values {
		env, err := load(t, "production", map[string]string{".env": text})
		if diff := cmp.Diff(map[string]string{"PUB_A": want}, env.Public); diff != "" || err != nil {
			t.Errorf("%q: %v\n%s", text, err, diff)
		}
	}
}

func TestPrecedence(t *testing.T) {
	t.Setenv("PUB_E", "process")
	t.Setenv("PUB_F", "")
	t.Setenv("PUB_G", "only $PUB_A")
	env, err := load(t, "beta", map[string]string{
		".env":            "SECRET=s\nPUB_A=1\nPUB_B=1\nPUB_C=1\nPUB_D=1\nPUB_E=1\nPUB_F=1",
		".env.local":      "PUB_B=2\nPUB_C=2\nPUB_D=2",
		".env.beta":       "PUB_C=3\nPUB_D=3\nNODE_ENV=development",
		".env.beta.local": "PUB_D=4",
		".env.production": "PUB_A=wrong",
	})
	want := Env{NodeEnv: "development", Public: map[string]string{
		"PUB_A": "1", "PUB_B": "2", "PUB_C": "3", "PUB_D": "4", "PUB_E": "process", "PUB_F": "", "PUB_G": "only $PUB_A",
	}}
	if diff := cmp.Diff(want, env); diff != "" || err != nil {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestFolderCalledEnv(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, ".env"), 0o777); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(dir, "production", nil); err != nil {
		t.Error(err)
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"\xff\xfeA\x00=\x00":                                         ".env:1:1: the file seems to be saved as UTF-16",
		"A='secret\n'\nB=secret\xe9":                                 ".env:3:1: this is not UTF-8",
		"A=.$B\nB=secret$B":                                          ".env:1:1: A refers to itself",
		strings.Repeat("#", maxSize+1):                               "larger than the limit",
		"A=" + strings.Repeat("a", 1e5) + "\nB=$A$A$A$A\nC=$B$B$B$B": ".env:3:1: C refers to itself, or expands past",
	} {
		_, err := load(t, "production", map[string]string{".env": text})
		var d diag.Diagnostic
		if !errors.As(err, &d) || !strings.Contains(d.Error(), want) || strings.Contains(d.File.Text+d.Message, "secret") {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
	if _, err := Load("", "local", nil); err == nil {
		t.Error(`the mode "local" is accepted`)
	}
	if _, err := Load("", "production", []string{"A_", ""}); err == nil {
		t.Error("an empty prefix is accepted")
	}
}

func FuzzFile(f *testing.F) {
	for text := range values {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		vars := variables{byName: map[string]variable{}}
		if vars.add(".env", text) != nil || vars.expandAll() != nil {
			return
		}
		for name, entry := range vars.byName {
			if name == "" || strings.ContainsAny(name, "=\n") || entry.line < 1 || entry.line > 1+strings.Count(text, "\n")+strings.Count(text, "\r") {
				t.Errorf("got %+v", entry)
			}
		}
	})
}
