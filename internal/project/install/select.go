package install

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// A platform has the names that Node gives to a system, a processor and, on Linux, a C library.
type platform struct{ os, cpu, libc string }

// NodePlatform returns Node's names for a GOOS and a GOARCH.
func NodePlatform(goos, goarch string) (os, cpu string) {
	names := map[string]string{"windows": "win32", "solaris": "sunos", "illumos": "sunos", "amd64": "x64", "386": "ia32", "ppc64le": "ppc64"}
	return cmp.Or(names[goos], goos), cmp.Or(names[goarch], goarch)
}

// platformOf returns this machine's platform, or the one that npm's settings name.
func platformOf(s settings) platform {
	var p platform
	p.os, p.cpu = NodePlatform(runtime.GOOS, runtime.GOARCH)
	if p.os == "linux" {
		p.libc = "glibc"
		musl, _ := filepath.Glob("/lib/ld-musl-*") // the patterns are valid
		glibc, _ := filepath.Glob("/lib*/ld-linux*")
		if len(musl) > 0 && len(glibc) == 0 {
			p.libc = "musl"
		}
	}
	return platform{cmp.Or(s["os"], p.os), cmp.Or(s["cpu"], p.cpu), cmp.Or(s["libc"], p.libc)}
}

func (p platform) runs(e *entry) bool {
	return e.OS.admits(p.os) && e.CPU.admits(p.cpu) && e.Libc.admits(p.libc)
}

// admits reads a list such as ["linux", "darwin"] or ["!win32"].
func (l list) admits(value string) bool {
	namesSome := slices.ContainsFunc(l, func(item string) bool { return !strings.HasPrefix(item, "!") && item != "any" })
	return !slices.Contains(l, "!"+value) && (!namesSome || slices.Contains(l, value))
}

// selectFor returns, sorted by key, what the project's folders need on a platform. An optional package for another
// platform is left out, and with it the packages that cannot do without it and those that only they need.
func (l *lockFile) selectFor(folders []*entry, p platform) ([]*entry, error) {
	unfit := l.unfitFor(p)
	selected := map[string]*entry{}
	queue := slices.Clone(folders)
	for _, e := range l.Packages {
		if e.Link && slices.Contains(folders, l.Packages[e.Resolved]) {
			queue = append(queue, e) // a workspace is linked even if nothing depends on it
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		e := queue[0]
		if selected[e.key] != nil || unfit[e] {
			continue
		}
		if !e.isFolder() && !p.runs(e) {
			return nil, fmt.Errorf("%s is for %s, and this machine is %s %s", e, strings.Join(slices.Concat(e.OS, e.CPU, e.Libc), " "), p.os, p.cpu)
		}
		selected[e.key] = e
		if target := l.Packages[e.Resolved]; e.Link && target != nil && filepath.IsLocal(target.key) {
			queue = append(queue, target)
		}
		for _, need := range e.needs(e.isFolder()) {
			if found := l.find(e.key, need.name); found != nil {
				queue = append(queue, found)
			}
		}
	}
	var packages []*entry
	for _, key := range slices.Sorted(maps.Keys(selected)) {
		if e := selected[key]; !e.isFolder() {
			packages = append(packages, e)
		}
	}
	return packages, nil
}

// unfitFor returns the optional packages that cannot work on a platform.
func (l *lockFile) unfitFor(p platform) map[*entry]bool {
	var queue []*entry
	dependents := map[*entry][]*entry{}
	for _, e := range l.Packages {
		if !e.Optional {
			continue
		}
		if !p.runs(e) {
			queue = append(queue, e)
		}
		for _, need := range e.needs(false) {
			if found := l.find(e.key, need.name); found != nil && !need.optional {
				dependents[found] = append(dependents[found], e)
			}
		}
	}
	unfit := map[*entry]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if e := queue[0]; !unfit[e] {
			unfit[e] = true
			queue = append(queue, dependents[e]...)
		}
	}
	return unfit
}
