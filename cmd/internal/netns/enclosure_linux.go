package netns

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// CheckTools names a program that a Namespace needs and that is not installed.
func CheckTools() error {
	for _, need := range [][2]string{{"ip", "iproute2"}, {"nft", "nftables"}} {
		if tool(need[0]) == "" {
			return fmt.Errorf("the program %s; install the package %s, as with apt install %[2]s", need[0], need[1])
		}
	}
	return nil
}

// tool finds a program, also where only root's path would.
func tool(name string) string {
	for _, dir := range []string{"", "/usr/sbin", "/sbin"} {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return path
		}
	}
	return ""
}

// Enclosure starts a process as root and process 1 of new namespaces, with no network. All that it starts ends with it.
// The process must call MountProc before it makes a Namespace.
func Enclosure() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNET | unix.CLONE_NEWNS | unix.CLONE_NEWPID,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
		Setsid:      true, // Ctrl-C is for the parent to pass on
	}
}

// MountProc lets the processes of an Enclosure look themselves up in /proc, by the IDs that they have there.
func MountProc() error {
	err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, "")
	if err == nil {
		err = unix.Mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, "")
	}
	if err != nil {
		return fmt.Errorf("mounting /proc: %w", err)
	}
	return nil
}
