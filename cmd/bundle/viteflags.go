package main

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/esvue/esvue/app"
)

// A viteFlag says how to read one of Vite's flags as one of ours, or of esbuild's.
type viteFlag struct {
	own    string            // our name for it, if that differs
	values map[string]string // our values for Vite's, where they differ; "" stands for none

	// takes reports whether the next argument is the flag's value. Vite takes any, but here it may be the project.
	takes func(next string) bool
}

var viteFlags = map[string]viteFlag{
	"-m":            {own: "--mode"},
	"-c":            {own: "--config"},
	"-w":            {own: "--watch"},
	"-v":            {own: "--version"},
	"-l":            viteLogLevel,
	"--logLevel":    viteLogLevel,
	"--clearScreen": {takes: oneOf("true", "false")},
	"--target":      {takes: anything},
	"--ssrManifest": {own: "--ssr-manifest", takes: isJSONFile},
	"--manifest":    {takes: isJSONFile},
	"--emptyOutDir": {takes: oneOf("true", "false")},
	"--host":        {takes: isNoFile, values: map[string]string{"": "0.0.0.0", "true": "0.0.0.0", "false": defaultHost}},
	"--open":        {takes: func(next string) bool { return isNoFile(next) || strings.HasSuffix(next, ".html") || next == "/" }},
	"--sourcemap": {
		takes:  oneOf("true", "false", "inline", "hidden"),
		values: map[string]string{"true": "linked", "hidden": "external", "false": "none"},
	},
	"--minify": {
		takes:  oneOf("true", "false", "oxc", "esbuild", "terser"),
		values: map[string]string{"oxc": "true", "esbuild": "true", "terser": "true"},
	},
}

var viteLogLevel = viteFlag{own: "--log-level", takes: anything, values: map[string]string{"warn": "warning"}}

func anything(string) bool { return true }

func oneOf(values ...string) func(string) bool {
	return func(next string) bool { return slices.Contains(values, next) }
}

func isJSONFile(next string) bool { return strings.HasSuffix(next, ".json") }

func isNoFile(next string) bool {
	_, err := os.Stat(next)
	return err != nil
}

// fromVite rewrites a flag as we spell it, with its value if that is the first of the arguments after it.
func fromVite(arg string, after []string) (own string, rest []string) {
	if name, ok := strings.CutPrefix(arg, "--no-"); ok && viteFlags["--"+name].takes != nil {
		arg = "--" + name + "=false"
	}
	name, value, hasValue := strings.Cut(arg, "=")
	known, ok := viteFlags[name]
	if !ok {
		return arg, after
	}
	if !hasValue && len(after) > 0 && !strings.HasPrefix(after[0], "-") && known.takes != nil && known.takes(after[0]) {
		value, hasValue, after = after[0], true, after[1:]
	}
	own = cmp.Or(known.own, name)
	if value = cmp.Or(known.values[value], value); value != "" || hasValue {
		own += "=" + value
	}
	return own, after
}

// viteOutputFlags are those of "vite build" that have no counterpart among ours. Their paths start at the project.
func viteOutputFlags(options *app.Options) []flag {
	return []flag{
		stringFlag("--outDir", &options.Outdir),
		stringFlag("--assetsDir", &options.AssetsDir),
		switchFlag("--emptyOutDir", func(on bool) { options.EmptyOutdir, options.KeepOutdir = on, !on }),
		{"--assetsInlineLimit=", func(value string) error {
			limit, err := strconv.ParseUint(value, 10, 31)
			if err != nil {
				return errors.New("it takes a number of bytes")
			}
			options.AssetsInlineLimit = cmp.Or(int(limit), -1)
			return nil
		}},
	}
}

// viteMachineryFlags choose among Vite's own ways of working, and change no result.
func viteMachineryFlags() []flag {
	return []flag{
		switchFlag("--clearScreen", func(bool) {}), // the screen is never cleared
		{"--configLoader=", func(value string) error {
			if !oneOf("bundle", "runner", "native")(value) {
				return errors.New("it is bundle, runner or native")
			}
			return nil
		}},
	}
}
