//go:build unix

package child

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"
)

const (
	familyPoll = 10 * time.Millisecond
	// killLimit gives up on a process that cannot be killed, such as one of another user.
	killLimit = 2 * time.Second
	// signalled is what a shell adds to the number of a signal, to make an exit status of it.
	signalled = 128
)

// family is a shell and all that it starts. A process can have only one, since it reaps every child.
type family struct {
	shell int
	ended chan int // gets the shell's exit status
}

func startFamily(command string, output *os.File) (*family, error) {
	adoptOrphans()
	cmd := exec.Command("/bin/sh", "-c", command)
	cmd.Stdout = output
	cmd.Stderr = output
	cmd.SysProcAttr = ownGroup()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	f := &family{shell: cmd.Process.Pid, ended: make(chan int, 1)}
	go f.reap(output)
	return f, nil
}

// reap collects children, adopted ones too, until none is left.
func (f *family) reap(output *os.File) {
	for {
		var status syscall.WaitStatus
		switch pid, err := syscall.Wait4(-1, &status, 0, nil); {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return
		case pid != f.shell:
		case !status.Signaled():
			f.ended <- status.ExitStatus()
		default:
			if signal := status.Signal(); signal != syscall.SIGTERM && signal != syscall.SIGKILL {
				_, _ = fmt.Fprintln(output, signal) // as a shell that had outlived the game would
			}
			f.ended <- signalled + int(status.Signal())
		}
	}
}

func (f *family) pause() { f.signal(syscall.SIGSTOP) }

func (f *family) resume() { f.signal(syscall.SIGCONT) }

// terminate asks every process to end, and waits at most so long for that.
func (f *family) terminate(grace time.Duration) {
	f.signal(syscall.SIGTERM)
	f.repeat(syscall.SIGCONT, grace)
}

func (f *family) kill() { f.repeat(syscall.SIGKILL, killLimit) }

// repeat sends a signal until no process is left, or the time is up.
func (f *family) repeat(signal syscall.Signal, limit time.Duration) {
	for began := time.Now(); f.signal(signal) && time.Since(began) < limit; {
		time.Sleep(familyPoll)
	}
}

// signal reports whether any process got the signal.
func (f *family) signal(signal syscall.Signal) (sent bool) {
	sent = syscall.Kill(-f.shell, signal) == nil
	for _, pid := range strays(f.shell) {
		if syscall.Kill(pid, signal) == nil {
			sent = true
		}
	}
	return sent
}
