package pipeline

import (
	"slices"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/base/syncmap"
)

// records hold what loading found beside the scripts that esbuild bundles.
type records struct {
	sheets       syncmap.Map[*Sheet]       // by id
	preprocessed syncmap.Map[preprocessed] // by module id, and whether a map was wanted
	scriptIDs    syncmap.Map[string]       // by the id of a component, that of its script, if the two differ
	files, dirs  syncmap.Map[struct{}]     // to watch; no output may replace one of the files

	mu       sync.Mutex
	warnings []api.Message // of no module
}

func (r *records) clear() {
	r.sheets.Clear()
	r.preprocessed.Clear()
	r.files.Clear()
	r.dirs.Clear()
}

// Watch records the files and folders that a module or page was made from, but for those of installed packages.
func (s *shared) Watch(files, dirs []string) {
	for _, file := range files {
		if !s.Config.Resolve.InPackage(file) {
			s.files.Set(file, struct{}{})
		}
	}
	for _, dir := range dirs {
		if !s.Config.Resolve.InPackage(dir) {
			s.dirs.Set(dir, struct{}{})
		}
	}
}

// Watched lists what Watch has recorded since Start.
func (r *records) Watched() (files, dirs []string) { return r.files.Keys(), r.dirs.Keys() }

func (r *records) warn(warning api.Message) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.ContainsFunc(r.warnings, func(earlier api.Message) bool { return earlier.Text == warning.Text }) {
		r.warnings = append(r.warnings, warning)
	}
}

// TakeWarnings returns, once, what plugins have said that belongs to no module.
func (r *records) TakeWarnings() []api.Message {
	r.mu.Lock()
	defer r.mu.Unlock()
	warnings := r.warnings
	r.warnings = nil
	return warnings
}
