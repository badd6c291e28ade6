//go:build !linux

package nodes

import "syscall"

// dieWithParent can ask nothing of this system. Children end by Close, or by the terminal's Ctrl+C.
func dieWithParent() *syscall.SysProcAttr { return nil }
