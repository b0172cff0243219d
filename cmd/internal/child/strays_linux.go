package child

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"
)

// adoptOrphans keeps a descendant whose parent has ended among this process's descendants.
func adoptOrphans() {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) // without it, such a process is found only by its group
}

// strays returns this process's descendants that are outside a process group, as those of timeout and setsid are.
func strays(group int) (found []int) {
	children := map[int][]int{}
	groups := map[int]int{}
	paths, _ := filepath.Glob("/proc/[0-9]*") // the pattern is valid
	for _, path := range paths {
		var (
			state          string
			parent, within int
		)
		pid, _ := strconv.Atoi(filepath.Base(path))
		stat, _ := os.ReadFile(path + "/stat") // empty if the process has just ended
		afterName := stat[bytes.LastIndexByte(stat, ')')+1:]
		if _, err := fmt.Sscan(string(afterName), &state, &parent, &within); err == nil {
			children[parent] = append(children[parent], pid)
			groups[pid] = within
		}
	}
	for queue := children[os.Getpid()]; len(queue) > 0; queue = queue[1:] {
		pid := queue[0]
		queue = append(queue, children[pid]...)
		if groups[pid] != group {
			found = append(found, pid)
		}
	}
	return found
}
