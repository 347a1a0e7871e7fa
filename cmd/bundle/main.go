// Bundle builds, serves and compiles Vue projects. Run it with --help for its flags.
package main

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"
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

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	if command == "dev" {
		return runDev(ctx, args[1:], stdout, stderr)
	}
	return runBuild(ctx, args, stdout, stderr)
}
