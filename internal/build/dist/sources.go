package dist

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/project/paths"
)

// sources knows where the files of this project, and of others, are.
type sources struct {
	Project
	inputs map[string]bool
}

func newSources(project Project) *sources {
	s := &sources{Project: project, inputs: make(map[string]bool, len(project.Inputs))}
	s.Root = realPath(s.Root)
	for _, input := range project.Inputs {
		s.inputs[input] = true
	}
	return s
}

// checkOutput refuses an output whose folder, dir, is no place for it.
func (s *sources) checkOutput(dir string, output Output) error {
	for _, file := range output.Files {
		if !filepath.IsLocal(filepath.FromSlash(file.Path)) {
			return fmt.Errorf("the output file %s would be outside %s", file.Path, output.Dir)
		}
	}
	if output.AmongSources {
		return nil
	}
	if source := s.findIn(dir, output); source != "" {
		return fmt.Errorf("the output folder %s holds sources, such as %s: choose a folder of its own", output.Dir, source)
	}
	return nil
}

// findIn names a source in an output's folder, or returns "".
func (s *sources) findIn(dir string, output Output) string {
	switch {
	case paths.Within(dir, s.Root):
		return "the project itself"
	case s.PublicDir != "" && exists(s.PublicDir) && paths.Within(dir, realPath(s.PublicDir)):
		return "the public folder"
	case output.Dedicated && !output.KeepStale && isProject(dir, output.Files):
		return "another project"
	}
	for _, input := range s.Inputs {
		if input != dir && paths.Within(dir, input) && exists(input) {
			return paths.Relative(s.Root, input)
		}
	}
	for _, file := range output.Files {
		if file.Source != "" && paths.Within(dir, file.Source) {
			return paths.Relative(s.Root, file.Source)
		}
	}
	return ""
}

// isProject reports whether a folder has both a package.json and sources that are not among files. The first alone
// says little: scripts put one in an output that is to be published.
func isProject(dir string, files []File) bool {
	entries, _ := os.ReadDir(dir) // a folder that cannot be read cannot be emptied either
	hasPackage, hasSources := false, false
	for _, entry := range entries {
		name := entry.Name()
		isOurs := func(file File) bool { return file.Path == name || strings.HasPrefix(file.Path, name+"/") }
		switch {
		case name == "package.json":
			hasPackage = !slices.ContainsFunc(files, isOurs)
		case name == "src" || strings.HasPrefix(name, "vite.config."):
			hasSources = hasSources || !slices.ContainsFunc(files, isOurs)
		}
	}
	return hasPackage && hasSources
}

// surround reports whether a file lies where people keep sources: at the top of the project, in a folder of it that
// holds an input, or in another package.
func (s *sources) surround(file string) bool {
	for dir := filepath.Dir(file); !paths.Within(dir, s.Root) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		holds := func(input string) bool { return filepath.Dir(input) == dir && exists(input) }
		if exists(filepath.Join(dir, "package.json")) || slices.ContainsFunc(s.Inputs, holds) {
			return true
		}
	}
	return paths.Within(filepath.Dir(file), s.Root)
}
