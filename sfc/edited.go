package sfc

import (
	"slices"

	"github.com/esvue/esvue/diag"
)

// A caller may change a descriptor between Parse and CompileScript. This file makes a job work from what it was given.

// isEdited reports a block whose Content is no longer the text at its place in the file.
func (b *Block) isEdited(file *diag.File) bool {
	if b == nil {
		return false
	}
	place := b.placeIn(file)
	return place.End == 0 || file.Text[place.Start:place.End] != b.Content
}

// placeIn returns the block's span, or the file's start if that is not inside the file.
func (b *Block) placeIn(file *diag.File) diag.Span {
	if b.Start < 0 || b.Start > b.End || int(b.End) > len(file.Text) {
		return diag.Span{}
	}
	return b.Span
}

// adoptTemplate gives the job a tree of its own. Text is parsed only if the descriptor has no usable tree for it.
func (j *job) adoptTemplate(parsed *diag.File) {
	given := j.AST
	j.AST = nil
	if j.Template == nil || !j.Template.isInlineHTML() {
		return
	}
	switch {
	case given == nil:
	case given.File != parsed: // the caller has parsed other text
		j.trees[1] = given.Clone()
		j.AST = j.trees[1]
	case !j.Template.isEdited(parsed):
		j.trees[0] = given.Clone()
		j.AST = j.trees[0]
	}
	if j.AST == nil {
		j.parseTemplate(&diag.File{Name: j.File.Name, Text: j.Template.Content})
	}
}

// adoptStyles looks for v-bind() and :slotted() again if a style was edited.
func (j *job) adoptStyles() {
	if !slices.ContainsFunc(j.Styles, func(b *Block) bool { return b.isEdited(j.File) }) {
		return
	}
	j.CSSVars, j.Slotted = nil, false
	j.readStyles()
	size := int32(len(j.File.Text))
	for i, v := range j.CSSVars {
		j.CSSVars[i].Span = diag.Span{Start: min(v.Start, size), End: min(v.End, size)}
	}
}

// movedScripts records where adoptScripts put the scripts.
type movedScripts struct {
	original, extended *diag.File
	scripts            []movedScript
}

type movedScript struct {
	*Block       // as the caller gave it
	offset int32 // of its Content in the extended file
}

// adoptScripts appends the scripts to the file if one was edited. The script compiler splices one text, and this way
// the spans of the template and the styles still hold.
func (j *job) adoptScripts() (moved movedScripts) {
	if !j.Script.isEdited(j.File) && !j.ScriptSetup.isEdited(j.File) {
		return moved
	}
	fields := []**Block{&j.Script, &j.ScriptSetup}
	if j.Script != nil && j.ScriptSetup != nil && j.ScriptSetup.Start < j.Script.Start {
		slices.Reverse(fields)
	}
	text := j.File.Text + "\n"
	for _, field := range fields {
		if *field == nil {
			continue
		}
		block := **field
		block.Span = diag.Span{Start: int32(len(text)), End: int32(len(text) + len(block.Content))}
		text += block.Content + "\n"
		moved.scripts = append(moved.scripts, movedScript{*field, block.Start})
		*field = &block
	}
	moved.original, moved.extended = j.File, &diag.File{Name: j.File.Name, Text: text}
	j.File = moved.extended
	return moved
}

// find returns the script that holds an offset of the extended file, or nil.
func (m *movedScripts) find(offset int32) *movedScript {
	for i := len(m.scripts) - 1; i >= 0; i-- {
		if offset >= m.scripts[i].offset {
			return &m.scripts[i]
		}
	}
	return nil
}

// restore points mappings into the original file, and a script's problems into that file with the script's new text.
func (m *movedScripts) restore(result *ScriptResult) {
	for i := range result.Mappings {
		mapping := &result.Mappings[i]
		if script := m.find(mapping.Original); script != nil && script.isEdited(m.original) {
			mapping.Original = script.placeIn(m.original).Start
		} else if script != nil {
			mapping.Original += script.Start - script.offset
		}
	}
	for i := range result.Diagnostics {
		problem := &result.Diagnostics[i]
		if script := m.find(problem.Start); script != nil && problem.File == m.extended {
			place, text := script.placeIn(m.original), m.original.Text
			problem.File = &diag.File{Name: m.original.Name, Text: text[:place.Start] + script.Content + text[place.End:]}
			problem.Start += place.Start - script.offset
			problem.End += place.Start - script.offset
		}
	}
}
