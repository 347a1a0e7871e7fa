package node

import (
	"os/exec"
	"runtime"
)

// sweepAfterParent has a shell remove a folder if this process ends before it calls cancel: a process that is killed
// cannot clean up, and its child is killed with it. Without a shell, the folder stays in that case.
func sweepAfterParent(folder string) (cancel func()) {
	if runtime.GOOS == "windows" {
		return func() {}
	}
	// The read returns when the system closes our end of the pipe. The traps outlast a signal to the whole group.
	shell := exec.Command("/bin/sh", "-c", `trap '' HUP INT QUIT TERM; read -r _; command -p rm -rf -- "$1"`, "esvue-sweep", folder)
	if _, err := shell.StdinPipe(); err != nil || shell.Start() != nil {
		return func() {}
	}
	return func() {
		_ = shell.Process.Kill()
		_ = shell.Wait()
	}
}
