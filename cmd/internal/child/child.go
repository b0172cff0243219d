// Package child runs daemons as child processes, cut off from the user's key, settings and terminal.
package child

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/hitclaim/hitclaim/cmd/internal/client"
)

// stopLimit is how long a daemon gets to leave its room and exit, before it is killed.
const stopLimit = 10 * time.Second

// Config describes a daemon.
type Config struct {
	Executable string // the hitclaim binary
	Name       string
	StateDir   string // its own, which gets a new key
	LogDir     string
	Flags      []string // more flags for the daemon command
}

// Daemon is a running child, and a connection to its local API.
type Daemon struct {
	*client.Client
	Name string
	PID  int

	process *os.Process
	stderr  tail
	exited  chan struct{}
	status  error // set before exited is closed
}

// Start returns once the daemon serves. If it fails, no process is left. The daemon exits when this process does,
// however that ends.
func Start(ctx context.Context, config Config) (*Daemon, error) {
	d := &Daemon{Name: config.Name, exited: make(chan struct{})}
	cmd := exec.Command(config.Executable, slices.Concat([]string{
		"daemon", "--api", "127.0.0.1:0", "--exit-with-parent",
		"--name", config.Name, "--state-dir", config.StateDir, "--log-dir", config.LogDir,
	}, config.Flags)...)
	cmd.Env, cmd.Stderr, cmd.SysProcAttr = environment(os.Environ()), &d.stderr, ownGroup()
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", d.Name, err)
	}
	d.process, d.PID = cmd.Process, cmd.Process.Pid

	readyLine := make(chan []byte, 1)
	go func() {
		defer close(d.exited)
		if line, err := bufio.NewReader(stdout).ReadBytes('\n'); err == nil {
			readyLine <- line
		}
		_, _ = io.Copy(io.Discard, stdout) // Wait must follow the last read
		d.status = cmd.Wait()
	}()
	if err := d.connect(ctx, readyLine); err != nil {
		d.Kill()
		return nil, err
	}
	return d, nil
}

func (d *Daemon) connect(ctx context.Context, readyLine <-chan []byte) (err error) {
	var ready client.Ready
	select {
	case line := <-readyLine:
		if err = json.Unmarshal(line, &ready); err == nil {
			d.Client, err = client.Dial(ctx, ready)
		}
	case <-d.exited:
		return d.Death()
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	if err != nil {
		return fmt.Errorf("%s did not become ready: %w", d.Name, err)
	}
	return nil
}

// environment leaves out the variables that would configure the daemon. Windows ignores their case.
func environment(inherited []string) []string {
	return slices.DeleteFunc(inherited, func(v string) bool {
		return strings.HasPrefix(strings.ToUpper(v), "HITCLAIM_")
	})
}

// Exited is closed once the process has ended.
func (d *Daemon) Exited() <-chan struct{} { return d.exited }

// Death waits for the process to end, and says how it did, with its last words.
func (d *Daemon) Death() error {
	<-d.exited
	how := "exit status 0"
	if d.status != nil {
		how = d.status.Error()
	}
	if words := d.stderr.String(); words != "" {
		return fmt.Errorf("%s (pid %d) ended with %s, after writing:\n%s", d.Name, d.PID, how, words)
	}
	return fmt.Errorf("%s (pid %d) ended with %s", d.Name, d.PID, how)
}

// Stop has the daemon leave its room, which finishes its log, and exit. It is killed if it dawdles or the context ends.
// The error is that of a daemon that did not exit in good order.
func (d *Daemon) Stop(ctx context.Context) error {
	defer d.Kill()
	ctx, cancel := context.WithTimeout(ctx, stopLimit)
	defer cancel()
	left := d.Leave(ctx, "") // it may be in no room
	if d.process.Signal(syscall.SIGTERM) != nil && left == nil {
		return nil // Windows has no such signal, and nothing is left to lose
	}
	select {
	case <-ctx.Done():
		return fmt.Errorf("%s (pid %d) did not exit, and was killed", d.Name, d.PID)
	case <-d.exited:
	}
	if d.status != nil {
		return d.Death()
	}
	return nil
}

// Kill ends the process at once, if it still runs, and waits for that.
func (d *Daemon) Kill() {
	_ = d.process.Kill() // it fails if the process has ended
	<-d.exited
	if d.Client != nil {
		d.Close()
	}
}
