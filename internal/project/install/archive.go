package install

import (
	"archive/tar"
	"bytes"
	"context"
	"crypto"
	_ "crypto/sha1" // for old packages, whose lock entries have no better hash
	_ "crypto/sha256"
	_ "crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
)

const maxUnpacked = 4 << 30

// checkIntegrity compares data with the strongest kind of hash in a list such as "sha512-… sha1-…".
func checkIntegrity(data []byte, integrity string) error {
	for _, algorithm := range []crypto.Hash{crypto.SHA512, crypto.SHA384, crypto.SHA256, crypto.SHA1} {
		prefix := strings.ToLower(strings.ReplaceAll(algorithm.String(), "-", "")) + "-"
		if !strings.Contains(integrity, prefix) {
			continue
		}
		hash := algorithm.New()
		hash.Write(data)
		got := prefix + base64.StdEncoding.EncodeToString(hash.Sum(nil))
		if !slices.Contains(strings.Fields(integrity), got) {
			return fmt.Errorf("the download fails its integrity check: got %s, want %s", got, integrity)
		}
		return nil
	}
	return fmt.Errorf("it has no integrity hash of a known kind: %q", integrity)
}

// unpack writes an archive's files to dir, without the folder that they are all in. Like npm, it leaves links out.
func unpack(ctx context.Context, archive []byte, dir string) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return err
	}
	files := tar.NewReader(unzipped)
	folders := map[string]bool{}
	buffer := make([]byte, 64<<10)
	for total := int64(0); ctx.Err() == nil; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if header.Typeflag != tar.TypeReg {
			continue
		}
		top, name, _ := strings.Cut(strings.ReplaceAll(header.Name, `\`, "/"), "/")
		if top == "" || top == ".." || name != "" && !filepath.IsLocal(name) {
			return fmt.Errorf("its archive has the path %q, which leaves the package's folder", header.Name)
		}
		if total += header.Size; header.Size > maxUnpacked || total > maxUnpacked {
			return errors.New("it unpacks to more than 4 GiB")
		}
		if name == "" {
			continue
		}
		file := filepath.Join(dir, name)
		if folder := filepath.Dir(file); !folders[folder] {
			if err := os.MkdirAll(folder, 0o777); err != nil {
				return err
			}
			folders[folder] = true
		}
		if err := writeFile(file, files, 0o666|os.FileMode(header.Mode)&0o111, buffer); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func writeFile(name string, contents io.Reader, mode os.FileMode, buffer []byte) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	// Without its ReadFrom, which would make a new buffer for each of a project's 50,000 files.
	_, err = io.CopyBuffer(struct{ io.Writer }{file}, contents, buffer)
	return errors.Join(err, file.Close())
}
