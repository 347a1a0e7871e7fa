package main

import (
	"encoding/json"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/base/parallel"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/project/packagejson"
	"github.com/esvue/esvue/plugin"
	"github.com/esvue/esvue/sfc"
)

// A compileCommand is one call of "bundle compile".
type compileCommand struct {
	options       sfc.Options
	customElement func(path string) bool
	json          bool
	ast           astStage
	dir           string // the working directory
}

type astStage int

const (
	noAST astStage = iota
	parsedAST
	transformedAST
)

func runCompile(args []string, stdout, stderr io.Writer) int {
	c := compileCommand{
		options:       sfc.Options{Production: true, Types: new(sfc.TypeCache)},
		customElement: func(path string) bool { return strings.HasSuffix(path, ".ce.vue") },
	}
	flags := c.flags()
	files, err := flags.parse(args)
	if err == nil && len(files) == 0 {
		err = errors.New("name at least one .vue file")
	}
	if err != nil {
		return flags.stop(err, stdout, stderr)
	}

	prepareHeap(64)
	failed := false
	if c.dir, err = os.Getwd(); err == nil {
		if project := packagejson.NewCache(new(fscache.FS)).In(c.dir); project != nil {
			c.options.Project = project.Name
		}
		if c.json && c.ast == noAST {
			failed, err = c.printRecords(files, stdout)
		} else {
			failed, err = c.printInOrder(files, stdout, newConsole(stderr, api.ColorIfTerminal))
		}
	}
	if err != nil {
		say(stderr, "bundle compile: %v\n", err)
	}
	if failed || err != nil {
		return exitFailed
	}
	return exitOK
}

func (c *compileCommand) flags() *flagSet {
	return &flagSet{command: "bundle compile", help: compileHelp, flags: []flag{
		boolFlag("--json", &c.json),
		boolFlag("--ssr", &c.options.SSR),
		boolFlag("--vapor", &c.options.Vapor),
		switchFlag("--inline-template", func(on bool) { c.options.SeparateRender = !on }),
		customElementFlag(&c.options.Template.Compiler.IsCustomElement, &c.customElement),
		{"--mode=", func(mode string) error {
			if c.options.Production = mode == "production"; !c.options.Production && mode != "development" {
				return errors.New("it is production or development")
			}
			return nil
		}},
		{"--scope-id=", func(id string) error {
			const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
			if c.options.ID = strings.TrimPrefix(id, "data-v-"); c.options.ID == "" || strings.Trim(id, allowed) != "" {
				return errors.New(`it is made of letters, digits, "-" and "_"`)
			}
			return nil
		}},
		{"--ast", func(stage string) error {
			switch stage {
			case "true", "parsed":
				c.ast = parsedAST
			case "transformed":
				c.ast = transformedAST
			default:
				return errors.New("it is parsed or transformed")
			}
			return nil
		}},
	}}
}

// optionsFor returns the compiler's options for a file, by its path as given.
func (c *compileCommand) optionsFor(file string) sfc.Options {
	options := c.options
	if options.Filename = file; !filepath.IsAbs(file) {
		options.Filename = filepath.Join(c.dir, file)
	}
	if name, inside := strings.CutPrefix(options.Filename, c.dir+string(filepath.Separator)); inside {
		options.Name = filepath.ToSlash(name)
	}
	options.CustomElement = c.customElement(options.Filename)
	return options
}

// compile lends a file's result to use.
func (c *compileCommand) compile(file string, use func(sfc.Result)) {
	err := fscache.BorrowText(file, func(source string) { sfc.CompileBorrowed(source, c.optionsFor(file), use) })
	if err != nil {
		use(sfc.Result{Diagnostics: diag.List{{Message: err.Error()}}})
	}
}

// module returns a file's module.
func (c *compileCommand) module(file string) (string, diag.List) {
	source, err := fscache.ReadText(file)
	if err != nil {
		return "", diag.List{{Message: err.Error()}}
	}
	result := sfc.Compile(source, c.optionsFor(file))
	return result.Module, result.Diagnostics
}

// tree returns the JSON of a file's template: on one line with --json, and "null" if it has none.
func (c *compileCommand) tree(file string) (string, diag.List) {
	source, err := fscache.ReadText(file)
	if err != nil {
		return "", diag.List{{Message: err.Error()}}
	}
	options := c.optionsFor(file)
	descriptor, problems := sfc.Parse(source, options)
	if c.ast == transformedAST {
		// A transform is handed the very tree that the module is generated from, and may keep it.
		options.Template.Compiler.NodeTransforms = []compiler.NodeTransform{func(context *compiler.Context, _ *compiler.Node) (exit func()) {
			descriptor.AST = context.AST()
			return nil
		}}
		problems = sfc.Compile(source, options).Diagnostics
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	if !c.json {
		encoder.SetIndent("", "  ")
	}
	if err := encoder.Encode(descriptor.AST); err != nil {
		problems = append(problems, diag.Diagnostic{Message: err.Error()})
	}
	return text.String(), problems
}

// printRecords prints a line of JSON for each file, in the order in which the workers fill their buffers.
func (c *compileCommand) printRecords(files []string, stdout io.Writer) (failed bool, err error) {
	const flushAt = 48 << 10 // with one more record, still about what a pipe holds
	var anyFailed atomic.Bool
	var writing sync.Mutex
	flush := func(lines []byte) {
		writing.Lock()
		defer writing.Unlock()
		if err == nil && len(lines) > 0 {
			_, err = stdout.Write(lines)
		}
	}
	parallel.Run(len(files), len(files), func(next func() (int, bool)) {
		lines := make([]byte, 0, 2*flushAt)
		for i, ok := next(); ok; i, ok = next() {
			c.compile(files[i], func(result sfc.Result) {
				if result.Diagnostics.HasErrors() {
					anyFailed.Store(true)
				}
				lines = appendRecord(lines, files[i], &result)
			})
			if len(lines) >= flushAt {
				flush(lines)
				lines = lines[:0]
			}
		}
		flush(lines)
	})
	return anyFailed.Load(), err
}

// printInOrder prints each file's module or tree, and its problems.
func (c *compileCommand) printInOrder(files []string, stdout io.Writer, stderr console) (failed bool, err error) {
	texts, problems := make([]string, len(files)), make([]diag.List, len(files))
	parallel.Run(len(files), len(files), func(next func() (int, bool)) {
		for i, ok := next(); ok; i, ok = next() {
			if c.ast != noAST {
				texts[i], problems[i] = c.tree(files[i])
			} else {
				texts[i], problems[i] = c.module(files[i])
			}
		}
	})

	var errors, warnings []api.Message
	for i, text := range texts {
		for _, problem := range problems[i] {
			message := plugin.Message(problem)
			if message.Location != nil {
				message.Location.File = filepath.ToSlash(shortPath(message.Location.File))
			}
			if problem.Warning {
				warnings = append(warnings, message)
			} else {
				errors = append(errors, message)
			}
		}
		if problems[i].HasErrors() {
			continue
		}
		if len(files) > 1 && c.ast == noAST {
			text = "// " + js.Quote(files[i]) + "\n" + text
		}
		if _, err := io.WriteString(stdout, strings.TrimSuffix(text, "\n")+"\n"); err != nil {
			return true, err
		}
	}
	stderr.messages(errors, warnings, math.MaxInt)
	return len(errors) > 0, nil
}
