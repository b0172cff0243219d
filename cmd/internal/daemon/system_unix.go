//go:build unix

package daemon

import (
	"context"
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

const parentPoll = 100 * time.Millisecond

// firstParent is read as early as can be. A process whose parent ends is given another.
var firstParent = os.Getppid()

// awaitParent returns true when the parent process has ended, and false when ctx has.
func awaitParent(ctx context.Context) bool {
	for os.Getppid() == firstParent {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(parentPoll):
		}
	}
	return true
}

func lock(file *os.File) error {
	err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) {
		return errLocked
	}
	return err
}
