package child

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// KeeperCommand is the hidden command that must call Keep, with its one argument, and exit with the status returned.
const KeeperCommand = "keep-game"

// gameGrace is how long a game that is asked to end may take, before it is killed.
const gameGrace = 3 * time.Second

// The orders that a keeper reads.
const (
	orderPause  = 'p'
	orderResume = 'r'
	orderStop   = 's'
)

// keeperReady is the line that a keeper prints once its command runs.
type keeperReady struct {
	PID int `json:"pid"` // of the shell
}

// Keep runs a command in the shell, with both its outputs on standard error, and returns its exit status. It kills all
// that the command started when the command ends, and when the orders end. They end also if the process that gives them
// is killed, which is why a game needs a keeper: unlike a daemon, it does not watch its parent.
func Keep(command string, orders io.Reader, ready io.Writer) (status int, err error) {
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	f, err := startFamily(command, os.Stderr)
	if err != nil {
		return 0, fmt.Errorf("cannot start the shell: %w", err)
	}
	defer f.kill()
	if err := json.NewEncoder(ready).Encode(keeperReady{PID: f.shell}); err != nil {
		return 0, err
	}
	abandoned := make(chan struct{})
	go func() {
		defer close(abandoned)
		obey(f, orders, stop)
	}()
	select {
	case status = <-f.ended:
	case <-abandoned:
	case <-stop:
		f.terminate(gameGrace)
	}
	return status, nil
}

// obey carries out orders until they end.
func obey(f *family, orders io.Reader, stop chan<- os.Signal) {
	order := make([]byte, 1)
	for {
		if _, err := io.ReadFull(orders, order); err != nil {
			return
		}
		switch order[0] {
		case orderPause:
			f.pause()
		case orderResume:
			f.resume()
		case orderStop:
			stop <- syscall.SIGTERM
		}
	}
}
