package dist

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/esvue/esvue/internal/project/paths"
)

// check refuses to write over anything that is not ours, and notes the obstacles that are.
func (f *folder) check() error {
	// An earlier build's page shows that the files around it, under the names that we write, are that build's too.
	adopted := !f.dedicated && slices.ContainsFunc(f.files, func(file target) bool {
		return file.Last && !f.record.has(file.Path) && f.bearsSignature(file.File)
	})
	hasPages := slices.ContainsFunc(f.files, func(file target) bool { return file.Last && file.Signature != "" })

	realDirs := map[string]string{".": f.dir}
	for _, file := range f.files {
		dir, err := f.checkDir(path.Dir(file.Path), realDirs)
		if err != nil {
			return err
		}
		if dir == "" {
			continue
		}
		name := filepath.Join(dir, path.Base(file.Path))
		info, err := os.Lstat(name)
		switch {
		case err != nil: // nothing is there, or writing will say what is wrong
		case f.sources.inputs[name]:
			return fmt.Errorf("the output would replace the source file %s", paths.Relative(f.sources.Root, name))
		case info.IsDir():
			if err := f.addObstacle(file.Path); err != nil {
				return err
			}
		case (f.dedicated || adopted) && name == f.path(file.Path): // a link may lead anywhere
		case f.bearsSignature(file.File), f.isAsRecorded(file.Path), hasContents(name, file.File):
		case f.record.has(file.Path) && file.Source == "" && file.Signature == "": // tools rewrite bundles after a build
		case !hasPages && isBundle(file.File) && !f.sources.surround(name): // a bundle has no signature to go by
		default:
			return f.notOurs(name)
		}
	}
	return nil
}

// checkDir returns the real path of a folder that files go in, or "" if it has yet to be made. known holds the answers so far.
func (f *folder) checkDir(name string, known map[string]string) (string, error) {
	if dir, ok := known[name]; ok {
		return dir, nil
	}
	parent, err := f.checkDir(path.Dir(name), known)
	known[name] = ""
	if parent == "" {
		return "", err
	}
	dir := filepath.Join(parent, path.Base(name))
	info, err := os.Lstat(dir)
	if err != nil {
		return "", nil //nolint:nilerr // nothing is there, or writing will say what is wrong
	}
	if !info.IsDir() {
		linked, err := os.Stat(dir)
		if err != nil || !linked.IsDir() || f.isEmptied() {
			return "", f.addObstacle(name)
		}
		dir = realPath(dir)
	}
	known[name] = dir
	return dir, nil
}

// addObstacle notes a file that stands where a folder must go, or the reverse. All of it must be ours.
func (f *folder) addObstacle(name string) error {
	f.obstacles = append(f.obstacles, name)
	return filepath.WalkDir(f.path(name), func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if f.dedicated && !isPreserved(entry) || !f.dedicated && entry.IsDir() || f.isAsRecorded(paths.Relative(f.dir, file)) {
			return nil
		}
		return f.notOurs(file)
	})
}

func (f *folder) notOurs(name string) error {
	const advice = "move or delete it, or write the output elsewhere"
	return fmt.Errorf("the output would replace %s, which is not known to be a build's work: %s", paths.Relative(f.sources.Root, name), advice)
}

// bearsSignature reports whether what stands in a file's place is an earlier version of it.
func (f *folder) bearsSignature(file File) bool {
	if file.Signature == "" {
		return false
	}
	old, err := os.ReadFile(f.path(file.Path))
	return err == nil && bytes.Contains(old, []byte(file.Signature))
}

// hasContents reports whether replacing name with file would lose nothing.
func hasContents(name string, file File) bool {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	if info.Size() == 0 {
		return true // as mktemp and touch leave it
	}
	have, err := HashFile(name)
	if err != nil {
		return false
	}
	want, err := file.hash()
	return err == nil && have == want
}

func isBundle(file File) bool {
	return file.Source == "" && slices.Contains([]string{".js", ".mjs", ".cjs", ".css", ".map"}, path.Ext(file.Path))
}
