package main

import (
	"cmp"
	"runtime/debug"
	"strings"
)

// version is set by the release command's linker flags. Without it, the module's own version is shown.
var version string

// versions returns the program's own version, and esbuild's if that is known.
func versions() (own, esbuild string) {
	own = "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok {
		own = info.Main.Version
		for _, module := range info.Deps {
			if module.Path == "github.com/evanw/esbuild" {
				esbuild = strings.TrimPrefix(module.Version, "v")
			}
		}
	}
	return cmp.Or(version, own), esbuild
}

func versionLine() string {
	own, esbuild := versions()
	if esbuild != "" {
		esbuild = ", esbuild " + esbuild
	}
	return "esvue " + own + " (Vue 3.5" + esbuild + ")"
}

const buildHelp = `Build a Vue project, by Vite's conventions.

Usage:
  bundle [DIR | PAGE.html... | ENTRY...] [flags]   build for production; DIR defaults to .
  bundle dev [DIR] [flags]                         serve with hot updates
  bundle preview [DIR] [flags]                     serve what a build wrote
  bundle init DIR [--go]                           start a project
  bundle compile FILE... [flags]                   print compiled components

Flags:
  --outdir=DIR              where the output goes (default: dist, in the project)
  --install                 first install the project's packages, if they are missing
  --watch                   build again after each change
  --manifest                write .vite/manifest.json, for a server's own pages
  --lib[=es,cjs,umd,iife]   build the entries as a library, with --global-name=NAME for umd and iife
  --global:PACKAGE=NAME     the global variable for an --external package, in umd and iife
  --preserve-modules        write a file for each module
  --ssr                     build the entries for rendering under Node
  --ssr-external=PACKAGE    leave a package as an import; --ssr-no-external=GLOB bundles one
  --ssr-manifest            write .vite/ssr-manifest.json, the files that each module needs
  --license                 write .vite/license.md, the licenses of the bundled packages
  --metafile=FILE           describe the modules and the output, in esbuild's form
  --report=FILE.html        write a page that shows what the build made, why, and where its time went
  --analyze                 print what makes up each output file
  --timings                 print the time of each phase, plugin and preprocessor
` + projectFlagsHelp + `
  --help, --version

esbuild's build flags work too, such as --sourcemap, --minify=false, --target=es2020,
--define:NAME=VALUE, --external:NAME and --log-level=error. So do Vite's, after "build" or
without it: --outDir, --emptyOutDir, --assetsDir, --assetsInlineLimit, -m, -c, -l and -w.

Examples:
  bundle --install fixtures/demo              the demo, in a clone of esvue
  bundle --base=/app/ --sourcemap             the project in this folder, served under /app/
  bundle src/index.ts --lib=es --external:vue a library
  bundle src/entry-server.ts --ssr --outdir=dist/server
`

// projectFlagsHelp describes projectFlags.
const projectFlagsHelp = `  --mode=NAME               chooses the .env files, and is import.meta.env.MODE
  --base=URL                where the app is served (default: /)
  --alias:FROM=TO           rewrite import paths, as in --alias:@=./src
  --config=FILE             the Vite config (default: vite.config.*); --config=false reads none
  --skip-plugin=NAME        leave out one of the config's plugins
  --custom-element=GLOB     tags that are custom elements, such as ui-*; or, with ".vue" or "/",
                            files that become them (default: *.ce.vue)
  --sass-prelude=TEXT       put TEXT before each Sass block and file
  --inline-template=false   keep _sfc_render beside the script in production too`

const compileHelp = `Print the module that each .vue file compiles to.

Usage:
  bundle compile FILE... [flags]

Flags:
  --mode=MODE               production (the default) or development
  --ssr                     compile for rendering on a server
  --vapor                   compile for Vapor mode, but for files with only a plain <script>
  --inline-template=false   keep _sfc_render beside the script in production too
  --custom-element=GLOB     tags that are custom elements, such as ui-*; or, with ".vue" or "/",
                            files that become them (default: *.ce.vue)
  --scope-id=ID             the scope id, without "data-v-" (default: a hash)
  --json                    print a line of JSON for each file, in any order:
                            {"file", "code", "lang", "styles", "errors", "warnings"}
  --ast[=transformed]       print the template's tree as JSON, after parsing or after transforming

Examples:
  bundle compile src/App.vue --mode=development
  bundle compile --json src/components/*.vue
  bundle compile --ast src/App.vue
`
