// Bundle builds, serves and compiles Vue projects. Run it with --help for its flags.
package main

import (
	"io"
	"os"
)

// Exit statuses.
const (
	exitOK          = 0
	exitFailed      = 1 // errors in the input
	exitUsage       = 2 // a wrong call
	exitInterrupted = 130
)

func main() {
	os.Exit(run(os.Args[1:], os.Stdout, os.Stderr))
}

func run(args []string, stdout, stderr io.Writer) int {
	command := ""
	if len(args) > 0 {
		command = args[0]
	}
	if command == "compile" {
		return runCompile(args[1:], stdout, stderr)
	}

	ctx, stop := interruptible()
	defer stop()
	if command == "dev" {
		return runDev(ctx, args[1:], stdout, stderr)
	}
	return runBuild(ctx, args, stdout, stderr)
}
