package output

import (
	"bytes"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/build/dist"
	"github.com/esvue/esvue/internal/build/page"
	"github.com/esvue/esvue/internal/project/paths"
)

// Text that tells a built page, a manifest and a metafile from what people write.
const (
	pageSignature     = `type="module" crossorigin`
	manifestSignature = `"isEntry"`
	metafileSignature = `"bytesInOutput":`
)

// copiesPublic reports whether the output takes in the public folder.
func (b *builder) copiesPublic() bool {
	return b.Config.PublicDir != "" && !b.Config.NoCopyPublic && !b.Config.BuildsEntries()
}

// A folder is the files of the outputs that lie in one.
type folder struct {
	dir   string
	files map[string]File // by path; of two outputs' files, the later stays
}

// gather sorts the bundles' files into folders, with those of the public folder, and lists them in the result.
func (b *builder) gather() ([]*folder, error) {
	var folders []*folder
	for _, made := range b.bundles {
		dir := made.options.Dir
		for _, other := range b.bundles {
			if paths.Within(other.options.Dir, dir) {
				dir = other.options.Dir
			}
		}
		at := slices.IndexFunc(folders, func(f *folder) bool { return f.dir == dir })
		if at < 0 {
			at, folders = len(folders), append(folders, &folder{dir, map[string]File{}})
		}
		prefix := paths.Relative(dir, made.options.Dir)
		for _, file := range made.files {
			placed := file.File
			placed.Path = path.Join(prefix, file.Path)
			folders[at].files[placed.Path] = placed
		}
	}
	for _, f := range folders {
		if err := b.addPublicFiles(f); err != nil {
			return nil, err
		}
		prefix := paths.Relative(b.Config.Outdir, f.dir)
		for _, file := range f.files {
			file.Path = path.Join(prefix, file.Path)
			b.result.Files = append(b.result.Files, file)
		}
	}
	slices.SortFunc(b.result.Files, func(x, y File) int { return strings.Compare(x.Path, y.Path) })
	return folders, nil
}

// addPublicFiles adds the files of the public folder whose paths the build has not taken.
func (b *builder) addPublicFiles(f *folder) error {
	if !b.copiesPublic() {
		return nil
	}
	public, err := dist.ReadPublic(b.Config.PublicDir, f.dir)
	b.Watch(nil, public.Dirs)
	for _, file := range public.Files {
		if _, isTaken := f.files[file.Path]; !isTaken {
			f.files[file.Path] = File{Path: file.Path, Source: file.Source, Public: true}
		}
	}
	if len(public.Withheld) > 0 {
		b.warn(api.Message{Text: "private files of the public folder are left out of the output: " + strings.Join(public.Withheld, ", ")})
	}
	return err
}

// write puts the files in their folders, and the metafile where the options say.
func (b *builder) write(ctx context.Context, folders []*folder) error {
	c := b.Config
	read, _ := b.Watched()
	project := dist.Project{Root: c.Root, Inputs: slices.Concat(read, c.Files, b.ConfigFiles())}
	if !b.Config.BuildsEntries() {
		project.PublicDir = c.PublicDir
	}
	var outputs []dist.Output
	for _, f := range folders {
		outputs = append(outputs, b.outputOf(f))
	}
	if c.Metafile != "" {
		name := c.Absolute(c.Metafile)
		file := dist.File{Path: filepath.Base(name), Contents: []byte(b.result.Metafile), Signature: metafileSignature}
		outputs = append(outputs, dist.Output{Dir: filepath.Dir(name), Files: []dist.File{file}, KeepStale: true, AmongSources: true})
	}
	return dist.Write(ctx, project, outputs...)
}

func (b *builder) outputOf(f *folder) dist.Output {
	c := b.Config
	output := dist.Output{Dir: f.dir, KeepStale: c.KeepOutdir || b.Config.BuildsEntries(), AmongSources: c.Esbuild.Outfile != ""}
	// A dist that is a link may lead anywhere, so only the project's own counts.
	isDefault := f.dir == c.Absolute("dist") && b.Files().Disk.RealPath(f.dir) == f.dir
	output.Dedicated = isDefault || c.EmptyOutdir && !output.AmongSources && (f.dir == c.Outdir || paths.Within(c.Root, f.dir))
	for _, name := range slices.Sorted(maps.Keys(f.files)) {
		file := f.files[name]
		written := dist.File{Path: file.Path, Contents: file.Contents, Source: file.Source}
		switch {
		case file.Path == c.Manifest:
			written.Last, written.Signature = true, manifestSignature
		case page.IsHTML(file.Path):
			written.Last = true
			if bytes.Contains(file.Contents, []byte(pageSignature)) {
				written.Signature = pageSignature
			}
		}
		output.Files = append(output.Files, written)
	}
	return output
}
