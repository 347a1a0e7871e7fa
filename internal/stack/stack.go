// Package stack spares esbuild the cost of growing its goroutines' stacks.
package stack

// Grow enlarges the goroutine's stack while that is still shallow. esbuild starts a goroutine for each file, and goes on
// to parse what OnLoad returns on it; doubling the stack several times from deep inside its parser took a tenth of a build.
func Grow() { reserve(false) }

// Only the size of this function's frame matters, so the memory is never touched.
//
//go:noinline
func reserve(touch bool) byte {
	if touch {
		var frame [100 << 10]byte
		return last(frame[:])
	}
	return 0
}

//go:noinline
func last(bytes []byte) byte { return bytes[len(bytes)-1] }
