package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/evanw/esbuild/pkg/api"
	"github.com/evanw/esbuild/pkg/cli"

	"github.com/esvue/esvue/app"
)

// projectFlags returns the flags that building and serving share, and esbuild's. They fill options.
func projectFlags(command, help string, options *app.Options) *flagSet {
	return &flagSet{
		command: command,
		help:    help,
		flags: append(viteMachineryFlags(),
			stringFlag("--mode", &options.Mode),
			stringFlag("--base", &options.Base),
			boolFlag("--install", &options.Install),
			listFlag("--skip-plugin", &options.SkipPlugins),
			stringFlag("--sass-prelude", &options.Vue.SassPrelude),
			switchFlag("--inline-template", func(on bool) { options.Vue.SeparateRender = !on }),
			customElementFlag(&options.Vue.Template.Compiler.IsCustomElement, &options.Vue.CustomElement),
			flag{"--config=", func(value string) error {
				if options.NoConfig = value == "false"; options.NoConfig {
					return nil
				}
				return setPath(&options.Config, value)
			}},
			flag{"--alias:", func(value string) error {
				find, replacement, _ := strings.Cut(value, "=")
				if find == "" || replacement == "" {
					return errors.New("write it as --alias:FROM=TO")
				}
				options.Alias = append(options.Alias, app.Alias{Find: find, Replacement: replacement})
				return nil
			}},
		),
		other: func(arg string) error {
			if arg == "--sourcemap=none" { // esbuild has no flag that undoes a config's
				adjustEsbuild(options, func(build *api.BuildOptions) { build.Sourcemap = api.SourceMapNone })
				return nil
			}
			_, err := cli.ParseBuildOptions([]string{arg})
			if err != nil && strings.HasPrefix(err.Error(), "Invalid build flag") {
				return errUnknownFlag
			}
			options.EsbuildFlags = append(options.EsbuildFlags, arg)
			return err
		},
		otherNames: esbuildFlagNames,
	}
}

// adjustEsbuild adds a change to those that have the last word on esbuild's options.
func adjustEsbuild(options *app.Options, change func(*api.BuildOptions)) {
	earlier := options.Esbuild
	options.Esbuild = func(build *api.BuildOptions) {
		if earlier != nil {
			earlier(build)
		}
		change(build)
	}
}

// esbuildFlagNames serve only for suggestions: esbuild decides what it takes.
const esbuildFlagNames = `--asset-names= --banner: --bundle --charset= --chunk-names= --color --conditions= --define: --drop:
	--drop-labels= --entry-names= --external: --footer: --format= --global-name= --ignore-annotations --inject: --jsx=
	--jsx-factory= --jsx-fragment= --jsx-import-source= --keep-names --legal-comments= --line-limit= --loader: --log-level=
	--log-limit= --log-override: --main-fields= --mangle-props= --minify --minify-identifiers --minify-syntax
	--minify-whitespace --out-extension: --outbase= --outfile= --packages= --platform= --preserve-symlinks --public-path=
	--pure: --resolve-extensions= --source-root= --sourcemap --sources-content= --splitting --supported: --target=
	--tree-shaking= --tsconfig=`

// setPath takes a path as the shell means it, from the working directory: app would start it at the project's root.
func setPath(to *string, path string) (err error) {
	if path == "" {
		return errors.New("it needs a path")
	}
	*to, err = filepath.Abs(path)
	return err
}

// customElementFlag collects globs. One such as "ui-*" names tags that are no components. One with a slash, or that
// ends in ".vue", names files that become custom elements, by the end of their paths.
func customElementFlag(isTag, isFile *func(string) bool) flag {
	var tags, files []string
	return flag{"--custom-element=", func(glob string) error {
		if glob = filepath.ToSlash(glob); !doublestar.ValidatePattern(glob) {
			return doublestar.ErrBadPattern
		}
		if strings.Contains(glob, "/") || strings.HasSuffix(glob, ".vue") {
			files = append(files, "**/"+strings.TrimLeft(strings.TrimPrefix(glob, "./"), "/"))
			*isFile = func(path string) bool { return matchesAny(files, filepath.ToSlash(path)) }
		} else {
			tags = append(tags, glob)
			*isTag = func(tag string) bool { return matchesAny(tags, tag) }
		}
		return nil
	}}
}

func matchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
}

// chooseInputs fills options from a build's operands: a folder, pages, or entries.
func chooseInputs(options *app.Options, operands []string) error {
	var pages []string
	for _, operand := range operands {
		info, err := os.Stat(operand)
		switch {
		case err == nil && info.IsDir():
			if len(operands) > 1 {
				return fmt.Errorf("%s is a folder, and a folder is built alone", operand)
			}
			options.Root = operand
		case err != nil && filepath.Ext(operand) == "" && nearest(operand, commands[:]) != "":
			return fmt.Errorf("there is no folder %q; did you mean %q?", operand, asCalled("bundle "+nearest(operand, commands[:])))
		case strings.EqualFold(filepath.Ext(operand), ".html") || strings.EqualFold(filepath.Ext(operand), ".htm"):
			page, err := filepath.Abs(operand)
			if err != nil {
				return err
			}
			pages = append(pages, page)
		default:
			options.Entries = append(options.Entries, operand)
		}
	}
	if len(pages) > 0 {
		options.Root = rootOf(pages[0])
	}
	// A manifest is for scripts that a server's own pages load, which are built as pages are.
	if len(options.Entries) > 0 && (len(pages) > 0 || options.Manifest != "") {
		for _, entry := range options.Entries {
			script, err := filepath.Abs(entry)
			if err != nil {
				return err
			}
			pages = append(pages, script)
		}
		options.Entries = nil
	}
	options.Inputs = pages
	return nil
}

// rootOf returns the project that a page belongs to: the nearest folder with a package.json, up to the working
// directory, or else the page's own.
func rootOf(page string) string {
	for dir := filepath.Dir(page); ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "package.json")); err == nil {
			return dir
		}
		if short := shortPath(dir); short == "." || short == dir {
			return filepath.Dir(page)
		}
	}
}
