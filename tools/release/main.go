// Release builds the command for each platform. It packs each as an archive, with the licence and the manual, and as an
// npm package, beside the package esvue that depends on them all:
//
//	go run ./tools/release -version v1.0.0
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

func main() {
	var r release
	flag.StringVar(&r.version, "version", "dev", "the version, in the files' names and in bundle --version")
	flag.StringVar(&r.out, "out", "dist", "the folder for the archives, the npm packages and SHA256SUMS")
	targets := flag.String("targets", "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64", "the platforms")
	flag.Parse()
	log.SetFlags(0)
	if err := r.run(strings.Split(*targets, ",")); err != nil {
		log.Fatal(err)
	}
}

// A release writes the files of one version.
type release struct {
	version, out string
	manual       files
	sums         []byte
}

// A target is a platform, by Go's names.
type target struct{ system, arch string }

// executable returns a program's file name there.
func (t target) executable(name string) string {
	if t.system == "windows" {
		return name + ".exe"
	}
	return name
}

// files are the contents of an archive, by path.
type files map[string]file

type file struct {
	data       []byte
	executable bool
}

func (r *release) run(platforms []string) (err error) {
	if r.manual, err = readManual(); err != nil {
		return fmt.Errorf("run this in the repository's top folder: %w", err)
	}
	var targets []target
	for _, platform := range platforms {
		system, arch, _ := strings.Cut(platform, "/")
		t := target{system, arch}
		program, err := r.compile(t)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if err := errors.Join(r.writeArchive(t, program), r.writePlatformPackage(t, program)); err != nil {
			return err
		}
		targets = append(targets, t)
	}
	if err := r.writeMainPackage(targets); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(r.out, "SHA256SUMS"), r.sums, 0o666)
}

func readManual() (files, error) {
	names, err := fs.Glob(os.DirFS("."), "docs/*.*")
	if err != nil {
		return nil, err
	}
	manual := files{}
	for _, name := range append(names, "LICENSE", "README.md", "CHANGELOG.md") {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		manual[name] = file{data: data}
	}
	return manual, nil
}

func (r *release) compile(t target) (_ file, err error) {
	stage, err := os.MkdirTemp("", "esvue-release")
	if err != nil {
		return file{}, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(stage)) }()
	program := filepath.Join(stage, "program")
	compile := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w -X main.version="+r.version, "-o", program, "./cmd/bundle")
	compile.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.system, "GOARCH="+t.arch)
	compile.Stderr = os.Stderr
	if err := compile.Run(); err != nil {
		return file{}, err
	}
	data, err := os.ReadFile(program)
	return file{data, true}, err
}

// writeArchive writes one platform's archive, which holds a folder of the same name.
func (r *release) writeArchive(t target, program file) error {
	folder := "esvue-" + r.version + "-" + t.system + "-" + t.arch
	contents := maps.Clone(r.manual)
	contents[t.executable("bundle")] = program
	if t.system == "windows" {
		return r.write(folder+".zip", folder, contents, zipOf)
	}
	return r.write(folder+".tar.gz", folder, contents, tarOf)
}

// write packs files under a folder, and saves the archive by its path in the output.
func (r *release) write(name, folder string, contents files, pack func(string, files) ([]byte, error)) error {
	archive, err := pack(folder, contents)
	if err != nil {
		return err
	}
	to := filepath.Join(r.out, name)
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	r.sums = fmt.Appendf(r.sums, "%x  %s\n", sha256.Sum256(archive), name)
	fmt.Println(to)
	return os.WriteFile(to, archive, 0o666)
}

// fileTime is that of every file, so that a release can be made again byte for byte.
var fileTime = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

func tarOf(folder string, contents files) ([]byte, error) {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		f := contents[name]
		header := &tar.Header{Name: path.Join(folder, name), Size: int64(len(f.data)), Mode: 0o644, ModTime: fileTime}
		if f.executable {
			header.Mode = 0o755
		}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), zipped.Close())
	return packed.Bytes(), err
}

func zipOf(folder string, contents files) ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: path.Join(folder, name), Method: zip.Deflate, Modified: fileTime})
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(contents[name].data); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return packed.Bytes(), err
}
