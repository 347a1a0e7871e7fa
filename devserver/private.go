package devserver

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"

	"github.com/esvue/esvue/internal/project/paths"
)

// setHeaders starts an answer with what the project holds.
func (s *site) setHeaders(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	// Without CORS, another site's page may show a picture or use a sheet, but it may not run a script.
	if !slices.Contains([]string{"image", "style", "audio", "video", "track"}, r.Header.Get("Sec-Fetch-Dest")) {
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
	}
	for key, value := range s.settings.Server.Headers {
		w.Header().Set(key, value)
	}
}

// isPrivate judges a file by its name in the folder that it is served from, and by its absolute path.
func (s *site) isPrivate(name, file string) bool {
	deny := s.settings.Server.Deny
	return paths.IsSecret(name) || deny != nil && deny(file)
}

// checkFile says why a file that a URL names in a folder is not to be served, with its links followed.
func (s *site) checkFile(file, dir string) error {
	real, err := filepath.EvalSymlinks(file)
	if err != nil {
		return err
	}
	name, server := paths.Relative(dir, file), &s.settings.Server
	for _, allowed := range append([]string{dir}, server.Allow...) {
		if allowed, err = filepath.EvalSymlinks(allowed); err != nil || !paths.Within(allowed, real) {
			continue
		}
		if s.isPrivate(name, file) || s.isPrivate(real[len(allowed):], real) {
			return fmt.Errorf("%s is private", name)
		}
		return nil
	}
	return fmt.Errorf("%s is behind a link that leads out of its folder: to serve it, add the link's target to server.fs.allow", name)
}
