// Package asset decides how an app refers to its images, fonts and other files: by a data URL, or by the URL of a copy.
package asset

import (
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/base/nocopy"
	"github.com/esvue/esvue/internal/base/syncmap"
	"github.com/esvue/esvue/internal/build/config"
	"github.com/esvue/esvue/internal/build/dist"
	"github.com/esvue/esvue/internal/build/link"
	"github.com/esvue/esvue/internal/build/placeholder"
	"github.com/esvue/esvue/internal/build/urls"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/web/media"
)

// An Asset is a file that the output refers to by URL. It is written only if something that is left in does.
type Asset struct {
	Name     string // "logo.png"; for a file of the public folder, its path in there
	Source   string
	Contents string
	Hash     string // in place of contents, for a large file that is copied from source
	Public   bool
	Compiled bool // a worker's bundle or a sheet, whose contents may hold placeholders

	Worker *link.Graph // in place of contents, the modules of a worker
	Inline bool        // the placeholder stands for the worker's code, not for its URL
}

// Inlining says whether an asset becomes a data URL.
type Inlining int

// The choices.
const (
	InlineIfSmall Inlining = iota
	InlineAlways
	InlineNever
)

// URL returns the URL for a file: a data URL or a placeholder, or in development its place on the server.
func (s *Store) URL(file string, q urls.Query, inline Inlining) (string, error) {
	if s.streams(file, q, inline) {
		hash, err := dist.HashFile(file)
		if err != nil {
			return "", err
		}
		return s.Add(&Asset{Name: filepath.Base(file), Source: file, Hash: hash}) + q.Remainder(), nil
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	contents := nocopy.String(data)
	_, fragment := q.Parts()
	switch loader := s.config.Esbuild.Loader[filepath.Ext(file)]; {
	case q.Has("inline") || loader == api.LoaderDataURL:
		inline = InlineAlways
	case q.Has("no-inline") || loader == api.LoaderFile || strings.HasSuffix(file, ".html"),
		fragment != "" && strings.HasSuffix(file, ".svg"),
		strings.HasPrefix(contents, "version https://git-lfs"):
		inline = InlineNever
	}
	if inline == InlineIfSmall && s.config.Inline != nil {
		switch chosen, err := s.config.Inline(file); {
		case err != nil:
			return "", err
		case chosen != nil && *chosen:
			inline = InlineAlways
		case chosen != nil:
			inline = InlineNever
		}
	}
	if inline == InlineAlways || inline == InlineIfSmall && len(contents) < s.config.AssetsInlineLimit {
		return media.DataURL(file, contents), nil
	}
	return s.Add(&Asset{Name: filepath.Base(file), Source: file, Contents: contents}) + q.Remainder(), nil
}

// streamedSize is the size from which an asset is copied to the output without being held in memory.
const streamedSize = 8 << 20

// streams reports whether an asset is that large, and nothing needs its contents.
func (s *Store) streams(file string, q urls.Query, inline Inlining) bool {
	if s.config.Dev || s.config.NoWrite || inline == InlineAlways || q.Has("inline") || s.config.Esbuild.Loader[filepath.Ext(file)] == api.LoaderDataURL {
		return false
	}
	info, err := os.Stat(file)
	if err != nil || info.Size() < max(streamedSize, int64(s.config.AssetsInlineLimit)) {
		return false
	}
	if inline == InlineNever || q.Has("no-inline") || s.config.Inline == nil {
		return true
	}
	chosen, err := s.config.Inline(file)
	return err == nil && (chosen == nil || !*chosen)
}

// Add keeps an asset, and returns its placeholder, or in development its URL.
func (s *Store) Add(a *Asset) string {
	if !s.config.Dev {
		id := placeholder.Digest(s.config.Relative(a.Source), a.Name, a.Contents+a.Hash, strconv.FormatBool(a.Inline))[:placeholder.IDLength]
		s.assets.Set(id, a)
		return placeholder.New(placeholder.URL, id)
	}
	// A new hash makes browsers load an edited file again. The file's earlier versions are of no more use.
	served := FieldsOf(a.Name, placeholder.Digest(s.config.Relative(a.Source), a.Contents)).Fill("@assets/[name]-[hash][extname]")
	s.assets.Set(served, a)
	if earlier, ok := s.served.Get(a.Source + a.Name); ok && earlier != served {
		s.assets.Delete(earlier)
	}
	s.served.Set(a.Source+a.Name, served)
	return s.config.Server.Origin + s.config.Base + urls.Escape(served)
}

// PublicURL returns the URL, or its placeholder, for an absolute URL that names a file of the public folder.
func (s *Store) PublicURL(url string) (string, bool) {
	name, suffix := urls.Split(url)
	if !strings.HasPrefix(name, "/") {
		return "", false
	}
	file, ok := s.PublicFile(name)
	if !ok {
		name = urls.Unescape(name)
		if file, ok = s.PublicFile(name); !ok {
			return "", false
		}
	}
	name, suffix = path.Clean(name)[1:], urls.Query(suffix).Remainder()
	if s.config.Dev {
		return s.config.Server.Origin + s.config.Base + urls.Escape(name) + suffix, true
	}
	return s.Add(&Asset{Name: name, Source: file, Public: true}) + suffix, true
}

// PublicFile returns the absolute path of the public folder's file for a URL's unescaped path after Base.
func (s *Store) PublicFile(path string) (file string, ok bool) {
	local, err := filepath.Localize(strings.TrimPrefix(path, "/"))
	if err != nil || s.config.PublicDir == "" {
		return "", false
	}
	file = filepath.Join(s.config.PublicDir, local)
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	return file, true
}

// Expression returns JavaScript for a text, such as a URL or a sheet, that may hold placeholders of assets. They
// become calls, which the minifier drops when unused and never folds into other strings.
func (s *Store) Expression(text string) string {
	var parts []string
	done := 0
	for spot := range placeholder.In(text) {
		if _, ok := s.assets.Get(spot.ID); !ok || spot.Kind != placeholder.URL {
			continue
		}
		if spot.Start > done {
			parts = append(parts, js.Quote(text[done:spot.Start]))
		}
		parts = append(parts, "/* @__PURE__ */ "+placeholder.New(placeholder.Call, spot.ID)+"()")
		done = spot.End
	}
	if done < len(text) || len(parts) == 0 {
		parts = append(parts, js.Quote(text[done:]))
	}
	return strings.Join(parts, " + ")
}

// A Store holds the assets that a build's modules and pages refer to. It is safe for concurrent use.
type Store struct {
	config *config.Config
	assets syncmap.Map[*Asset] // by id; in development, by path in the output
	served syncmap.Map[string] // in development, by source and name, the path of an asset's latest version
}

// NewStore returns an empty store.
func NewStore(c *config.Config) *Store { return &Store{config: c} }

// Get returns an asset by its placeholder's id, or in development by its path after Base.
func (s *Store) Get(id string) (*Asset, bool) { return s.assets.Get(id) }

// Clear forgets all assets.
func (s *Store) Clear() { s.assets.Clear() }
