package child

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
)

// GameConfig describes a user's game.
type GameConfig struct {
	Executable string // the hitclaim binary
	Command    string // for the shell
	Player     int    // counted from 1
	StateDir   string // of the player's daemon
	Network    Network
}

// Game is a user's command and every process that the command starts. It runs under a keeper: see Keep.
type Game struct {
	keeper *Process
	orders io.WriteCloser
}

// StartGame runs a game in this process's directory and environment. If it fails, no process is left.
func StartGame(ctx context.Context, config GameConfig) (*Game, error) {
	stateDir, err := filepath.Abs(config.StateDir) // the game may change its directory
	if err != nil {
		return nil, err
	}
	player := strconv.Itoa(config.Player)
	cmd := exec.Command(config.Executable, KeeperCommand, "--", config.Command)
	cmd.Env = append(os.Environ(), "HITCLAIM_STATE_DIR="+stateDir, "HITCLAIM_PLAYER="+player)
	orders, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	keeper, ready, err := launch[keeperReady](ctx, "the game of player "+player, config.Network, cmd)
	if err != nil {
		return nil, err
	}
	keeper.PID = ready.PID
	return &Game{keeper: keeper, orders: orders}, nil
}

// Exited is closed once the command has ended, and with it all that it started.
func (g *Game) Exited() <-chan struct{} { return g.keeper.Exited() }

// Succeeded waits for the command to end, and reports whether its exit status was 0.
func (g *Game) Succeeded() bool {
	<-g.Exited()
	return g.keeper.status == nil
}

// Death waits for the command to end, and says how it did, with the end of its output.
func (g *Game) Death() error { return g.keeper.Death() }

// Blame stops the game, and returns an error that says what it did, with the end of its output.
func (g *Game) Blame(deed string) error {
	g.Stop()
	if words := g.keeper.stderr.String(); words != "" {
		return fmt.Errorf("%s %s. It wrote:\n%s", g.keeper.Name, deed, words)
	}
	return fmt.Errorf("%s %s. It wrote nothing", g.keeper.Name, deed)
}

// Pause suspends every process of the game, except on Windows.
func (g *Game) Pause() { g.order(orderPause) }

// Resume undoes Pause.
func (g *Game) Resume() { g.order(orderResume) }

// Stop asks the game to end, kills it if it dawdles, and waits for that.
func (g *Game) Stop() {
	g.order(orderStop)
	<-g.Exited()
}

// Kill ends the game at once, if it still runs, and waits for that.
func (g *Game) Kill() {
	_ = g.orders.Close() // it fails if the keeper has ended
	<-g.Exited()
}

func (g *Game) order(order byte) {
	_, _ = g.orders.Write([]byte{order}) // it fails if the keeper has ended
}
