package wasm

import (
	"reflect"
	"testing"
)

// It imports a table, a memory with a maximum, and a global, and exports a global and a function.
const module = "\x00asm\x01\x00\x00\x00" +
	"\x02\x19\x03" + "\x01a\x01t\x01\x70\x00\x01" + "\x01a\x01m\x02\x01\x01\x02" + "\x01b\x02gl\x03\x7f\x00" +
	"\x07\x09\x02" + "\x01x\x03\x00" + "\x01y\x00\x00"

func TestRead(t *testing.T) {
	imports, exports, err := Read([]byte(module))
	wantImports, wantExports := []Import{{"a", "t"}, {"a", "m"}, {"b", "gl"}}, []Export{{"x", true}, {"y", false}}
	if err != nil || !reflect.DeepEqual(imports, wantImports) || !reflect.DeepEqual(exports, wantExports) {
		t.Errorf("got %v, %v and %v", imports, exports, err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(module))
	f.Fuzz(func(t *testing.T, binary []byte) {
		if imports, exports, _ := Read(binary); len(imports)+len(exports) > len(binary) {
			t.Errorf("%d bytes hold %d imports and %d exports", len(binary), len(imports), len(exports))
		}
	})
}
