package sidecar

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

func atLowestPriority(program, argument string) *exec.Cmd {
	cmd := exec.Command(program, argument)
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.IDLE_PRIORITY_CLASS}
	return cmd
}
