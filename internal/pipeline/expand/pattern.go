package expand

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Limits on one pattern.
const (
	maxEntries      = 1_000_000 // files and folders that it may look at
	maxAlternatives = 4096      // what its braces may stand for
)

// A pattern matches files below a folder. Keeping them apart lets the folder's name hold any character.
type pattern struct {
	written string // the folder as the user wrote it, with its last slash
	dir     string
	glob    string
}

// locate splits a pattern before its first segment with a wildcard, and finds that folder. Relative ones start from
// base. It fails for a bare pattern that is no alias.
func (e *expander) locate(text, base string) (p pattern, ok bool) {
	p.written, p.glob = splitPattern(text)
	switch {
	case strings.HasPrefix(text, "/"), strings.HasPrefix(text, "**"):
		p.dir = path.Join(e.Root, p.written)
	case isDotted(text):
		p.dir = path.Join(base, p.written)
	case e.Alias == nil:
		return p, false
	default:
		resolved := filepath.ToSlash(e.Alias(p.written + p.glob))
		dir, keptGlob := strings.CutSuffix(resolved, p.glob)
		if !keptGlob || !strings.HasSuffix(dir, "/") { // the alias stands for part of a name too
			dir, p.glob = splitPattern(resolved)
		}
		p.dir = path.Clean(dir)
		return p, filepath.IsAbs(resolved)
	}
	return p, true
}

func splitPattern(text string) (dir, glob string) {
	var literal []byte
	dirSize, globStart := 0, 0
	for i := 0; i < len(text) && strings.IndexByte("*?[{", text[i]) < 0; i++ {
		if text[i] == '\\' && i+1 < len(text) {
			i++
		}
		if literal = append(literal, text[i]); text[i] == '/' {
			dirSize, globStart = len(literal), i+1
		}
	}
	return string(literal[:dirSize]), text[globStart:]
}

// escapeGlob makes a pattern that matches only text.
func escapeGlob(text string) string {
	var out strings.Builder
	for _, c := range []byte(text) {
		if strings.IndexByte(`*?[]{}\`, c) >= 0 {
			out.WriteByte('\\')
		}
		out.WriteByte(c)
	}
	return out.String()
}

func (p pattern) validate() error {
	if !doublestar.ValidatePattern(p.glob) {
		return errors.New("a bracket or brace is not closed")
	}
	alternatives := 1
	for _, group := range strings.Split(p.glob, "{")[1:] {
		if alternatives *= 1 + strings.Count(group, ","); alternatives > maxAlternatives {
			return fmt.Errorf("its braces stand for more than the limit of %d patterns", maxAlternatives)
		}
	}
	return nil
}

// matching holds the options of a search.
type matching struct {
	exhaustive bool // hidden files and node_modules count
	foldCase   bool
}

func (m matching) match(glob, name string) bool {
	if m.foldCase {
		glob, name = strings.ToLower(glob), strings.ToLower(name)
	}
	return doublestar.MatchUnvalidated(glob, name)
}

// A search lists the files of one pattern.
type search struct {
	pattern
	matching
	dirs    map[string]bool
	depth   int      // how many folders down files can match; negative for no bound
	hidden  []string // the pattern's segments that ask for hidden names
	open    []fs.FileInfo
	entries int
	files   []string
}

// find lists the files of a pattern, but for the module itself, and notes the folders that it read.
func (e *expander) find(p pattern, m matching) ([]string, error) {
	if err := p.validate(); err != nil {
		return nil, err
	}
	s := search{pattern: p, matching: m, dirs: e.dirs, depth: strings.Count(p.glob, "/")}
	if strings.Contains(p.glob, "**") {
		s.depth = -1
	}
	for segment := range strings.SplitSeq(p.glob, "/") {
		if strings.HasPrefix(segment, ".") || strings.HasPrefix(segment, "{.") || strings.HasPrefix(segment, "{") && strings.Contains(segment, ",.") {
			s.hidden = append(s.hidden, segment)
		}
	}
	err := s.walk("")
	return slices.DeleteFunc(s.files, func(file string) bool { return file == e.Path }), err
}

// walk reads the folder at a path, which is empty or ends in a slash, from the pattern's own.
func (s *search) walk(prefix string) error {
	dir := filepath.Join(s.dir, prefix)
	s.dirs[dir] = true
	info, err := os.Stat(dir)
	if err != nil || !info.IsDir() || slices.ContainsFunc(s.open, func(above fs.FileInfo) bool { return os.SameFile(above, info) }) {
		return nil // nothing is there, or a link leads back up
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	if s.entries += len(entries); s.entries > maxEntries {
		return fmt.Errorf("it covers more than the limit of %d files", maxEntries)
	}
	s.open = append(s.open, info)
	defer func() { s.open = s.open[:len(s.open)-1] }()
	for _, entry := range entries {
		if err := s.visit(prefix, entry); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) visit(prefix string, entry fs.DirEntry) error {
	name, kind := prefix+entry.Name(), entry.Type()
	if s.skips(entry.Name()) {
		return nil
	}
	if !kind.IsDir() && !kind.IsRegular() { // a link, or a junction on Windows
		if target, err := os.Stat(filepath.Join(s.dir, name)); err == nil {
			kind = target.Mode()
		}
	}
	switch {
	case kind.IsDir() && (s.depth < 0 || len(s.open) <= s.depth):
		return s.walk(name + "/")
	case kind.IsRegular() && s.match(s.glob, name):
		s.files = append(s.files, path.Join(s.dir, name))
	}
	return nil
}

func (s *search) skips(name string) bool {
	if s.exhaustive {
		return false
	}
	return name == "node_modules" ||
		name[0] == '.' && !slices.ContainsFunc(s.hidden, func(segment string) bool { return s.match(segment, name) })
}

// covers reports whether a negated pattern takes a file out.
func (p pattern) covers(file string, m matching) bool {
	name, below := strings.CutPrefix(file, strings.TrimSuffix(p.dir, "/")+"/")
	return (below || p.written == "") && m.match(p.glob, strings.TrimPrefix(name, "/"))
}
