// Package wasm reads what a WebAssembly module imports and exports.
package wasm

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// An Import names what a module needs, and the module that has it.
type Import struct{ Module, Name string }

// An Export is one of a module's exports.
type Export struct {
	Name     string
	IsGlobal bool
}

// The ids of sections, and the kinds of imports and exports, in the binary format.
const (
	importSection = 2
	exportSection = 7

	function, table, memory, global, tag = 0, 1, 2, 3, 4
)

// ErrMalformed is the error for a file that is no WebAssembly module.
var ErrMalformed = errors.New("the file is no WebAssembly module")

// Read lists a module's imports and exports, in order.
func Read(module []byte) (imports []Import, exports []Export, err error) {
	sections, ok := bytes.CutPrefix(module, []byte("\x00asm\x01\x00\x00\x00"))
	file := reader{rest: sections, failed: !ok}
	for len(file.rest) > 0 && !file.failed {
		id := file.number()
		section := reader{rest: file.vector()}
		if id != importSection && id != exportSection {
			continue
		}
		for count := section.number(); count > 0 && !section.failed; count-- {
			if id == importSection {
				imports = append(imports, section.importEntry())
			} else {
				exports = append(exports, section.exportEntry())
			}
		}
		file.failed = file.failed || section.failed
	}
	if file.failed {
		return nil, nil, ErrMalformed
	}
	return imports, exports, nil
}

// A reader gives zero values once it has run out of bytes.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) number() uint64 {
	value, size := binary.Uvarint(r.rest)
	if size <= 0 {
		r.rest, r.failed = nil, true
		return 0
	}
	r.rest = r.rest[size:]
	return value
}

// vector reads a length and as many bytes.
func (r *reader) vector() []byte {
	length := r.number()
	if length > uint64(len(r.rest)) {
		r.rest, r.failed = nil, true
		return nil
	}
	taken := r.rest[:length]
	r.rest = r.rest[length:]
	return taken
}

func (r *reader) importEntry() Import {
	entry := Import{Module: string(r.vector()), Name: string(r.vector())}
	switch r.number() {
	case function:
		r.number()
	case table:
		r.skipType()
		r.skipLimits()
	case memory:
		r.skipLimits()
	case global:
		r.skipType()
		r.number()
	case tag:
		r.number()
		r.number()
	}
	return entry
}

func (r *reader) exportEntry() Export {
	entry := Export{Name: string(r.vector()), IsGlobal: r.number() == global}
	r.number()
	return entry
}

func (r *reader) skipType() {
	const nullableReference, reference = 0x63, 0x64 // a heap type follows these
	if kind := r.number(); kind == nullableReference || kind == reference {
		r.number()
	}
}

func (r *reader) skipLimits() {
	hasMaximum := r.number()&1 != 0
	r.number()
	if hasMaximum {
		r.number()
	}
}
