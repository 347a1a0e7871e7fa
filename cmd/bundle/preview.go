package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/internal/build/urls"
	"github.com/esvue/esvue/internal/web/serve"
	"github.com/esvue/esvue/site"
)

const previewHelp = `Serve what a build wrote, as package site does in production.

Usage:
  bundle preview [DIR] [flags]

Flags:
` + serverFlagsHelp + `
  --outdir=DIR              the folder to serve (default: the config's, or dist)
  --base, --mode, --config  as for the build

Examples:
  bundle && bundle preview --open
  bundle preview web --port=3000 --proxy=/api=http://localhost:8080
`

const previewPort = 4173

func runPreview(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	options := app.Options{Preview: true, StopInstall: ctx}
	at := listener{port: anyPort, usualPort: previewPort}
	flags := projectFlags("bundle preview", previewHelp, &options)
	flags.flags = append(flags.flags, serverFlags(&options.Server, &at.port)...)
	flags.flags = append(flags.flags,
		stringFlag("--outDir", &options.Outdir),
		flag{"--outdir=", func(value string) error { return setPath(&options.Outdir, value) }},
	)
	operands, err := flags.parse(args)
	if err == nil {
		err = chooseInputs(&options, operands)
	}
	if err == nil && len(options.Entries)+len(options.Inputs) > 0 {
		err = fmt.Errorf("%q is not a folder", operands[0])
	}
	if err != nil {
		return flags.stop(err, stdout, stderr)
	}

	log := newConsole(stderr, api.ColorIfTerminal)
	project, err := app.OpenContext(ctx, options)
	if err == nil {
		log.messages(nil, project.Warnings(), 0)
		err = errors.Join(preview(ctx, project.Options(), &at, newConsole(stdout, api.ColorIfTerminal), log), project.Close())
	}
	if err != nil && ctx.Err() == nil {
		log.messages(app.Messages(err), nil, 0)
		return exitFailed
	}
	return exitOK
}

func preview(ctx context.Context, options app.Options, at *listener, out, log console) error {
	if _, err := os.Stat(options.Outdir); err != nil {
		return fmt.Errorf("there is no output in %s: run %s first", shortPath(options.Outdir), asCalled(`"bundle build"`))
	}
	base, err := url.Parse(urls.NormalizeBase(options.Base, true))
	if err != nil {
		return err
	}
	at.settings, at.base = options.Server, base.Path
	files := site.New(folder(options.Outdir), site.Options{
		Base:       base.EscapedPath(),
		NoFallback: options.Server.AppType == "mpa" || options.Server.AppType == "custom",
	})
	logLine := func(format string, args ...any) { say(log, format+"\n", args...) }
	return at.serve(ctx, serve.Handler(options.Server, logLine, files), out)
}

// A folder is a file system that no link leads out of. It is found anew for each file, as a build may replace it.
type folder string

func (f folder) Open(name string) (fs.File, error) { return os.OpenInRoot(string(f), name) }
