package preprocess

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/base/cache"
	"github.com/esvue/esvue/internal/base/timing"
)

// A tool learns of other files only by asking us. So if it would get the same answers to the same questions, it would make
// the same CSS. An entry of the cache holds both, and the questions are put to the disk again before it is used. That
// covers aliases, packages, and new files that hide old ones.
type cacheEntry struct {
	Facts []fact
	Code  string
	Files []string // to watch
}

type fact struct {
	question
	Answer string
}

// A question asks where an import leads, or for the hash of a file as a tool was given it.
type question struct {
	Ask            string // "find", "partial" or "file"
	Specifier, Dir string
	Dialect        string // its extensions, for "find"
	LoadPaths      string // joined by os.PathListSeparator
}

func (j *job) answer(q question) string {
	var file viewedFile
	switch q.Ask {
	case "find":
		d := cssDialect()
		if q.Dialect != d.extensions[0] {
			d = sassDialect(filepath.SplitList(q.LoadPaths))
		}
		return j.finder.find(d, q.Specifier, q.Dir)
	case "partial":
		file = j.partial(q.Specifier)
	default:
		file = j.finder.view.file(q.Specifier)
	}
	if file.err != nil {
		return file.err.Error()
	}
	return file.hash
}

// note records what a tool has been told.
func (j *job) note(q question, answer string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.facts = append(j.facts, fact{q, answer})
}

// find is finder.find, on record.
func (j *job) find(d dialect, specifier, dir string) string {
	found := j.finder.find(d, specifier, dir)
	j.note(d.question(specifier, dir), found)
	return found
}

// cached runs a tool, unless the cache has what it would make. Its inputs are the job's code, the given ones, and the facts
// that it notes. A tool that depends on more, or has something to say, sets unrepeatable.
func (j *job) cached(tool string, inputs []string, run func() error) error {
	options := &j.runner.options
	if options.Cache == nil || j.source.SourceMap {
		return run()
	}
	key := cache.NewKey(tool, append(inputs, j.source.Path, j.source.Lang, j.code, options.Root, modeOf(*options))...)
	var entry cacheEntry
	if options.Cache.Get(key, &entry) && !slices.ContainsFunc(entry.Facts, func(f fact) bool { return j.answer(f.question) != f.Answer }) {
		options.Timings.Add(timing.Timing{Kind: timing.CacheHit, Name: tool, Calls: 1})
		j.watch(entry.Files...)
		j.code = entry.Code
		return nil
	}
	options.Timings.Add(timing.Timing{Kind: timing.CacheMiss, Name: tool, Calls: 1})
	j.facts, j.unrepeatable = nil, false
	if err := run(); err != nil {
		return err
	}
	if !j.unrepeatable && len(j.result.Diagnostics) == 0 && len(j.result.Dirs) == 0 {
		options.Cache.Put(key, cacheEntry{Facts: distinct(j.facts), Code: j.code, Files: distinct(j.result.Files)})
	}
	return nil
}

func distinct[T comparable](list []T) []T {
	seen := make(map[T]bool, len(list))
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool {
		defer func() { seen[item] = true }()
		return seen[item]
	})
}

// versionOf identifies the installed copies of packages.
func (j *job) versionOf(names ...string) string {
	var versions []string
	for _, name := range names {
		if folder := j.finder.installed(name, j.runner.options.Root); folder != "" {
			versions = append(versions, folder, j.finder.view.file(filepath.Join(folder, "package.json")).hash)
		}
	}
	return strings.Join(versions, " ")
}
