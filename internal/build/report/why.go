package report

import "slices"

// A step is one import in a chain that starts at an entry.
type step struct {
	Module   int  `json:"module"`
	Importer int  `json:"importer"` // the step before
	Dynamic  bool `json:"dynamic,omitempty"`
}

// explain gives each module the chain of imports that brings it into its file.
//
// The shortest chain would mislead. If main.js takes a button from a kit's index.js, and a lazy page takes a table from
// it, main.js reaches the table too. So each entry, and then each target of a dynamic import, explains only the modules
// in the files that it loads.
func (r *report) explain() {
	var roots []step
	for _, page := range r.Pages {
		for _, i := range page.Files {
			if m, ok := r.moduleOf[r.graph.Outputs[r.Files[i].key].EntryPoint]; ok {
				roots = append(roots, step{Module: m, Importer: -1})
			}
		}
	}
	chunkOf := map[string][]int{} // by the module that it is the entry point of
	for i, f := range r.Files {
		entry := r.graph.Outputs[f.key].EntryPoint
		chunkOf[entry] = append(chunkOf[entry], i)
	}

	isRoot := map[int]bool{}
	for next := 0; next < len(roots); next++ {
		root := roots[next]
		if isRoot[root.Module] {
			continue
		}
		isRoot[root.Module] = true
		m := r.Modules[root.Module]
		wanted := map[int]bool{root.Module: true}
		for _, i := range r.withImports(slices.Concat(chunkOf[m.key], m.files)...) {
			for _, part := range r.Files[i].Parts {
				if part[0] >= 0 && r.Modules[part[0]].Step < 0 {
					wanted[part[0]] = true
				}
			}
		}
		roots = append(roots, r.search([]step{root}, wanted, false)...)
	}

	// What is left, such as an image or a plugin's chunk, gets the shortest chain of any kind.
	wanted := map[int]bool{}
	for i, m := range r.Modules {
		if m.Step < 0 && len(m.files) > 0 {
			wanted[i] = true
		}
	}
	r.search(roots, wanted, true)
}

// search walks imports breadth first until it has explained the wanted modules, and returns their dynamic imports.
func (r *report) search(starts []step, wanted map[int]bool, followsDynamic bool) (dynamic []step) {
	type visit struct {
		step
		from  *visit
		index int // in Steps; -1 until a wanted module's chain needs it
	}
	var record func(v *visit) int
	record = func(v *visit) int {
		if v.index < 0 {
			if v.from != nil {
				v.Importer = record(v.from)
			}
			v.index, r.Steps = len(r.Steps), append(r.Steps, v.step)
		}
		return v.index
	}
	var queue []*visit
	seen := map[int]bool{}
	enqueue := func(s step, from *visit) {
		if !seen[s.Module] {
			seen[s.Module], queue = true, append(queue, &visit{s, from, -1})
		}
	}
	for _, start := range starts {
		enqueue(start, nil)
	}
	for ; len(queue) > 0 && len(wanted) > 0; queue = queue[1:] {
		v := queue[0]
		m := &r.Modules[v.Module]
		isNew := wanted[v.Module] && m.Step < 0
		if delete(wanted, v.Module); isNew {
			m.Step = record(v)
		}
		for _, imported := range r.graph.Inputs[m.key].Imports {
			switch target, ok := r.moduleOf[imported.Path]; {
			case !ok:
			case !imported.IsLazy() || followsDynamic:
				enqueue(step{Module: target, Dynamic: imported.IsLazy()}, v)
			case isNew:
				dynamic = append(dynamic, step{target, m.Step, true})
			}
		}
	}
	return dynamic
}
