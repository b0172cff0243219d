package child

import "syscall"

// ownGroup keeps Ctrl-C, which a console sends to all its processes, from ending a child before it has settled.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// Pause does nothing, since Windows has no signal for it.
func (*Process) Pause() {}

// Resume does nothing either.
func (*Process) Resume() {}
