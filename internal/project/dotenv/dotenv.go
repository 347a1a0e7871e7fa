// Package dotenv reads a project's .env files as Vite's loadEnv does.
package dotenv

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/esvue/esvue/diag"
)

// maxSize is the largest file, and the longest expanded value, in bytes.
const maxSize = 1 << 20

// An Env is what a project's .env files and the process's environment give to an app.
type Env struct {
	// Public holds the variables with a public prefix. No other may reach the output.
	Public map[string]string
	// NodeEnv is the NODE_ENV of the files, if they set one. Vite heeds only "development" there, and only when the
	// process has no NODE_ENV.
	NodeEnv string
}

// Files lists the files that Load reads, whether they exist or not. A later one overrides an earlier one.
func Files(dir, mode string) []string {
	base := filepath.Join(dir, ".env")
	return []string{base, base + ".local", base + "." + mode, base + "." + mode + ".local"}
}

// Load reads the files of a mode in dir, or none if dir is empty. The process's environment overrides them,
// with the added entries, such as "A=b".
// Without prefixes, "VITE_" is the public one. An error in a file is a diag.Diagnostic, which shows none of its values.
func Load(dir, mode string, prefixes []string, added ...string) (Env, error) {
	if prefixes == nil {
		prefixes = []string{"VITE_"}
	}
	if slices.Contains(prefixes, "") {
		return Env{}, errors.New("an empty env prefix would publish every variable, secrets included")
	}
	return LoadAny(dir, mode, prefixes, added...)
}

// LoadAny is Load for a config's own use, where an empty prefix asks for every variable.
func LoadAny(dir, mode string, prefixes []string, added ...string) (Env, error) {
	if mode == "local" {
		return Env{}, errors.New(`a mode cannot be called "local", since .env.local is read in every mode`)
	}
	vars := variables{byName: map[string]variable{}, process: map[string]string{}}
	for _, entry := range append(os.Environ(), added...) {
		name, value, _ := strings.Cut(entry, "=")
		vars.process[name] = value
	}
	if dir != "" {
		for _, path := range Files(dir, mode) {
			if err := vars.read(path); err != nil {
				return Env{}, err
			}
		}
	}
	env := Env{Public: map[string]string{}, NodeEnv: vars.byName["NODE_ENV"].value}
	if err := vars.expandAll(); err != nil {
		return Env{}, err
	}
	for _, name := range slices.Concat(vars.order, slices.Collect(maps.Keys(vars.process))) {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			env.Public[name] = vars.lookup(name)
		}
	}
	return env, nil
}

// A variable is one assignment in a file.
type variable struct {
	name, value string
	path        string
	line        int // from 1
}

type variables struct {
	process map[string]string
	byName  map[string]variable
	order   []string // in which they are expanded
	work    int      // bytes that expansion has scanned
}

func (v *variables) lookup(name string) string {
	if value, ok := v.process[name]; ok {
		return value
	}
	return v.byName[name].value
}

func (v *variables) read(path string) error {
	// A folder called .env is usually a Python environment. A pipe is how password managers serve the file.
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	data, err := io.ReadAll(io.LimitReader(file, maxSize+1))
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	return v.add(path, string(data))
}

func (v *variables) add(path, text string) error {
	if len(text) > maxSize {
		return problem(path, 1, fmt.Sprintf("the file is larger than the limit of %d MB", maxSize>>20))
	}
	if strings.Contains(text, "\x00") {
		return problem(path, 1, "the file seems to be saved as UTF-16: save it as UTF-8")
	}
	// Node's parser gives a file's variables by name, and that order shows in what forward references expand to.
	list := parse(text)
	slices.SortStableFunc(list, func(a, b variable) int { return cmp.Compare(a.name, b.name) })
	for _, entry := range list {
		if !utf8.ValidString(entry.name + entry.value) {
			return problem(path, entry.line, "this is not UTF-8 (Latin-1, perhaps): save the file as UTF-8")
		}
		if _, known := v.byName[entry.name]; !known {
			v.order = append(v.order, entry.name)
		}
		entry.path = path
		v.byName[entry.name] = entry
	}
	return nil
}

// problem places a message on a line of a stand-in for the file, so that no code frame can show a secret.
func problem(path string, line int, message string) error {
	file := &diag.File{Name: path, Text: strings.Repeat("\n", line-1)}
	at := int32(len(file.Text))
	return diag.Diagnostic{File: file, Span: diag.Span{Start: at, End: at}, Code: "ENV", Message: message}
}
