//go:build unix

package sidecar

import "os/exec"

// atLowestPriority goes through nice because on Linux a priority set later would reach only one thread.
func atLowestPriority(program, argument string) *exec.Cmd {
	return exec.Command("nice", "-n", "19", program, argument)
}
