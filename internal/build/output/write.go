package output

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/build/dist"
	"github.com/esvue/esvue/internal/build/page"
)

// Text that tells a built page, a manifest and a metafile from what people write.
const (
	pageSignature     = `type="module" crossorigin`
	manifestSignature = `"isEntry"`
	metafileSignature = `"bytesInOutput":`
)

// copiesPublic reports whether the output takes in the public folder.
func (o *output) copiesPublic() bool {
	return o.Config.PublicDir != "" && !o.Config.NoCopyPublic && !o.Config.BuildsEntries()
}

// addPublicFiles adds the files of the public folder whose paths the build has not taken.
func (o *output) addPublicFiles(result *Result) error {
	if !o.copiesPublic() {
		return nil
	}
	public, err := dist.ReadPublic(o.Config.PublicDir, o.Config.Outdir)
	o.Watch(nil, public.Dirs)
	taken := map[string]bool{}
	for _, file := range result.Files {
		taken[file.Path] = true
	}
	for _, file := range public.Files {
		if !taken[file.Path] {
			result.Files = append(result.Files, File{Path: file.Path, Source: file.Source, Public: true})
		}
	}
	if len(public.Withheld) > 0 {
		text := "private files of the public folder are left out of the output: " + strings.Join(public.Withheld, ", ")
		result.Warnings = append(result.Warnings, api.Message{Text: text})
	}
	return err
}

// write puts a result's files in Outdir, and its metafile where the options say.
func (o *output) write(ctx context.Context, result *Result) error {
	c := o.Config
	read, _ := o.Watched()
	project := dist.Project{Root: c.Root, Inputs: slices.Concat(read, c.Files, o.ConfigFiles())}
	if !o.Config.BuildsEntries() {
		project.PublicDir = c.PublicDir
	}
	outputs := []dist.Output{o.outputOf(result.Files)}
	if c.Metafile != "" {
		name := c.Absolute(c.Metafile)
		file := dist.File{Path: filepath.Base(name), Contents: []byte(result.Metafile), Signature: metafileSignature}
		outputs = append(outputs, dist.Output{Dir: filepath.Dir(name), Files: []dist.File{file}, KeepStale: true, AmongSources: true})
	}
	return dist.Write(ctx, project, outputs...)
}

func (o *output) outputOf(files []File) dist.Output {
	c := o.Config
	output := dist.Output{Dir: c.Outdir, KeepStale: c.KeepOutdir || o.Config.BuildsEntries(), AmongSources: c.Esbuild.Outfile != ""}
	// A dist that is a link may lead anywhere, so only the project's own counts.
	isDefault := c.Outdir == c.Absolute("dist") && o.Files().Disk.RealPath(c.Outdir) == c.Outdir
	output.Dedicated = isDefault || c.EmptyOutdir && !output.AmongSources
	for _, file := range files {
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
