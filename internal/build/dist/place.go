package dist

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
)

const stagedPrefix = ".esvue-"

// stagedName matches the names, at the top of a folder, under which files wait until all are written.
var stagedName = regexp.MustCompile(`^\.esvue-[A-Z2-7]{26,}[0-9]+$`)

// IsTemporary reports whether a path is one that Write uses only while it runs. Watchers can ignore those.
func IsTemporary(name string) bool {
	base := filepath.Base(name)
	return base == lockName || stagedName.MatchString(base)
}

// stage writes all files under temporary names.
func (f *folder) stage(ctx context.Context) error {
	// What a killed build left may be what fills the disk.
	if err := removeStaged(f.dir); err != nil {
		return err
	}
	prefix := filepath.Join(f.dir, stagedPrefix+rand.Text())
	for i := range f.files {
		file := &f.files[i]
		file.staged = prefix + strconv.Itoa(i)
		if err := file.writeTo(ctx, file.staged); err != nil {
			return err
		}
		if !f.records(file.Path) {
			continue
		}
		hash, err := HashFile(file.staged)
		if err != nil {
			return err
		}
		f.record.add(file.Path, hash, file.kept)
	}
	return nil
}

func (f File) writeTo(ctx context.Context, name string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if f.Source == "" {
		return os.WriteFile(name, f.Contents, 0o666)
	}
	from, err := os.Open(f.Source)
	if err != nil {
		return err
	}
	to, err := os.Create(name)
	if err == nil {
		err = errors.Join(copyUntil(ctx, to, from), to.Close())
	}
	return errors.Join(err, from.Close())
}

// copyUntil copies in steps, so that a large file does not hold up a build that is told to stop.
func copyUntil(ctx context.Context, to io.Writer, from io.Reader) error {
	for ctx.Err() == nil {
		_, err := io.CopyN(to, from, 16<<20)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// rename is replaced by tests, to cut a build short between two files.
var rename = os.Rename

// commit gives the staged files their names. They are recorded first, so that a crash leaves none unknown.
func (f *folder) commit() error {
	f.record.save()
	for _, name := range f.obstacles {
		if err := os.RemoveAll(f.path(name)); err != nil {
			return err
		}
	}
	made := map[string]bool{".": true}
	for _, last := range []bool{false, true} {
		for _, file := range f.files {
			if file.Last != last {
				continue
			}
			if dir := path.Dir(file.Path); !made[dir] {
				made[dir] = true
				if err := os.MkdirAll(f.path(dir), 0o777); err != nil {
					return err
				}
			}
			if err := rename(file.staged, f.path(file.Path)); err != nil {
				return err
			}
		}
	}
	return nil
}

// removeStaged removes the files that wait in a folder, whichever build left them.
func removeStaged(dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if stagedName.MatchString(entry.Name()) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}
