// Release builds the bundle command for each platform, and packs it with the licence and the manual:
//
//	go run ./internal/release -version v1.0.0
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
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	version := flag.String("version", "dev", "the version, in the archives' names and in bundle --version")
	out := flag.String("out", "dist", "the folder for the archives and SHA256SUMS")
	targets := flag.String("targets", "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64", "the platforms")
	flag.Parse()
	log.SetFlags(0)
	if err := release(*version, *out, strings.Split(*targets, ",")); err != nil {
		log.Fatal(err)
	}
}

func release(version, out string, targets []string) error {
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	var sums []byte
	for _, target := range targets {
		name, archive, err := build(version, target)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		if err := os.WriteFile(filepath.Join(out, name), archive, 0o666); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums, 0o666)
}

// build returns one platform's archive, which holds a folder of the same name.
func build(version, target string) (name string, archive []byte, err error) {
	system, arch, _ := strings.Cut(target, "/")
	name = "esvue-" + version + "-" + system + "-" + arch
	stage, err := os.MkdirTemp("", "esvue-release")
	if err != nil {
		return "", nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(stage)) }()

	folder := filepath.Join(stage, name)
	if err := copyManual(folder); err != nil {
		return "", nil, err
	}
	compile := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w -X main.version="+version, "-o", folder, "./cmd/bundle")
	compile.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch)
	compile.Stderr = os.Stderr
	if err := compile.Run(); err != nil {
		return "", nil, err
	}

	var packed bytes.Buffer
	if system == "windows" {
		zipped := zip.NewWriter(&packed)
		err = errors.Join(zipped.AddFS(os.DirFS(stage)), zipped.Close())
		return name + ".zip", packed.Bytes(), err
	}
	zipped := gzip.NewWriter(&packed)
	tarred := tar.NewWriter(zipped)
	err = errors.Join(tarred.AddFS(os.DirFS(stage)), tarred.Close(), zipped.Close())
	return name + ".tar.gz", packed.Bytes(), err
}

func copyManual(folder string) error {
	if err := os.CopyFS(filepath.Join(folder, "docs"), os.DirFS("docs")); err != nil {
		return fmt.Errorf("run this in the repository's top folder: %w", err)
	}
	for _, name := range []string{"LICENSE", "README.md"} {
		text, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, name), text, 0o666); err != nil {
			return err
		}
	}
	return nil
}
