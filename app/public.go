package app

import (
	"os"
	"path"
	"path/filepath"
	"slices"
)

// withPublicFiles adds the files of the public folder whose paths the build has not taken.
func (p *Project) withPublicFiles(files []File) ([]File, error) {
	if p.options.PublicDir == "" || p.options.NoCopyPublic || p.buildsEntries() {
		return files, nil
	}
	taken := map[string]bool{}
	for _, file := range files {
		taken[file.Path] = true
	}
	// Links are followed, so a folder that is being listed, or the output's own, must not be entered again.
	var entered []os.FileInfo
	if outdir, err := os.Stat(p.options.Outdir); err == nil {
		entered = append(entered, outdir)
	}
	var visit func(source, name string) error
	visit = func(source, name string) error {
		info, err := os.Stat(source)
		switch {
		case os.IsNotExist(err):
			return nil
		case err != nil:
			return err
		case info.Mode().IsRegular() && name != "" && !taken[name]:
			files = append(files, File{Path: name, Source: source})
			return nil
		case !info.IsDir() || slices.ContainsFunc(entered, func(other os.FileInfo) bool { return os.SameFile(info, other) }):
			return nil
		}
		entered = append(entered, info)
		defer func() { entered = entered[:len(entered)-1] }()
		p.watch(nil, []string{source})
		children, err := os.ReadDir(source)
		for _, child := range children {
			if err == nil {
				err = visit(filepath.Join(source, child.Name()), path.Join(name, child.Name()))
			}
		}
		return err
	}
	err := visit(p.options.PublicDir, "")
	return files, err
}
