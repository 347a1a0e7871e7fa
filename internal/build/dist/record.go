package dist

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// A record lists what a project's builds have written to one folder. It is kept in the user's cache, where it is not
// published with the output and outlives node_modules. Without it nothing is removed.
type record struct {
	file  string // "" if the user has no cache
	Files map[string]recorded
}

type recorded struct {
	Hashes []string // several while a build is replacing the file, or after one was cut short
	Kept   bool     `json:",omitempty"` // it never counts as stale
}

func readRecord(root, dir string) *record {
	r := &record{Files: map[string]recorded{}}
	cache, err := os.UserCacheDir()
	if err != nil {
		return r
	}
	r.file = filepath.Join(cache, "esvue", "outputs", hashBytes([]byte(root+"\x00"+dir))+".json")
	var saved record
	data, err := os.ReadFile(r.file)
	if err == nil && json.Unmarshal(data, &saved) == nil && saved.Files != nil {
		r.Files = saved.Files
	}
	return r
}

func (r *record) has(name string) bool {
	_, ok := r.Files[name]
	return ok
}

// add notes a version of a file beside the earlier ones.
func (r *record) add(name, hash string, kept bool) {
	r.Files[name] = recorded{Hashes: append(r.Files[name].Hashes, hash), Kept: kept}
}

// settle forgets all but the last version of a file.
func (r *record) settle(name string) {
	entry := r.Files[name]
	entry.Hashes = entry.Hashes[len(entry.Hashes)-1:]
	r.Files[name] = entry
}

// save stores the record if it can. A cache that is read-only must not fail a build, and only costs stale files.
func (r *record) save() {
	if len(r.Files) == 0 {
		_ = os.Remove(r.file)
		return
	}
	data, err := json.Marshal(r)
	if r.file == "" || err != nil || os.MkdirAll(filepath.Dir(r.file), 0o777) != nil {
		return
	}
	if os.WriteFile(r.file+".new", data, 0o666) == nil {
		_ = os.Rename(r.file+".new", r.file)
	}
}

// isAsRecorded reports whether a build wrote a file, and nobody has changed it since.
func (f *folder) isAsRecorded(name string) bool {
	info, err := os.Lstat(f.path(name))
	if err != nil || !info.Mode().IsRegular() || !f.record.has(name) {
		return false
	}
	hash, err := HashFile(f.path(name))
	return err == nil && slices.Contains(f.record.Files[name].Hashes, hash)
}

// HashFile returns a hash of a file's contents, without holding them in memory.
func HashFile(name string) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), errors.Join(err, file.Close())
}

func hashBytes(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

func (f File) hash() (string, error) {
	if f.Source != "" {
		return HashFile(f.Source)
	}
	return hashBytes(f.Contents), nil
}
