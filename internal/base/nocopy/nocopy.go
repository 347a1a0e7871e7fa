// Package nocopy converts between bytes and strings without a copy. A build pays more for touching new memory than for
// most of what it then does with a large text.
package nocopy

import "unsafe"

// String returns bytes as a string. Nobody may change them while that is in use.
func String(bytes []byte) string { return unsafe.String(unsafe.SliceData(bytes), len(bytes)) }

// Bytes returns the bytes of text, which may only be read.
func Bytes(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }
