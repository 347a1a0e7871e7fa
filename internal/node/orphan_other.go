//go:build !linux

package node

import "os/exec"

// dieWithParent has nothing to add here: the child exits when its input closes.
func dieWithParent(*exec.Cmd) {}
