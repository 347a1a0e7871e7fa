package dist

import (
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/esvue/esvue/internal/project/paths"
)

// Public is what a public folder holds.
type Public struct {
	Files    []File
	Dirs     []string // the folders that were listed, for watching
	Withheld []string // the paths, inside the folder, of what is private and so not among Files
}

// ReadPublic lists a public folder, which need not exist. It follows links, and leaves out the output's own folder.
func ReadPublic(dir, outdir string) (Public, error) {
	var public Public
	var entered []os.FileInfo
	if info, err := os.Stat(outdir); err == nil {
		entered = append(entered, info)
	}
	err := public.add(dir, "", entered)
	return public, err
}

// add takes in a file or a folder. entered are the folders that a link must not lead back into.
func (p *Public) add(source, name string, entered []os.FileInfo) error {
	info, err := os.Stat(source)
	switch {
	case os.IsNotExist(err) || IsTemporary(source):
		return nil
	case err != nil:
		return err
	case paths.IsSecret(name):
		p.Withheld = append(p.Withheld, name)
		return nil
	case info.Mode().IsRegular() && name != "":
		p.Files = append(p.Files, File{Path: name, Source: source})
		return nil
	case !info.IsDir() || slices.ContainsFunc(entered, func(other os.FileInfo) bool { return os.SameFile(info, other) }):
		return nil
	}
	p.Dirs = append(p.Dirs, source)
	children, err := os.ReadDir(source)
	if err != nil {
		return err
	}
	entered = append(entered, info)
	for _, child := range children {
		if err := p.add(filepath.Join(source, child.Name()), path.Join(name, child.Name()), entered); err != nil {
			return err
		}
	}
	return nil
}
