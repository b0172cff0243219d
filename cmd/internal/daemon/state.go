package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/hitclaim/hitclaim/cmd/internal/client"
)

// What a state directory holds.
const (
	keyFile   = "key.pem"
	readyFile = "daemon.json"
	lockFile  = "daemon.lock"
	logDir    = "logs"
)

// dialTimeout bounds the hello, in case a stale file names a port that something else now has.
const dialTimeout = 10 * time.Second

var errLocked = errors.New("locked")

// state is a directory that this process has to itself. The system drops the lock however the process ends.
type state struct {
	dir  string
	lock *os.File
}

func stateDir(given string) (string, error) {
	if given != "" {
		return given, nil
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("%w; give --state-dir", err)
	}
	return filepath.Join(dir, "hitclaim"), nil
}

func openState(given string) (*state, error) {
	dir, err := stateDir(given)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the state directory: %w", err)
	}
	file, err := os.OpenFile(filepath.Join(dir, lockFile), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot use the state directory: %w", err)
	}
	if err := lock(file); err != nil {
		_ = file.Close() // nothing was written
		if errors.Is(err, errLocked) {
			return nil, fmt.Errorf("another daemon is using %q; stop it, or give this one its own --state-dir", dir)
		}
		return nil, fmt.Errorf("cannot lock %q: %w", dir, err)
	}
	return &state{dir, file}, nil
}

// publish renames a finished file into place, so that nobody reads half of it and an old file's mode is not kept.
func (s *state) publish(ready client.Ready) error {
	file, err := os.CreateTemp(s.dir, ".daemon-*") // mode 0600
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	if err := errors.Join(json.NewEncoder(file).Encode(ready), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), filepath.Join(s.dir, readyFile))
}

func (s *state) close() {
	_ = os.Remove(filepath.Join(s.dir, readyFile)) // a stale one does no harm
	_ = s.lock.Close()
}

// Dial connects to the daemon that is using a state directory, or the default one if given is empty.
func Dial(ctx context.Context, given string) (*client.Client, error) {
	dir, err := stateDir(given)
	if err != nil {
		return nil, err
	}
	const advice = "start one with hitclaim daemon, or name its directory with --state-dir"
	data, err := os.ReadFile(filepath.Join(dir, readyFile))
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("no daemon is running in %q; %s", dir, advice)
	}
	var ready client.Ready
	if err == nil {
		err = json.Unmarshal(data, &ready)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s in %q: %w", readyFile, dir, err)
	}
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	c, err := client.Dial(ctx, ready)
	if err != nil {
		return nil, fmt.Errorf("no daemon is running in %q: process %d does not answer (%w); %s",
			dir, ready.PID, err, advice)
	}
	return c, nil
}
