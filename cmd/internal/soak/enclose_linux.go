package soak

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hitclaim/hitclaim/cmd/internal/match"
)

// abortLimit is how long the inner process gets to tidy up, once nobody waits for its result.
const abortLimit = 5 * time.Second

// orders is what the inner process reads first. A further value stops play, and the end of its input aborts the soak.
// That end comes also when the outer process is killed, and unlike a death signal it leaves time to remove the files.
type orders struct {
	Config
	Scratch string
}

// report is what the inner process prints.
type report struct {
	Result *Result
	Error  string
}

// Check says what a soak needs that is not installed.
func Check() error {
	for _, need := range [][2]string{{"ip", "iproute2"}, {"nft", "nftables"}} {
		if tool(need[0]) == "" {
			return fmt.Errorf("a soak needs the program %s; install the package %s, as with apt install %[2]s",
				need[0], need[1])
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

func errNamespaces(err error) error {
	return fmt.Errorf("a soak needs user namespaces, and this system refuses them (%w); allow them with the sysctls "+
		"user.max_user_namespaces, kernel.unprivileged_userns_clone=1 or "+
		"kernel.apparmor_restrict_unprivileged_userns=0, give a container --privileged, "+
		"or use hitclaim match --route relay", err)
}

// Run plays a soak in fresh namespaces. Like a match, it has a result once play has begun, even beside an error.
func Run(ctx context.Context, config Config) (*Result, error) {
	scratch, err := os.MkdirTemp("", "hitclaim-soak-")
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary directory: %w", err)
	}
	defer func() { _ = os.RemoveAll(scratch) }() // in case the inner process could not

	var printed bytes.Buffer
	cmd := exec.CommandContext(ctx, config.Executable, InsideCommand)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), "TMPDIR="+scratch), &printed, config.Progress
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNET | unix.CLONE_NEWNS | unix.CLONE_NEWPID,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
		Setsid:      true, // Ctrl-C is for this process to pass on
	}
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, cmp.Or(context.Cause(ctx), errNamespaces(err))
	}
	done := make(chan struct{})
	defer close(done)
	go func() {
		// A process that cannot be told has ended, and Wait says how.
		_ = json.NewEncoder(input).Encode(orders{config, scratch})
		select {
		case <-config.Stop:
			_ = json.NewEncoder(input).Encode("stop")
		case <-done:
		}
	}()
	var r report
	if err := cmp.Or(cmd.Wait(), json.Unmarshal(printed.Bytes(), &r)); err != nil {
		return nil, cmp.Or(context.Cause(ctx), fmt.Errorf("the soak's inner process failed: %w", err))
	}
	if r.Error != "" {
		return r.Result, errors.New(r.Error)
	}
	return r.Result, nil
}

// Inside is the inner process of Run.
func Inside(ctx context.Context, input io.Reader, output, progress io.Writer) error {
	if os.Getpid() != 1 {
		return errors.New("only hitclaim soak can run this command")
	}
	var o orders
	decoder := json.NewDecoder(input)
	if err := decoder.Decode(&o); err != nil {
		return err
	}
	defer func() { _ = os.Remove(o.Scratch) }() // the match has emptied it

	// Whoever read the progress may go with the outer process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, abort := context.WithCancel(ctx)
	defer abort()
	stop := make(chan struct{})
	go func() {
		if decoder.Decode(new(string)) == nil {
			close(stop)
			_, _ = io.Copy(io.Discard, input)
		}
		abort()
		time.Sleep(abortLimit)
		os.Exit(1)
	}()
	o.Stop, o.Progress = stop, progress

	result, err := play(ctx, &o.Config)
	r := report{Result: result}
	if err != nil {
		r.Error = err.Error()
	}
	return json.NewEncoder(output).Encode(r)
}

func play(ctx context.Context, config *Config) (*Result, error) {
	// The processes look themselves up in /proc, by their IDs in this namespace.
	err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, "")
	if err == nil {
		err = unix.Mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, "")
	}
	if err != nil {
		return nil, errNamespaces(fmt.Errorf("mounting /proc: %w", err))
	}
	s := &stage{Config: config, faults: []Fault{}, failovers: []float64{}}
	config.Stage = s
	played, err := match.Run(ctx, config.Config)
	if played == nil {
		return nil, err
	}
	for _, p := range played.Players {
		if p.Left && err == nil { // or a room that fell apart would pass, with all its hits moot
			err = fmt.Errorf("%s was not in the room at the end", p.Name)
		}
	}
	if err != nil {
		err = fmt.Errorf("the soak with --seed %d broke a guarantee: %w", config.Seed, err)
		played.OK, played.Error = false, err.Error()
	}
	return &Result{
		Result: *played, NAT: config.NAT, Faults: s.faults, RelayFailoverMs: s.failovers,
		Resources: s.meter.report(played.Seconds),
	}, err
}
