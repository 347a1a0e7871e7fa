package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/evanw/esbuild/pkg/cli"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/internal/bundler/merge"
	"github.com/esvue/esvue/internal/web/gzipsize"
)

// A buildCommand is one call of "bundle".
type buildCommand struct {
	options        app.Options
	watch, analyze bool

	logLevel       api.LogLevel
	logLimit       int
	stdout, stderr console
	stopProgress   func() // ends the line that await shows
}

func runBuild(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	start := time.Now()
	b := buildCommand{options: app.Options{StopInstall: ctx}}
	flags := b.flags()
	operands, err := flags.parse(args)
	if err == nil {
		err = chooseInputs(&b.options, operands)
	}
	if err == nil {
		err = b.setUpOutput(stdout, stderr)
	}
	if err != nil {
		return flags.stop(err, stdout, stderr)
	}
	if len(operands) == 0 && b.options.Config == "" && !holdsProject(".") {
		say(stderr, "%s\nThis folder has no index.html to build. In a clone of esvue, try:\n\n  go run ./cmd/bundle --install fixtures/demo\n", asCalled(buildHelp))
		say(stderr, "\nTo start a project, run %s.\n", asCalled(`"bundle init DIR"`))
		return exitUsage
	}
	if b.watch {
		return b.keepBuilding(ctx)
	}

	prepareHeap(200) // nearly all that a build allocates lives to its end, so collections find little
	if b.logs(api.LogLevelInfo) {
		go gzipsize.Warm()
	}
	project, status := b.open(ctx, start)
	if project == nil {
		return status
	}
	defer b.close(project)
	return b.build(ctx, project, start)
}

func (b *buildCommand) flags() *flagSet {
	flags := projectFlags("bundle", buildHelp, &b.options)
	flags.flags = append(flags.flags,
		flag{"--outdir=", func(value string) error { return setPath(&b.options.Outdir, value) }},
		flag{"--metafile=", func(value string) error { return setPath(&b.options.Metafile, value) }},
		flag{"--report=", func(value string) error { return setPath(&b.options.Report, value) }},
		boolFlag("--analyze", &b.analyze),
		boolFlag("--timings", &b.options.Timings),
		boolFlag("--watch", &b.watch),
		boolFlag("--ssr", &b.options.SSR),
		listFlag("--ssr-external", &b.options.SSRExternal),
		listFlag("--ssr-no-external", &b.options.SSRNoExternal),
		fileFlag("--manifest", &b.options.Manifest, app.DefaultManifest),
		fileFlag("--ssr-manifest", &b.options.SSRManifest, app.DefaultSSRManifest),
		fileFlag("--license", &b.options.License, app.DefaultLicense),
		boolFlag("--preserve-modules", &b.options.PreserveModules),
		flag{"--lib", b.setLibrary},
		flag{"--global:", b.setGlobal},
	)
	flags.flags = append(flags.flags, viteOutputFlags(&b.options)...)
	return flags
}

// fileFlag has a file written: to the path that it is given, or as a switch to its usual place.
func fileFlag(name string, to *string, usual string) flag {
	return flag{name, func(value string) error {
		switch on, err := strconv.ParseBool(value); {
		case err != nil:
			*to = value
		case on:
			*to = usual
		default:
			*to = ""
		}
		return nil
	}}
}

// setLibrary takes the value of --lib, or of --lib=es,cjs.
func (b *buildCommand) setLibrary(formats string) error {
	if b.options.Library = new(app.Library); formats != "true" {
		b.options.Library.Formats = strings.Split(formats, ",")
	}
	return nil
}

func (b *buildCommand) setGlobal(value string) error {
	external, global, ok := strings.Cut(value, "=")
	if !ok {
		return errors.New("it takes a package and a variable, as in --global:vue=Vue")
	}
	b.options.Globals = merge.With(b.options.Globals, external, global)
	return nil
}

// setUpOutput follows esbuild's flags for logging.
func (b *buildCommand) setUpOutput(stdout, stderr io.Writer) error {
	logging, err := cli.ParseBuildOptions(append([]string{"--log-level=info", "--log-limit=" + strconv.Itoa(defaultLogLimit)}, b.options.EsbuildFlags...))
	b.logLevel, b.logLimit = logging.LogLevel, cmp.Or(logging.LogLimit, math.MaxInt)
	b.stdout, b.stderr = newConsole(stdout, logging.Color), newConsole(stderr, logging.Color)
	if b.analyze {
		adjustEsbuild(&b.options, func(build *api.BuildOptions) { build.Metafile = true })
	}
	return err
}

// logs reports whether --log-level lets a level through.
func (b *buildCommand) logs(level api.LogLevel) bool {
	return b.logLevel != api.LogLevelSilent && b.logLevel <= level
}

func holdsProject(dir string) bool {
	entries, _ := os.ReadDir(dir) // a folder that cannot be read holds nothing for us
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return entry.Name() == "index.html" || strings.HasPrefix(entry.Name(), "vite.config.")
	})
}

// installWait is longer than a package manager may take to stop.
const installWait = 3 * time.Second

// open returns the project, or else nil and the exit status.
func (b *buildCommand) open(ctx context.Context, start time.Time) (*app.Project, int) {
	label := "Reading the config"
	if b.options.Install {
		label = "Installing packages"
	}
	if b.logs(api.LogLevelInfo) {
		show := b.stderr.installProgress()
		b.options.InstallProgress = func(done, total int) {
			b.stopProgress()
			show(done, total)
		}
	}
	var project *app.Project
	var err error
	opened := make(chan struct{})
	if !b.await(ctx, label, start, func() { project, err = app.Open(b.options); close(opened) }) {
		if b.options.Install { // unlike the other children, a package manager would outlive this process
			select {
			case <-opened:
			case <-time.After(installWait):
			}
		}
		return nil, exitInterrupted
	}
	if err != nil {
		return nil, b.fail(err)
	}
	return project, exitOK
}

// build runs one build, and returns its exit status.
func (b *buildCommand) build(ctx context.Context, project *app.Project, start time.Time) int {
	var result *app.Result
	if !b.await(ctx, "Building", start, func() { result = project.Build() }) {
		return exitInterrupted
	}
	return b.finish(result, start)
}

// await shows progress until work is done. If it is interrupted first, it leaves the work behind and returns false.
func (b *buildCommand) await(ctx context.Context, label string, start time.Time, work func()) bool {
	stopProgress := func() {}
	if b.logs(api.LogLevelInfo) {
		stopProgress = sync.OnceFunc(b.stderr.progress(label, start))
	}
	b.stopProgress = stopProgress
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	select {
	case <-done:
		stopProgress()
		return true
	case <-ctx.Done():
		stopProgress()
		say(b.stderr, "Interrupted\n")
		return false
	}
}

func (b *buildCommand) fail(err error) int {
	return b.finish(&app.Result{Errors: app.Messages(err)}, time.Now())
}

// finish prints what a build has to say, and returns its exit status.
func (b *buildCommand) finish(result *app.Result, start time.Time) int {
	if b.logs(api.LogLevelWarning) {
		b.stderr.messages(nil, result.Warnings, b.logLimit)
	}
	if len(result.Errors) > 0 {
		if b.logs(api.LogLevelError) {
			b.stderr.messages(result.Errors, nil, b.logLimit)
			say(b.stderr, "%s\n", b.stderr.paint(red, count(len(result.Errors), "error")))
		}
		return exitFailed
	}
	if b.analyze {
		say(b.stdout, "%s", api.AnalyzeMetafile(result.Metafile, api.AnalyzeMetafileOptions{Color: b.stdout.color}))
	}
	if b.logs(api.LogLevelInfo) {
		b.stdout.report(result, start)
		if b.options.Report != "" {
			say(b.stdout, "The report is in %s\n", b.stdout.paint(cyan, shortPath(b.options.Report)))
		}
	}
	if b.options.Timings {
		b.stdout.timings(result.Timings)
	}
	return exitOK
}

func (b *buildCommand) close(project *app.Project) {
	if err := project.Close(); err != nil && b.logs(api.LogLevelWarning) {
		b.stderr.messages(nil, app.Messages(err), b.logLimit)
	}
}
