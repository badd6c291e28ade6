package nodes

import "syscall"

// dieWithParent has the kernel kill a child when this program ends, even by a panic or SIGKILL.
func dieWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
