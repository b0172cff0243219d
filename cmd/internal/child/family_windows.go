package child

import (
	"cmp"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// family is a shell and all that it starts. They share a job with this process, and Windows kills them when this
// process ends. Windows has no signals, so the methods have nothing to do.
type family struct {
	shell int
	ended chan int // gets the shell's exit status
}

func startFamily(command string, output *os.File) (*family, error) {
	if err := enterJob(); err != nil {
		return nil, err
	}
	shell := cmp.Or(os.Getenv("ComSpec"), "cmd.exe")
	cmd := exec.Command(shell)
	cmd.Stdout = output
	cmd.Stderr = output
	// The shell does not undo the quoting that Go would give an argument.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: syscall.EscapeArg(shell) + ` /d /s /c "` + command + `"`}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	f := &family{shell: cmd.Process.Pid, ended: make(chan int, 1)}
	go func() {
		_ = cmd.Wait() // the status says how it went
		f.ended <- cmd.ProcessState.ExitCode()
	}()
	return f, nil
}

// enterJob puts this process, and so its descendants, in a job whose only handle stays open until this process ends.
func enterJob() error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	var pinned runtime.Pinner // the call takes the address as a number, so the limits must not move
	pinned.Pin(&limits)
	defer pinned.Unpin()
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return err
	}
	return windows.AssignProcessToJobObject(job, windows.CurrentProcess())
}

func (*family) pause() {}

func (*family) resume() {}

func (*family) terminate(time.Duration) {}

func (*family) kill() {}
