// Bundle starts, builds, serves and compiles Vue projects. Run it with --help for its flags.
package main

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Exit statuses.
const (
	exitOK          = 0
	exitFailed      = 1 // errors in the input
	exitUsage       = 2 // a wrong call
	exitInterrupted = 130
)

var commands = [...]string{"build", "dev", "serve", "preview", "init", "compile"}

// calledEsvue says that the program has the name that the npm package gives it. It then serves by default, as Vite does.
var calledEsvue = strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") == "esvue"

func main() {
	os.Exit(run(os.Args[1:], os.Stdout, os.Stderr))
}

func run(args []string, stdout, stderr io.Writer) int {
	command, args := cutCommand(args)
	switch command {
	case "compile":
		return runCompile(args, stdout, stderr)
	case "init":
		return runInit(args, stdout, stderr)
	}

	ctx, stop := interruptible()
	defer stop()
	switch command {
	case "dev", "serve":
		return runDev(ctx, args, stdout, stderr)
	case "preview":
		return runPreview(ctx, args, stdout, stderr)
	}
	return runBuild(ctx, args, stdout, stderr)
}

// cutCommand takes the command's name out of the arguments. The flags that Vite's commands share may come before it.
func cutCommand(args []string) (command string, rest []string) {
	at := 0
	for at < len(args) && strings.HasPrefix(args[at], "-") && args[at] != "--" {
		if slices.Contains([]string{"-m", "--mode", "-c", "--config", "-l", "--logLevel", "--base"}, args[at]) {
			at++
		} else if !strings.Contains(args[at], "=") {
			break // what follows may be its value
		}
		at++
	}
	switch {
	case at < len(args) && slices.Contains(commands[:], args[at]):
		return args[at], slices.Concat(args[:at], args[at+1:])
	case calledEsvue && !slices.Contains(args, "--help") && !slices.Contains(args, "-h"):
		return "dev", args
	}
	return "build", args
}

// asCalled rewrites the commands in a text for the name that the program was called by.
func asCalled(text string) string {
	if !calledEsvue {
		return text
	}
	call := regexp.MustCompile(`(?m)(^ *|"|&& )bundle( (?:` + strings.Join(commands[:], "|") + `))?\b`)
	return call.ReplaceAllStringFunc(text, func(found string) string {
		if strings.HasSuffix(found, "bundle") {
			found += " build"
		}
		return strings.Replace(found, "bundle", "esvue", 1)
	})
}
