package app

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/build/dist"
)

// Text that tells a built page, a manifest and a metafile from what people write.
const (
	pageSignature     = `type="module" crossorigin`
	manifestSignature = `"isEntry"`
	metafileSignature = `"outputs":`
)

// copiesPublic reports whether the output takes in the public folder.
func (p *Project) copiesPublic() bool {
	return p.options.PublicDir != "" && !p.options.NoCopyPublic && !p.buildsEntries()
}

// addPublicFiles adds the files of the public folder whose paths the build has not taken.
func (p *Project) addPublicFiles(result *Result) error {
	if !p.copiesPublic() {
		return nil
	}
	public, err := dist.ReadPublic(p.options.PublicDir, p.options.Outdir)
	p.watch(nil, public.Dirs)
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
func (p *Project) write(result *Result) error {
	p.writing.Lock()
	defer p.writing.Unlock()
	if p.closed {
		return errors.New("the project was closed before its output was written")
	}
	o := &p.options
	project := dist.Project{Root: o.Root, Inputs: slices.Concat(p.store.files.keys(), p.configFiles)}
	if !p.buildsEntries() {
		project.PublicDir = o.PublicDir
	}
	outputs := []dist.Output{p.outputOf(result.Files)}
	if o.Metafile != "" {
		name := p.absolute(o.Metafile)
		file := dist.File{Path: filepath.Base(name), Contents: []byte(result.Metafile), Signature: metafileSignature}
		outputs = append(outputs, dist.Output{Dir: filepath.Dir(name), Files: []dist.File{file}, KeepStale: true, AmongSources: true})
	}
	return dist.Write(p.untilClosed, project, outputs...)
}

func (p *Project) outputOf(files []File) dist.Output {
	o := &p.options
	output := dist.Output{Dir: o.Outdir, KeepStale: o.KeepOutdir || p.buildsEntries(), AmongSources: p.esbuild.Outfile != ""}
	// A dist that is a link may lead anywhere, so only the project's own counts.
	isDefault := o.Outdir == p.absolute("dist") && p.disk.Load().RealPath(o.Outdir) == o.Outdir
	output.Dedicated = isDefault || o.EmptyOutdir && !output.AmongSources
	for _, file := range files {
		written := dist.File{Path: file.Path, Contents: file.Contents, Source: file.Source}
		switch {
		case file.Path == o.Manifest:
			written.Last, written.Signature = true, manifestSignature
		case isHTML(file.Path):
			written.Last = true
			if bytes.Contains(file.Contents, []byte(pageSignature)) {
				written.Signature = pageSignature
			}
		}
		output.Files = append(output.Files, written)
	}
	return output
}
