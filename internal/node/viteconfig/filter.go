package viteconfig

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/esvue/esvue/internal/node"
)

// A Pattern is a glob, a piece of text or a JavaScript regular expression. It is matched in Go wherever Go can, so
// that files which no plugin wants never cross the pipe.
type Pattern struct {
	Glob, Text    string
	Source, Flags string
	Test          node.Handle // the regular expression's own test

	once     sync.Once
	compiled *regexp.Regexp
}

// Regexp returns the regular expression in Go's syntax, or nil if there is none that means the same.
func (p *Pattern) Regexp() *regexp.Regexp {
	p.once.Do(func() {
		if source, ok := translate(p.Source, p.Flags); ok && p.Test != 0 {
			p.compiled, _ = regexp.Compile(source) // look-arounds and back-references fail here
		}
	})
	return p.compiled
}

// translate rewrites the few things that both syntaxes accept and read differently.
func translate(source, flags string) (string, bool) {
	if strings.ContainsAny(flags, "yv") || strings.Contains(source, "[]") || strings.Contains(source, "[^]") || strings.Contains(source, "[:") {
		return "", false
	}
	var out strings.Builder
	for _, flag := range "ims" {
		if strings.ContainsRune(flags, flag) {
			out.WriteString("(?" + string(flag) + ")")
		}
	}
	for i := 0; i < len(source); i++ {
		if source[i] != '\\' || i+1 == len(source) {
			out.WriteByte(source[i])
			continue
		}
		i++
		switch c := source[i]; {
		case c == '0':
			out.WriteString(`\x00`)
		case strings.IndexByte("AzQEaCpP123456789", c) >= 0:
			return "", false
		default:
			out.WriteString(source[i-1 : i+1])
		}
	}
	return out.String(), true
}

// Match tests a text. If the child cannot be asked, that counts as a match: its failure then shows in the next call.
func (p *Pattern) Match(child *node.Process, text string) bool {
	switch {
	case p.Glob != "":
		return doublestar.MatchUnvalidated(p.Glob, text)
	case p.Test == 0:
		return strings.Contains(text, p.Text)
	case p.Regexp() != nil:
		return p.compiled.MatchString(text)
	}
	matched, err := node.Invoke[bool](child, p.Test, text)
	return matched || err != nil
}

// A Filter lets through what matches no pattern of Exclude and, unless that is empty, one of Include.
type Filter struct{ Include, Exclude []*Pattern }

// Match tests a text; a path must have forward slashes. A nil Filter lets everything through.
func (f *Filter) Match(child *node.Process, text string) bool {
	if f == nil {
		return true
	}
	for _, p := range f.Exclude {
		if p.Match(child, text) {
			return false
		}
	}
	for _, p := range f.Include {
		if p.Match(child, text) {
			return true
		}
	}
	return len(f.Include) == 0
}

// MayMatch is Match without a question to the child: what only that could tell counts as let through.
func (f *Filter) MayMatch(text string) bool {
	if f == nil {
		return true
	}
	isKnown := func(p *Pattern) bool { return p.Test == 0 || p.Regexp() != nil }
	if slices.ContainsFunc(f.Exclude, func(p *Pattern) bool { return isKnown(p) && p.Match(nil, text) }) {
		return false
	}
	return len(f.Include) == 0 || slices.ContainsFunc(f.Include, func(p *Pattern) bool { return !isKnown(p) || p.Match(nil, text) })
}
