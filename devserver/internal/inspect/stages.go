package inspect

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/bundler/loaders"
	"github.com/esvue/esvue/internal/bundler/messages"
	"github.com/esvue/esvue/internal/pipeline"
	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/project/packagejson"
	"github.com/esvue/esvue/plugin"
	"github.com/esvue/esvue/sfc"
)

// stages is what page/inspector.js shows of a component. Offsets count bytes.
type stages struct {
	Source string `json:"source"` // as the compiler got it
	// Template is the HTML that the trees point into, if that came from another file or language.
	Template string `json:"template"`
	Vapor    bool   `json:"vapor"`

	Blocks      []*sfc.Block    `json:"blocks"`
	Tree        json.RawMessage `json:"tree"`
	Transformed json.RawMessage `json:"transformed"`

	Steps    []step        `json:"steps"`
	Compiled int           `json:"compiled"` // the compiler's step, or -1
	Mappings []sfc.Mapping `json:"mappings"` // from that step's code to Source
	Problems []string      `json:"problems"`
}

// A step is the module after one plugin.
type step struct {
	Name string `json:"name"`
	Code string `json:"code"`
}

// An inspection is one component's way through the pipeline.
type inspection struct {
	stages
	ctx      context.Context
	pipeline *pipeline.Pipeline
	module   *plugin.Module
	target   string
}

// stagesOf compiles a file for the target "ssr" or "vapor", or else as it is served.
func stagesOf(ctx context.Context, p *pipeline.Pipeline, file, target string) *stages {
	in := &inspection{stages: stages{Compiled: -1}, ctx: ctx, pipeline: p, module: &plugin.Module{Path: file, Namespace: "file"}, target: target}
	err := in.run()
	for _, message := range slices.Concat(messages.Of(err), in.module.Errors, in.module.Warnings) {
		if at := message.Location; at != nil {
			message.Text = fmt.Sprintf("%s:%d:%d: %s", filepath.Base(at.File), at.Line, at.Column+1, message.Text)
		}
		in.Problems = append(in.Problems, message.Text)
	}
	return &in.stages
}

func (in *inspection) run() (err error) {
	defer messages.Recover(&err)
	text, err := fscache.ReadText(in.module.Path)
	if err != nil {
		return err
	}
	in.Source = strings.ReplaceAll(text, "\r\n", "\n")
	in.module.Code = in.Source
	in.record("the file")
	return in.pipeline.Trace(in.module, in.compile, in.record)
}

// record keeps the module as it is now. The pipeline's own steps have no name, and count only if they change it.
func (in *inspection) record(name string) {
	if name != "" || in.module.Code != in.Steps[len(in.Steps)-1].Code {
		in.Steps = append(in.Steps, step{cmp.Or(name, "esvue"), in.module.Code})
	}
}

// compile stands in for Vue's plugin, which keeps no trees and compiles only for the Vue that is installed.
func (in *inspection) compile(vue plugin.Options) error {
	module, options := in.module, in.options(vue)
	descriptor, _ := sfc.Parse(module.Code, options) // Compile reports its problems
	in.Source, in.Blocks = descriptor.File.Text, blocksOf(descriptor)
	options.LoadTemplate = func(block *sfc.Block) (*diag.File, error) {
		file, err := in.loadTemplate(vue, descriptor.File, block)
		if err == nil {
			in.Template = file.Text
			descriptor.AST, _ = compiler.Parse(file.Text, vue.Template.Compiler)
		}
		return file, err
	}

	// A transform is handed the very tree that code is generated from, and may keep it.
	var transformed *compiler.AST
	transforms := &options.Template.Compiler.NodeTransforms
	*transforms = append(slices.Clip(*transforms), func(c *compiler.Context, _ *compiler.Node) (exit func()) {
		transformed = cmp.Or(transformed, c.AST())
		return nil
	})
	result := sfc.Compile(module.Code, options)

	var parsedErr, transformedErr error
	in.Tree, parsedErr = json.Marshal(descriptor.AST)
	in.Transformed, transformedErr = json.Marshal(transformed)
	in.Vapor = result.Vapor
	if err := errors.Join(result.Diagnostics.Err(), parsedErr, transformedErr); err != nil {
		return err
	}
	for _, warning := range result.Diagnostics {
		module.Warnings = append(module.Warnings, plugin.Message(warning))
	}
	module.Code, module.Loader = result.Module, loaders.OfFile("."+result.Lang)
	module.Component = &plugin.Component{Path: module.Path, ID: result.ID, Hashes: result.Hashes}
	in.Compiled, in.Mappings = len(in.Steps), result.Mappings
	in.record("Vue's compiler")
	return nil
}

// options are those that the server compiles the component with, but for the target.
func (in *inspection) options(vue plugin.Options) sfc.Options {
	file, forServer := in.module.Path, in.target == "ssr"
	options := sfc.Options{
		Filename: file, Name: in.pipeline.Config.Relative(file), Production: vue.Mode == "production",
		SSR: forServer, HMR: !forServer, Vapor: in.target == "vapor" || vue.Vapor, SourceMap: true, SkipStyles: true,
		SeparateRender: vue.SeparateRender, Template: vue.Template, PropsDestructure: vue.PropsDestructure,
		CustomElement: strings.HasSuffix(file, ".ce.vue"), ImportCustomBlocks: vue.CustomBlock != nil,
		Types: &sfc.TypeCache{GlobalFiles: vue.GlobalTypeFiles},
	}
	options.Template.AssetURLs.IncludeAbsolute = vue.Template.AssetURLs.IncludeAbsolute || vue.AbsoluteAssets
	if vue.CustomElement != nil {
		options.CustomElement = vue.CustomElement(file)
	}
	if vue.ComponentID != nil {
		options.ID = vue.ComponentID(options.Name, in.module.Code)
	}
	if project := packagejson.NewCache(new(fscache.FS)).In(vue.Root); project != nil {
		options.Project = project.Name
	}
	return options
}

// loadTemplate returns the HTML of a template that has a src, or is in another language.
func (in *inspection) loadTemplate(vue plugin.Options, file *diag.File, block *sfc.Block) (*diag.File, error) {
	template := &plugin.Module{Path: in.module.Path, Namespace: "file", Code: block.Content}
	template.Block = &plugin.Block{Type: block.Type, Lang: block.Lang, File: file, Offset: block.Start}
	if block.Src != "" {
		request := plugin.Import{Specifier: block.Src, Importer: filepath.ToSlash(in.module.Path), Kind: api.ResolveJSImportStatement}
		found, err := in.pipeline.Resolve(in.ctx, request)
		if err != nil || found.ID == "" {
			return nil, cmp.Or(err, fmt.Errorf("could not resolve %q", block.Src))
		}
		template.Path = filepath.FromSlash(found.ID)
		if template.Code, err = fscache.ReadText(template.Path); err != nil {
			return nil, err
		}
		template.Block.File, template.Block.Offset = &diag.File{Name: template.Path, Text: template.Code}, 0
		if block.Lang == "" && filepath.Ext(template.Path) == ".pug" {
			template.Block.Lang = "pug"
		}
	}
	var err error
	if lang := template.Block.Lang; lang != "" && lang != "html" {
		err = cmp.Or(vue.Preprocess(template), messages.Error(template.Errors))
	}
	return &diag.File{Name: template.Path, Text: strings.TrimPrefix(template.Code, "\uFEFF")}, err
}

// blocksOf lists a file's blocks in the order in which they are written.
func blocksOf(d *sfc.Descriptor) []*sfc.Block {
	blocks := slices.Concat([]*sfc.Block{d.Template, d.Script, d.ScriptSetup}, d.Styles, d.CustomBlocks)
	blocks = slices.DeleteFunc(blocks, func(block *sfc.Block) bool { return block == nil })
	slices.SortFunc(blocks, func(a, b *sfc.Block) int { return cmp.Compare(a.Start, b.Start) })
	return blocks
}
