package install

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
)

type object = map[string]any

// A registry is a server of the test's own, which remembers the credentials that it was sent.
type registry struct {
	*httptest.Server
	*http.ServeMux
	credentials sync.Map // by path
}

func newRegistry(t *testing.T) *registry {
	r := &registry{ServeMux: http.NewServeMux()}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.credentials.Store(request.URL.Path, request.Header.Get("Authorization"))
		r.ServeHTTP(w, request)
	}))
	t.Cleanup(r.Close)
	return r
}

func (r *registry) key() string { return strings.TrimPrefix(r.URL, "http:") }

func archivePath(id string) string {
	name, version, _ := strings.CutLast(id, "@")
	return "/" + name + "/-/" + path.Base(name) + "-" + version + ".tgz"
}

// publish serves a package such as "a@1.0.0" at the usual address, and returns its entry with the given fields.
func (r *registry) publish(id string, fields object, files ...string) object {
	return r.publishAt(archivePath(id), id, fields, files...)
}

func (r *registry) publishAt(address, id string, fields object, files ...string) object {
	name, version, _ := strings.CutLast(id, "@")
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	tarred := tar.NewWriter(zipped)
	text := fmt.Sprintf(`{"name":%q,"version":%q}`, name, version)
	_ = tarred.WriteHeader(&tar.Header{Name: "package/link", Typeflag: tar.TypeSymlink, Linkname: "../.."})
	for _, file := range append([]string{"package/package.json"}, files...) {
		_ = tarred.WriteHeader(&tar.Header{Name: file, Size: int64(len(text)), Mode: 0o644})
		_, _ = tarred.Write([]byte(text))
	}
	_, _ = tarred.Close(), zipped.Close()
	r.HandleFunc(address, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(archive.Bytes()) })
	hash := sha512.Sum512(archive.Bytes())
	entry := object{"version": version, "integrity": "sha512-" + base64.StdEncoding.EncodeToString(hash[:])}
	maps.Copy(entry, fields)
	return entry
}

func needing(names ...string) object {
	specs := object{}
	for _, name := range names {
		specs[name] = "*"
	}
	return object{"dependencies": specs}
}

// project makes a folder with no package manager on PATH, and no settings but the registry's address.
func project(t *testing.T, r *registry, packages object) string {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(strings.ToLower(name), "npm_config_") {
			t.Setenv(name, "")
		}
	}
	dir := testkit.Dir(t, "")
	t.Setenv("PATH", dir)
	t.Setenv("npm_config_userconfig", filepath.Join(dir, "user.npmrc"))
	testkit.Write(t, dir, "user.npmrc", "registry="+r.URL)
	lock(t, dir, packages)
	return dir
}

// lock writes a lock file, and the package.json of each of its folders.
func lock(t *testing.T, dir string, packages object) {
	write := func(name string, value any) {
		text, _ := json.Marshal(value)
		testkit.Write(t, dir, name, string(text))
	}
	write(lockName, object{"lockfileVersion": 3, "packages": packages})
	for key, entry := range packages {
		if !strings.Contains(key, modules) {
			write(path.Join(key, manifestName), entry)
		}
	}
}

// wantInstalls runs an install, and compares the packages that are then there, each written as "key=name@version".
func wantInstalls(t *testing.T, dir, want string) {
	t.Helper()
	if err := Ensure(t.Context(), dir, nil); err != nil {
		t.Fatal(err)
	}
	wantPackages(t, dir, want)
}

func wantPackages(t *testing.T, dir, want string) {
	t.Helper()
	var got []string
	for name, text := range testkit.Files(t, dir) {
		var installed struct{ Name, Version string }
		if strings.Contains(name, modules) && path.Base(name) == manifestName && json.Unmarshal([]byte(text), &installed) == nil {
			got = append(got, strings.ReplaceAll(path.Dir(name), modules, "~")+"="+installed.Name+"@"+installed.Version)
		}
	}
	slices.Sort(got)
	if !slices.Equal(got, slices.Sorted(strings.FieldsSeq(want))) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func wantFails(t *testing.T, dir string, parts ...string) {
	t.Helper()
	err := Ensure(t.Context(), dir, nil)
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want an error with %q", err, part)
		}
	}
	wantPackages(t, dir, "")
}

func TestLayout(t *testing.T) {
	r := newRegistry(t)
	dir := project(t, r, object{
		"": object{
			"workspaces":           []string{"packages/*"},
			"dependencies":         object{"a": "^1", "old": "npm:b@1", "bundler": "*"},
			"devDependencies":      object{"@scope/c": "*"},
			"optionalDependencies": object{"native": "*", "foreign": "*", "wrapper": "*", "unpublished": "*"},
		},
		"node_modules/a":                r.publish("a@1.0.0", object{"dependencies": object{"b": "2"}, "bin": object{"a": "cli.js"}}, "package/cli.js"),
		"node_modules/a/node_modules/b": r.publish("b@2.0.0", object{"resolved": defaultRegistry + "b/-/b-2.0.0.tgz"}),
		"node_modules/old":              r.publish("b@1.0.0", object{"name": "b"}),
		"node_modules/@scope/c":         r.publish("@scope/c@1.0.0", object{"os": "!plan9"}),
		"node_modules/native":           r.publish("native@1.0.0", object{"optional": true, "cpu": []string{"mips"}}),
		"node_modules/foreign":          r.publish("foreign@1.0.0", object{"optional": true, "os": []string{"plan9"}, "dependencies": object{"shim": "*"}}),
		"node_modules/shim":             r.publish("shim@1.0.0", object{"optional": true}),
		"node_modules/wrapper":          r.publish("wrapper@1.0.0", object{"optional": true, "dependencies": object{"foreign": "*"}}),
		"node_modules/unpublished":      object{"version": "1.0.0", "optional": true},

		"node_modules/bundler":                     r.publish("bundler@1.0.0", needing("inside"), "package/node_modules/inside/package.json"),
		"node_modules/bundler/node_modules/inside": object{"version": "1.0.0", "inBundle": true},

		"node_modules/ui":            object{"link": true, "resolved": "packages/ui"},
		"packages/ui":                needing("b"),
		"packages/ui/node_modules/b": r.publish("b@3.0.0", nil),
	})
	t.Setenv("NPM_CONFIG_CPU", "mips")
	var heard string
	if err := Ensure(t.Context(), filepath.Join(dir, "packages", "ui"), func(done, total int) { heard = fmt.Sprint(done, total) }); err != nil {
		t.Fatal(err)
	}
	wantPackages(t, dir, `~a=a@1.0.0 ~a/~b=b@2.0.0 ~old=b@1.0.0 ~@scope/c=@scope/c@1.0.0 ~native=native@1.0.0
		~bundler=bundler@1.0.0 ~bundler/~inside=bundler@1.0.0 packages/ui/~b=b@3.0.0`)
	if heard != "9 9" {
		t.Errorf("the last progress was %q", heard)
	}
	for link, want := range map[string]string{"ui": "../packages/ui", ".bin/a": "../a/cli.js", "a/link": ""} {
		if got, _ := os.Readlink(filepath.Join(dir, modules, link)); got != want {
			t.Errorf("%s leads to %q, want %q", link, got, want)
		}
	}
}

func TestFollowsTheLockFile(t *testing.T) {
	r := newRegistry(t)
	kept := r.publish("kept@1.0.0", nil)
	dir := project(t, r, object{
		"": needing("a", "kept", "gone"), "node_modules/kept": kept,
		"node_modules/a": r.publish("a@1.0.0", nil), "node_modules/gone": r.publish("gone@1.0.0", nil),
	})
	wantInstalls(t, dir, "~a=a@1.0.0 ~kept=kept@1.0.0 ~gone=gone@1.0.0")
	r.credentials.Clear()
	lock(t, dir, object{"": needing("a", "kept"), "node_modules/kept": kept, "node_modules/a": r.publish("a@2.0.0", nil)})
	wantInstalls(t, dir, "~a=a@2.0.0 ~kept=kept@1.0.0")
	if _, asked := r.credentials.Load(archivePath("kept@1.0.0")); asked {
		t.Error("a package that was in place was downloaded again")
	}
}

func TestTokensStayWithTheirRegistry(t *testing.T) {
	public, private, storage := newRegistry(t), newRegistry(t), newRegistry(t)
	private.Handle("/npm"+archivePath("@our/moved@1.0.0"), http.RedirectHandler(storage.URL+"/blob", http.StatusFound))
	dir := project(t, public, object{
		"":                        needing("a", "@our/b", "@our/moved", "beside"),
		"node_modules/a":          public.publish("a@1.0.0", nil),
		"node_modules/@our/b":     private.publishAt("/npm"+archivePath("@our/b@1.0.0"), "@our/b@1.0.0", nil),
		"node_modules/@our/moved": storage.publishAt("/blob", "@our/moved@1.0.0", nil),
		"node_modules/beside":     private.publishAt("/npm-other/b.tgz", "beside@1.0.0", object{"resolved": private.URL + "/npm-other/b.tgz"}),
	})
	t.Setenv("OUR_TOKEN", "secret")
	testkit.Write(t, dir, ".npmrc", "\uFEFF@our:registry = \""+private.URL+"/npm\"\r\n; note\r\n"+private.key()+"/npm/:_authToken=${OUR_TOKEN} # note\r\n")
	wantInstalls(t, dir, "~a=a@1.0.0 ~@our/b=@our/b@1.0.0 ~@our/moved=@our/moved@1.0.0 ~beside=beside@1.0.0")
	for _, r := range []*registry{public, private, storage} {
		for address, got := range r.credentials.Range {
			want := ""
			if r == private && strings.HasPrefix(address.(string), "/npm/") {
				want = "Bearer secret"
			}
			if got != want {
				t.Errorf("%s was sent %q, want %q", address, got, want)
			}
		}
	}
}

func TestAsksTheRegistryForWhatTheLockFileLacks(t *testing.T) {
	r := newRegistry(t)
	entry := r.publishAt("/download/7", "a@1.0.0", nil)
	failed := false
	r.HandleFunc("/a", func(w http.ResponseWriter, _ *http.Request) {
		if !failed {
			failed = true
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		dist := object{"tarball": r.URL + "/download/7", "integrity": entry["integrity"]}
		_ = json.NewEncoder(w).Encode(object{"versions": object{"1.0.0": object{"dist": dist}}})
	})
	wantInstalls(t, project(t, r, object{"": needing("a"), "node_modules/a": object{"version": "1.0.0"}}), "~a=a@1.0.0")
}

func TestRefusesPackages(t *testing.T) {
	r := newRegistry(t)
	good := r.publish("good@1.0.0", nil)
	for problem, entry := range map[string]object{
		"integrity check":     r.publish("a@1.0.0", object{"integrity": good["integrity"]}),
		"no integrity hash":   r.publish("a@2.0.0", object{"integrity": ""}),
		"package/../../x.js":  r.publish("a@3.0.0", nil, "package/../../x.js"),
		`"/x.js", which leav`: r.publish("a@4.0.0", nil, "/x.js"),
		"is for plan9":        r.publish("a@5.0.0", object{"os": []string{"plan9"}}),
		"status 404":          {"version": "6.0.0"},
		"Git repository":      {"version": "7.0.0", "resolved": "git+file:///a.git#abc"},
	} {
		t.Run(problem, func(t *testing.T) {
			wantFails(t, project(t, r, object{"": needing("a", "good"), "node_modules/a": entry, "node_modules/good": good}), "a@", problem)
		})
	}
	wantFails(t, project(t, r, object{
		"": needing("a", "a/b"), "node_modules/a": object{"link": true, "resolved": ".."}, "node_modules/a/b": good,
	}), "outside the project")
}

func TestSaysWhatToRun(t *testing.T) {
	r := newRegistry(t)
	packages := object{"": needing("a"), "node_modules/a": r.publish("a@1.2.0", nil)}
	for _, c := range []struct{ file, text, problem string }{
		{manifestName, `{"dependencies": {"a": "^2"}}`, "lacks a@^2"},
		{manifestName, `{"dependencies": {"a": "*", "b": "1"}}`, "lacks b@1"},
		{lockName, `{"lockfileVersion": 1}`, "has version 1"},
		{"inner/" + manifestName, `{"dependencies": {"a": "*"}}`, "has no package-lock.json"},
	} {
		dir := project(t, r, packages)
		testkit.Write(t, dir, c.file, c.text)
		wantFails(t, filepath.Join(dir, path.Dir(c.file)), c.problem, lockCommand)
	}
	dir := project(t, r, packages)
	testkit.Write(t, dir, lockName, "{\n<<<<<<< HEAD\n}")
	wantFails(t, dir, lockName+":2:1: invalid JSON")

	dir = project(t, r, packages)
	testkit.Write(t, dir, manifestName, `{"dependencies": {"a": "^1.1"}}`)
	wantInstalls(t, dir, "~a=a@1.2.0")
}

func TestInterruption(t *testing.T) {
	r := newRegistry(t)
	ctx, interrupt := context.WithCancel(t.Context())
	r.HandleFunc(archivePath("slow@1.0.0"), func(w http.ResponseWriter, request *http.Request) {
		if ctx.Err() == nil {
			<-request.Context().Done()
		}
		http.Redirect(w, request, "/slow", http.StatusFound)
	})
	dir := project(t, r, object{
		"": needing("a"), "node_modules/a": r.publish("a@1.0.0", needing("slow")), "node_modules/slow": r.publishAt("/slow", "slow@1.0.0", nil),
	})
	if err := Ensure(ctx, dir, func(int, int) { interrupt() }); err == nil {
		t.Error("an interrupted install succeeded")
	}
	wantPackages(t, dir, "")
	wantInstalls(t, dir, "~a=a@1.0.0 ~slow=slow@1.0.0")

	// As a process leaves it that is killed while it moves packages into place.
	testkit.Write(t, dir, modules+StampName, "")
	if err := os.Rename(filepath.Join(dir, modules, "slow"), filepath.Join(dir, modules, ".esvue-staging")); err != nil {
		t.Fatal(err)
	}
	wantInstalls(t, dir, "~a=a@1.0.0 ~slow=slow@1.0.0")
}
