package main

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/build/dist"
	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/internal/project/watch"
)

// keepBuilding builds after each change, until it is interrupted.
func (b *buildCommand) keepBuilding(ctx context.Context) int {
	watcher, err := watch.New()
	if err != nil {
		return b.fail(err)
	}
	defer func() { _ = watcher.Close() }() // the process is ending
	b.stdout.last, b.stderr.last = new(lastWrite), new(lastWrite)
	for ctx.Err() == nil {
		if err := b.watchProject(ctx, watcher); err != nil {
			return b.fail(err)
		}
	}
	return exitOK
}

// watchProject opens the project and builds it after each change, until a change needs it opened again.
func (b *buildCommand) watchProject(ctx context.Context, watcher *watch.Watcher) error {
	start := time.Now()
	project, _ := b.open(ctx, start)
	if project == nil {
		root, err := filepath.Abs(b.options.Root)
		if err == nil {
			err = watcher.Tree(root, nil)
		}
		if err == nil && b.options.Config != "" {
			err = watcher.Files(b.options.Config) // it may be outside the tree
		}
		if err == nil {
			b.nextChange(ctx, watcher, func(string) bool { return true })
		}
		return err
	}
	defer b.close(project)

	// The tree is watched before the first build reads it, so that no save goes unseen.
	options := project.Options()
	isOutput := func(path string) bool {
		return path == options.Metafile || path == options.Report || paths.Within(options.Outdir, path) || dist.IsTemporary(path)
	}
	if err := errors.Join(watcher.Tree(options.Root, isOutput), watcher.Files(project.ConfigFiles()...)); err != nil {
		return err
	}
	var batch watch.Batch
	for {
		failed := b.build(ctx, project, start) != exitOK
		ended, causes := time.Now(), batch.Paths
		files, dirs := project.Watched()
		if err := errors.Join(watcher.Files(files...), watcher.Folders(dirs...)); err != nil {
			return err
		}
		files = slices.Concat(files, project.ConfigFiles())
		if options.PublicDir != "" {
			dirs = append(dirs, options.PublicDir)
		}
		// After an error any file may be the one that was missing, but not one that each build writes, as plugins do.
		mayMend := func(path string) bool {
			return failed && (!slices.Contains(causes, path) || !writtenBefore(path, ended))
		}
		batch = b.nextChange(ctx, watcher, func(path string) bool {
			return !isOutput(path) && (mayMend(path) || covers(path, files) ||
				slices.ContainsFunc(dirs, func(dir string) bool { return paths.Within(dir, path) }))
		})
		reopen := slices.ContainsFunc(batch.Paths, func(path string) bool { return covers(path, project.ConfigFiles()) })
		if reopen || batch.Err != nil {
			return nil
		}
		start = time.Now()
		project.Invalidate(batch.Paths...)
	}
}

// nextChange waits for a change that matters. If it is interrupted, that is the batch's Err.
func (b *buildCommand) nextChange(ctx context.Context, watcher *watch.Watcher, matters func(path string) bool) watch.Batch {
	if ctx.Err() == nil && b.logs(api.LogLevelInfo) {
		say(b.stdout, "%s\n", b.stdout.paint(dim, "Watching for changes"))
	}
	for {
		select {
		case <-ctx.Done():
			return watch.Batch{Err: ctx.Err()}
		case batch := <-watcher.Changes():
			if batch.Err != nil || slices.ContainsFunc(batch.Paths, func(path string) bool { return matters(path) && !b.isLog(path) }) {
				return batch
			}
		}
	}
}

func writtenBefore(path string, moment time.Time) bool {
	info, err := os.Stat(path)
	return err == nil && info.ModTime().Before(moment)
}

// isLog reports whether a file takes what the command prints, directly or through a pipe. Each report would otherwise
// start the next build.
func (b *buildCommand) isLog(path string) bool {
	return filepath.Ext(path) == ".log" || b.stdout.writesTo(path) || b.stderr.writesTo(path) ||
		b.stdout.last.ends(path) || b.stderr.last.ends(path)
}

// pipeDelay is the time that a program such as tee gets to write what it was sent.
const pipeDelay = 50 * time.Millisecond

// ends reports whether a file ends with the last line that was printed.
func (w *lastWrite) ends(path string) bool {
	line := w.text[bytes.LastIndexByte(bytes.TrimRight(w.text, "\n"), '\n')+1:]
	if len(line) == 0 {
		return false
	}
	time.Sleep(pipeDelay - time.Since(w.at))
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() { // opening a named pipe would block
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	end := make([]byte, len(line))
	_, err = file.ReadAt(end, info.Size()-int64(len(end)))
	return err == nil && bytes.Equal(end, line)
}

func (c console) writesTo(path string) bool {
	file, ok := c.Writer.(*os.File)
	if !ok {
		return false
	}
	own, ownErr := file.Stat()
	other, otherErr := os.Stat(path)
	return ownErr == nil && otherErr == nil && os.SameFile(own, other)
}

// covers reports whether a changed path is one of the files, or a folder above one.
func covers(changed string, files []string) bool {
	return slices.ContainsFunc(files, func(file string) bool { return paths.Within(changed, file) })
}
