//go:build unix

package child

import "syscall"

// ownGroup keeps Ctrl-C, which a terminal sends to a whole process group, from ending a child before it has settled.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// Pause suspends the process, if it still runs.
func (p *Process) Pause() { _ = p.Signal(syscall.SIGSTOP) }

// Resume undoes Pause.
func (p *Process) Resume() { _ = p.Signal(syscall.SIGCONT) }
