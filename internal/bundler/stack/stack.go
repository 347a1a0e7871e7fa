// Package stack spares esbuild the cost of growing its goroutines' stacks.
package stack

// Grow enlarges the goroutine's stack, while that is still shallow, for code of that size. esbuild starts a goroutine for
// each file, and goes on to parse what OnLoad returns on it; doubling the stack several times from deep inside its parser
// took a tenth of a build. Thousands of those goroutines can wait at once, so only long code, which nests deeper, gets more.
func Grow(codeSize int) {
	if codeSize < 8<<10 {
		reserve(false)
	} else {
		reserveMore(false)
	}
}

// A room is below the size from which a variable goes to the heap.
type room [100 << 10]byte

// Only the size of these functions' frames matters, so the memory is never touched.
//
//go:noinline
func reserve(touch bool) {
	if touch {
		var a room
		use(&a)
	}
}

//go:noinline
func reserveMore(touch bool) {
	if touch {
		var a, b, c room
		use(&a, &b, &c)
	}
}

//go:noinline
func use(...*room) {}
