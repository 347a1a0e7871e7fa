package gzipsize

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	quickgzip "github.com/klauspost/compress/gzip"
)

func TestGzipSizesAreCloseToOneStreams(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var text []byte
	for len(text) < 500_000 {
		text = fmt.Appendf(text, "function f%d(a){return a.key%d+%d}", random.IntN(900), random.IntN(50), random.IntN(9999))
	}
	var whole, standard bytes.Buffer
	quick, _ := quickgzip.NewWriterLevel(&whole, level)
	usual, _ := gzip.NewWriterLevel(&standard, level)
	if _, err := io.MultiWriter(quick, usual).Write(text); errors.Join(err, quick.Close(), usual.Close()) != nil {
		t.Fatal(err)
	}
	if ratio := float64(whole.Len()) / float64(standard.Len()); ratio > 1.05 {
		t.Errorf("the quick compressor's output is %.2f times the standard one's", ratio)
	}
	sizes := Of([][]byte{text, nil})
	if ratio := float64(sizes[0]) / float64(whole.Len()); ratio < 0.99 || ratio > 1.01 || sizes[1] != 0 {
		t.Errorf("got %v, and gzip gives %d", sizes, whole.Len())
	}
}
