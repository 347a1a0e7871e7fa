// Package dist writes a build's files, and knows which files of an output folder are ours.
//
// A folder that the project dedicates to output is emptied. In any other, a build removes only what an earlier build
// recorded writing there, and refuses to replace what somebody else put there.
//
// Files are written under temporary names first, so a full disk changes nothing. Then they are renamed, pages last,
// and only then do stale files go: wherever a build is cut short, each page finds what it needs.
package dist

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Project says what a build read, and so must not be written over. Its paths are absolute.
type Project struct {
	Root      string
	PublicDir string   // "" if the build has none
	Inputs    []string // sources and config files; they need not exist
}

// An Output is the files for one folder.
type Output struct {
	Dir   string // absolute
	Files []File

	Dedicated    bool // the project says that Dir is for output alone
	KeepStale    bool // nothing is removed
	AmongSources bool // the user named the files and not Dir, which may therefore hold sources
}

// A File is one file of an Output.
type File struct {
	Path     string // inside Dir, with forward slashes
	Contents []byte
	Source   string // if set, the absolute path of a file to copy in place of Contents

	// Last marks a page or a manifest, which is put in place after the files that it names.
	Last bool

	// Signature is text that every version of this file holds and that people do not write. It tells an earlier
	// build's work when there is no record of that build, as in a fresh clone.
	Signature string
}

// Write puts the outputs in their folders, taking turns with other builds. An error from a check, or the end of ctx,
// leaves all folders as they were.
func Write(ctx context.Context, project Project, outputs ...Output) (err error) {
	folders, err := foldersOf(project, outputs)
	if err != nil {
		return err
	}
	for _, f := range folders {
		unlock, lockErr := lock(ctx, f.dir)
		if lockErr != nil {
			return writeError(lockErr)
		}
		defer func() { err = errors.Join(err, removeStaged(f.dir), unlock()) }()
	}
	for _, f := range folders {
		f.record = readRecord(project.Root, f.dir)
		if err := f.check(); err != nil {
			return err
		}
	}
	for _, f := range folders {
		if err := f.stage(ctx); err != nil {
			return writeError(err)
		}
	}
	if err := ctx.Err(); err != nil {
		return writeError(err)
	}
	for _, f := range folders {
		if err := f.commit(); err != nil {
			return writeError(err)
		}
	}
	for _, f := range folders {
		if err := f.removeStale(folders); err != nil {
			return fmt.Errorf("could not remove stale output: %w", err)
		}
	}
	return nil
}

func writeError(err error) error { return fmt.Errorf("could not write the output: %w", err) }

// A folder is one write to one real folder.
type folder struct {
	sources   *sources
	dir       string // with links followed
	files     []target
	dedicated bool
	sweeps    bool // stale files go

	record    *record
	obstacles []string // files and folders of ours that stand where the other kind must go
}

// A target is a File on its way.
type target struct {
	File
	kept   bool   // later builds leave it, as its own build left theirs
	staged string // where it waits
}

func (f *folder) path(name string) string { return filepath.Join(f.dir, filepath.FromSlash(name)) }

func (f *folder) isEmptied() bool { return f.dedicated && f.sweeps }

// foldersOf joins the outputs that share a folder. The result is sorted, so that all builds lock in one order.
func foldersOf(project Project, outputs []Output) ([]*folder, error) {
	sources := newSources(project)
	var folders []*folder
	written := map[string]bool{}
	for _, output := range outputs {
		if isDevice(output) {
			if err := os.WriteFile(filepath.Join(output.Dir, output.Files[0].Path), output.Files[0].Contents, 0o666); err != nil {
				return nil, writeError(err)
			}
			continue
		}
		dir := realPath(output.Dir)
		if err := sources.checkOutput(dir, output); err != nil {
			return nil, err
		}
		i := slices.IndexFunc(folders, func(f *folder) bool { return f.dir == dir })
		if i < 0 {
			i = len(folders)
			folders = append(folders, &folder{sources: sources, dir: dir})
		}
		f := folders[i]
		f.dedicated = f.dedicated || output.Dedicated
		f.sweeps = f.sweeps || !output.KeepStale
		for _, file := range output.Files {
			if written[f.path(file.Path)] {
				return nil, fmt.Errorf("two files of the output would be written to %s", f.path(file.Path))
			}
			written[f.path(file.Path)] = true
			f.files = append(f.files, target{File: file, kept: output.KeepStale})
		}
	}
	slices.SortFunc(folders, func(a, b *folder) int { return strings.Compare(a.dir, b.dir) })
	return folders, nil
}

// isDevice reports whether an output is one named file such as /dev/stdout, which is written to and not replaced.
func isDevice(output Output) bool {
	if !output.AmongSources || len(output.Files) != 1 {
		return false
	}
	name := filepath.Join(output.Dir, output.Files[0].Path)
	info, err := os.Stat(name)
	// /dev/stdout leads to a regular file when the shell redirects it.
	return err == nil && !info.IsDir() && (!info.Mode().IsRegular() || output.Dir == "/dev" || output.Dir == "/dev/fd")
}

// realPath follows the links of a path whose end may not exist yet.
func realPath(name string) string {
	resolved, err := filepath.EvalSymlinks(name)
	switch {
	case err == nil:
		return resolved
	case filepath.Dir(name) == name:
		return name
	}
	return filepath.Join(realPath(filepath.Dir(name)), filepath.Base(name))
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}
