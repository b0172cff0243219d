//go:build unix

package child

import "syscall"

// ownGroup keeps Ctrl-C, which a terminal sends to a whole process group, from ending a child before it has settled.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
