package main

import (
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/internal/project/scaffold"
)

const initHelp = `Start a project: a Vue app with a router and TypeScript, which builds without Node.

Usage:
  bundle init DIR [flags]

DIR may exist. No file is overwritten.

Flags:
  --go                      put a Go server with one API route around the app

Examples:
  bundle init my-app
  bundle init --go my-server
`

func runInit(args []string, stdout, stderr io.Writer) int {
	var options scaffold.Options
	flags := flagSet{command: "bundle init", help: initHelp, flags: []flag{boolFlag("--go", &options.Go)}}
	operands, err := flags.parse(args)
	if err == nil && (len(operands) != 1 || operands[0] == "") {
		err = errors.New("name one folder for the project")
	}
	if err != nil {
		return flags.stop(err, stdout, stderr)
	}
	dir := operands[0]
	released := releasedVersion()
	if options.Version = cmp.Or(released, "v0.0.0"); released == "" {
		options.Source = ownSource()
	}
	if err := scaffold.Write(dir, options); err != nil {
		say(stderr, "%s: %v\n", asCalled(flags.command), err)
		return exitFailed
	}

	say(stdout, "Wrote a new project to %s. Next:\n\n", dir)
	if filepath.Clean(dir) != "." {
		say(stdout, "  cd %s\n", shellWord(dir))
	}
	if !options.Go {
		say(stdout, "%s", asCalled("  bundle dev --install      # serve it with hot updates\n  bundle --install          # build it into dist\n"))
		return exitOK
	}
	if released == "" && options.Source == "" {
		say(stdout, "  go mod edit -replace github.com/esvue/esvue=PATH   # your clone, as this is no released version\n")
	}
	say(stdout, "  go mod tidy\n  go run -tags dev .        # serve it with hot updates\n  go generate && go build   # one binary, with the app inside\n")
	return exitOK
}

// releasedVersion returns the program's version if it is one that Go can download: a tag's, or the one that Go did download.
func releasedVersion() string {
	own, _ := versions()
	isTag := regexp.MustCompile(`^v\d+\.\d+\.\d+(-[\w.]+)?$`).MatchString(own)
	if info, ok := debug.ReadBuildInfo(); !isTag && (!ok || info.Main.Sum == "") {
		return ""
	}
	return own
}

// ownSource returns the module's folder that the program was built from, if that is still there.
func ownSource() string {
	_, file, _, _ := runtime.Caller(0)
	if !filepath.IsAbs(file) || !paths.Exists(file) {
		return ""
	}
	return filepath.Join(file, "..", "..", "..")
}

// shellWord quotes a path for the user to paste.
func shellWord(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	switch {
	case regexp.MustCompile(`^[\pL\pN_./:-]+$`).MatchString(filepath.ToSlash(path)):
		return path
	case runtime.GOOS == "windows":
		return `"` + path + `"`
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
