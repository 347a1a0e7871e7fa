package node

import (
	"os/exec"
	"syscall"
)

// dieWithParent ends even a child that is stuck in a loop, and so would never see its input close.
func dieWithParent(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
