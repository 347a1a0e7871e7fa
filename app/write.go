package app

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/esvue/esvue/internal/paths"
)

// stagingPrefix begins the names, at the top of Outdir, under which files wait until all are written.
const stagingPrefix = ".esvue-"

// write puts the files in Outdir. All are written under other names first, so a full disk changes nothing. Then they
// are renamed, pages last, and only then do stale files go: wherever it is interrupted, each page finds what it needs.
func (p *Project) write(files []File) error {
	p.writing.Lock()
	defer p.writing.Unlock()
	if p.closed {
		return errors.New("the project was closed before its output was written")
	}
	outdir := realPath(p.options.Outdir)
	if err := p.checkOutdir(outdir, files); err != nil {
		return err
	}
	isNew := !exists(outdir)
	if err := p.place(outdir, files); err != nil {
		if isNew {
			_ = os.Remove(outdir) // it goes only if it is still empty
		}
		return fmt.Errorf("could not write the output: %w", err)
	}
	if isNew {
		return nil
	}
	return p.removeStale(outdir, files)
}

func (p *Project) place(outdir string, files []File) (err error) {
	if err := os.MkdirAll(outdir, 0o777); err != nil {
		return err
	}
	prefix := filepath.Join(outdir, stagingPrefix+rand.Text())
	staged := func(i int) string { return prefix + strconv.Itoa(i) }
	defer func() {
		for i := 0; err != nil && i < len(files); i++ {
			_ = os.Remove(staged(i)) // it may be unwritten, or in place
		}
	}()

	files = slices.Clone(files)
	rank := func(file File) int {
		if isHTML(file.Path) || file.Path == p.options.Manifest {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(files, func(a, b File) int { return rank(a) - rank(b) })
	made := map[string]bool{".": true}
	for i, file := range files {
		if dir := path.Dir(file.Path); !made[dir] {
			made[dir] = true
			if err := os.MkdirAll(filepath.Join(outdir, dir), 0o777); err != nil {
				return err
			}
		}
		if err := stage(staged(i), file); err != nil {
			return err
		}
	}
	for i, file := range files {
		if err := os.Rename(staged(i), filepath.Join(outdir, file.Path)); err != nil {
			return err
		}
	}
	return nil
}

func stage(name string, file File) error {
	if file.Source == "" {
		return os.WriteFile(name, file.Contents, 0o666)
	}
	from, err := os.Open(file.Source)
	if err != nil {
		return err
	}
	to, err := os.Create(name)
	if err == nil {
		_, err = io.Copy(to, from)
		err = errors.Join(err, to.Close())
	}
	return errors.Join(err, from.Close())
}

// realPath follows the links of a path whose end may not exist yet.
func realPath(name string) string {
	if real, err := filepath.EvalSymlinks(name); err == nil || filepath.Dir(name) == name {
		if err != nil {
			return name
		}
		return real
	}
	return filepath.Join(realPath(filepath.Dir(name)), filepath.Base(name))
}

// checkOutdir refuses output that could replace sources.
func (p *Project) checkOutdir(outdir string, files []File) error {
	refuse := func(source string) error {
		return fmt.Errorf("the output folder %s holds sources, such as %s: choose a folder of its own", p.options.Outdir, source)
	}
	sources := append(p.store.files.keys(), p.configFiles...)
	if p.esbuild.Outfile == "" {
		if paths.Within(outdir, p.options.Root) {
			return refuse("the project itself")
		}
		if public := p.options.PublicDir; public != "" && !p.buildsEntries() && exists(public) && paths.Within(outdir, realPath(public)) {
			return refuse("the public folder")
		}
		prefix := outdir + string(filepath.Separator)
		for _, source := range sources {
			if strings.HasPrefix(source, prefix) && exists(source) {
				return refuse(p.relative(source))
			}
		}
	}

	replaces, dirs := false, map[string]string{}
	for _, file := range files {
		if !filepath.IsLocal(filepath.FromSlash(file.Path)) {
			return fmt.Errorf("the output file %s would be outside %s", file.Path, p.options.Outdir)
		}
		dir, name := path.Split(file.Path)
		if dirs[dir] == "" {
			dirs[dir] = realPath(filepath.Join(outdir, dir))
		}
		target := filepath.Join(dirs[dir], name)
		info, err := os.Lstat(target)
		if err != nil {
			continue
		}
		if _, isSource := p.store.files.get(target); isSource || slices.Contains(p.configFiles, target) || p.esbuild.Outfile != "" && isSourceName(name) {
			return fmt.Errorf("the output would replace the source file %s", p.relative(target))
		}
		if info.IsDir() {
			return fmt.Errorf("the output file %s would replace a folder", target)
		}
		replaces = true
	}
	if replaces && p.esbuild.Outfile == "" && !p.ownsOutdir() {
		if source := findSource(outdir, files); source != "" {
			return refuse(p.relative(source))
		}
	}
	return nil
}

// ownsOutdir reports whether the output folder's name, or the project, says that it is for output alone.
func (p *Project) ownsOutdir() bool {
	name := filepath.Base(p.options.Outdir)
	return p.options.EmptyOutdir || name == "dist" || name == "out"
}

// isSourceName reports whether a file is of a kind that people write and builds do not.
func isSourceName(name string) bool {
	switch filepath.Ext(name) {
	case ".vue", ".tsx", ".jsx", ".scss", ".sass", ".less", ".styl":
		return true
	case ".ts":
		return !strings.HasSuffix(name, ".d.ts")
	}
	return name == "package.json" || name == "node_modules"
}

// findSource returns a source file near the top of a folder that is not among the output's own files, or "".
func findSource(outdir string, files []File) (found string) {
	own := pathSet(files)
	_ = fs.WalkDir(os.DirFS(outdir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || own[name] && !entry.IsDir():
		case isSourceName(entry.Name()) && !isHashed(entry.Name()):
			found = filepath.Join(outdir, name)
			return fs.SkipAll
		case entry.IsDir() && strings.Count(name, "/") >= 2:
			return fs.SkipDir
		}
		return nil
	})
	return found
}

// pathSet holds the files' paths and those of their folders.
func pathSet(files []File) map[string]bool {
	set := map[string]bool{".": true}
	for _, file := range files {
		for name := file.Path; !set[name]; name = path.Dir(name) {
			set[name] = true
		}
	}
	return set
}

// isHashed reports whether a name has one of our hashes before an extension.
func isHashed(name string) bool {
	for i := 0; i+10 <= len(name); i++ {
		if (name[i] == '-' || name[i] == '.') && name[i+9] == '.' && strings.Trim(name[i+1:i+9], "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567") == "" {
			return true
		}
	}
	return false
}

// removeStale deletes what earlier builds left. Go files and Git's stay: they are how a folder is embedded and kept.
func (p *Project) removeStale(outdir string, files []File) error {
	if p.options.KeepOutdir || p.buildsEntries() || !paths.Within(p.options.Root, outdir) || p.inPackage(outdir) {
		return nil
	}
	own := pathSet(files)
	everything := p.ownsOutdir() && findSource(outdir, files) == ""
	var folders []string
	err := fs.WalkDir(os.DirFS(outdir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch base := path.Base(name); {
		case err != nil || own[name]:
			return err
		case strings.HasPrefix(name, stagingPrefix): // of a build that was killed
			err = os.RemoveAll(filepath.Join(outdir, name))
		case strings.HasPrefix(base, ".git") || path.Ext(base) == ".go":
		case entry.IsDir() && everything:
			folders = append(folders, name)
			return nil
		case !entry.IsDir() && (everything || isHashed(base) && path.Dir(name) == path.Clean(p.options.AssetsDir)):
			return os.Remove(filepath.Join(outdir, name))
		}
		if err == nil && entry.IsDir() {
			return fs.SkipDir
		}
		return err
	})
	for _, name := range slices.Backward(folders) {
		_ = os.Remove(filepath.Join(outdir, name)) // one that still holds a file stays
	}
	return err
}
