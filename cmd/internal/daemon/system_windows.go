package daemon

import (
	"cmp"
	"context"
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

const parentPollMillis = 100

// awaitParent returns true when process pid, or for 0 the parent, has ended, and false when ctx has. A process here
// keeps its parent's ID for ever, so it waits on a handle.
func awaitParent(ctx context.Context, pid int) bool {
	parent, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(cmp.Or(pid, os.Getppid())))
	if err != nil {
		return !errors.Is(err, windows.ERROR_ACCESS_DENIED)
	}
	defer func() { _ = windows.CloseHandle(parent) }()
	for ctx.Err() == nil {
		if event, _ := windows.WaitForSingleObject(parent, parentPollMillis); event != uint32(windows.WAIT_TIMEOUT) {
			return true
		}
	}
	return false
}

func lock(file *os.File) error {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	err := windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, new(windows.Overlapped))
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return errLocked
	}
	return err
}
