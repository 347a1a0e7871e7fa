package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/devserver"
	"github.com/esvue/esvue/internal/node"
)

const devHelp = `Serve a Vue project from memory, with hot updates.

Usage:
  bundle dev [DIR | PAGE.html...] [flags]

Flags:
` + serverFlagsHelp + `
  --install                 first install the project's packages, if they are missing
` + projectFlagsHelp + `

Examples:
  bundle dev --install fixtures/demo
  bundle dev --port=3000 --proxy=/api=http://localhost:8080
`

const devPort = 5173

func runDev(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	options := app.Options{StopInstall: ctx}
	at := listener{port: anyPort, usualPort: devPort}
	flags := projectFlags("bundle dev", devHelp, &options)
	flags.flags = append(flags.flags, serverFlags(&options.Server, &at.port)...)
	// Vite's flag empties its cache of dependencies, and there is none here.
	flags.flags = append(flags.flags, switchFlag("--force", func(bool) {}))
	operands, err := flags.parse(args)
	if err == nil {
		err = chooseInputs(&options, operands)
	}
	if err == nil && len(options.Entries) > 0 {
		err = fmt.Errorf("%q is neither a folder nor a page", options.Entries[0])
	}
	if err != nil {
		return flags.stop(err, stdout, stderr)
	}

	prepareHeap(64)
	log := newConsole(stderr, api.ColorIfTerminal)
	options.InstallProgress = log.installProgress()
	opened := context.AfterFunc(ctx, node.Shutdown) // a config may take long to run
	server, err := devserver.New(devserver.Options{App: options, Log: log, Color: log.color})
	opened()
	if err == nil {
		if ctx.Err() == nil { // it may have been interrupted while installing
			at.settings, at.base, at.listening = server.Settings().Server, server.Settings().Base, server.Listening
			at.inspector = server.InspectorPath()
			err = at.serve(ctx, server, newConsole(stdout, api.ColorIfTerminal))
		}
		err = errors.Join(err, server.Close())
	}
	if err != nil {
		log.messages(app.Messages(err), nil, 0)
		return exitFailed
	}
	return exitOK
}
