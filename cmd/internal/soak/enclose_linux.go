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
	"syscall"
	"time"

	"github.com/hitclaim/hitclaim/cmd/internal/match"
	"github.com/hitclaim/hitclaim/cmd/internal/netns"
)

// abortLimit is how long the inner process gets to tidy up, once nobody waits for its result.
const abortLimit = 5 * time.Second

// orders is what the inner process reads first. A further value stops play, and the end of its input aborts the soak.
// That end comes also when the outer process is killed, and unlike a death signal it leaves time to remove the files.
type orders struct{ Config }

// report is what the inner process prints.
type report struct {
	Result *Result
	Error  string
}

// Check says what a soak needs that is not installed.
func Check() error {
	if err := netns.CheckTools(); err != nil {
		return fmt.Errorf("a soak needs %w", err)
	}
	return nil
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
	config.TempDir = scratch

	var printed bytes.Buffer
	cmd := exec.CommandContext(ctx, config.Executable, InsideCommand)
	cmd.Stdout = &printed
	cmd.Stderr = config.Progress
	cmd.SysProcAttr = netns.Enclosure()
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
		_ = json.NewEncoder(input).Encode(orders{config})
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
	defer func() { _ = os.Remove(o.TempDir) }() // the match has emptied it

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
	if err := netns.MountProc(); err != nil {
		return nil, errNamespaces(err)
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
		outcome := "broke a guarantee"
		if errors.As(err, new(match.GameError)) {
			outcome = "was ended by its game"
		}
		err = fmt.Errorf("the soak with --seed %d %s: %w", config.Seed, outcome, err)
		played.OK, played.Error = false, err.Error()
	}
	return &Result{
		Result: *played, NAT: config.NAT, Faults: s.faults, RelayFailoverMs: s.failovers,
		Resources: s.meter.report(played.Seconds),
	}, err
}
