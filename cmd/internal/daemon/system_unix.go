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

// awaitParent returns true when process pid, or for 0 the parent, has ended, and false when ctx has.
func awaitParent(ctx context.Context, pid int) bool {
	alive := func() bool { return os.Getppid() == firstParent } // unlike a signal, not fooled by a zombie
	if pid != 0 && pid != firstParent {
		alive = func() bool { return !errors.Is(unix.Kill(pid, 0), unix.ESRCH) }
	}
	for alive() {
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
