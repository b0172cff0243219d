package match

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/cmd/internal/child"
	"github.com/hitclaim/hitclaim/cmd/internal/summary"
)

const (
	// hellosMetric counts the connections that a daemon's API has accepted.
	hellosMetric = "hitclaim_api_hellos_total"
	// spawnLimit is how long play waits for games that have connected to give a pose. Some wait for damage to be on.
	spawnLimit = 10 * time.Second
	// causeLag is how far apart a cause and its effect may be noticed: a daemon's death and its game's exit, or a game's
	// leaving and its last words.
	causeLag = 200 * time.Millisecond
)

// game is the user's command in one seat, for the life of one daemon.
type game struct {
	*child.Game
	connected chan struct{} // closed once it has said hello to its daemon
	excused   atomic.Bool   // the match is ending it
}

// GameError is a failure of the user's game, and not of hitclaim.
type GameError struct{ error }

// firstFault keeps the first thing that any game did wrong. The games are one program, so the rest mostly repeat it.
type firstFault struct {
	once  sync.Once
	found chan struct{}
	err   error // set before found is closed
}

func (f *firstFault) report(err error) {
	f.once.Do(func() {
		f.err = GameError{err}
		close(f.found)
	})
}

func (f *firstFault) get() error {
	select {
	case <-f.found:
		return f.err
	default:
		return nil
	}
}

// startGames runs a game for each player, and waits until all are playing.
func (m *match) startGames(ctx context.Context) error {
	m.progress.phase(fmt.Sprintf("starting %d games", m.Peers))
	players := m.players()[:m.Peers]
	for _, p := range players {
		if err := m.startGame(ctx, p); err != nil {
			return err
		}
	}
	for _, p := range players {
		m.progress.update(fmt.Sprintf("waiting for the game of player %d to connect", p.seat+1))
		m.awaitGame(ctx, p)
	}
	for began := time.Now(); m.gameFault.get() == nil; time.Sleep(pollInterval) {
		room, err := players[0].Show(ctx, m.room)
		if err != nil {
			return err
		}
		absent := unspawned(players, room.Ledger)
		if absent == "" {
			break
		}
		if time.Since(began) > spawnLimit {
			m.progress.note("play begins although these have not spawned: " + absent)
			break
		}
		m.progress.update("waiting for the first pose of " + absent)
	}
	return m.gameFault.get()
}

// unspawned lists the names of the players that have had no life.
func unspawned(players []*player, ledger []claim.Score) string {
	var names []string
	for _, p := range players {
		if !slices.ContainsFunc(ledger, func(s claim.Score) bool { return s.Name == p.Name && s.Life > 0 }) {
			names = append(names, p.Name)
		}
	}
	return strings.Join(names, ", ")
}

// startGame runs the game of a player whose daemon is in the room.
func (m *match) startGame(ctx context.Context, p *player) error {
	before, err := p.Scrape(ctx)
	if err != nil {
		return fmt.Errorf("no metrics from %s: %w", p.Name, err)
	}
	started, err := child.StartGame(ctx, child.GameConfig{
		Executable: m.Executable, Command: m.Exec, Player: p.seat + 1, StateDir: m.stateDir(p.Name), Network: p.Network,
	})
	if err != nil {
		return err
	}
	g := &game{Game: started, connected: make(chan struct{})}
	p.game.Store(g)
	m.watchers.Go(func() { m.awaitHello(p, g, before[hellosMetric]) })
	m.watchers.Go(func() { m.watchGame(p, g) })
	return nil
}

// awaitGame waits until a player's game has connected, or until the match must end for some reason that is reported
// elsewhere.
func (m *match) awaitGame(ctx context.Context, p *player) {
	select {
	case <-p.game.Load().connected:
	case <-m.gameFault.found:
	case <-p.Exited():
	case <-ctx.Done():
	}
}

// awaitHello closes connected once the daemon has had more hellos than those of the match itself.
func (m *match) awaitHello(p *player, g *game, ours float64) {
	ctx, cancel := context.WithTimeout(context.Background(), m.ExecWait)
	defer cancel()
	for {
		if metrics, err := p.Scrape(ctx); err == nil && metrics[hellosMetric] > ours {
			close(g.connected)
			return
		}
		select {
		case <-time.After(pollInterval):
		case <-g.Exited():
			return
		case <-ctx.Done():
			m.blame(g, fmt.Sprintf("did not connect to its daemon within %v. It must say hello to the daemon whose "+
				"daemon.json is in $HITCLAIM_STATE_DIR; if it is only slow to start, raise --exec-wait", m.ExecWait))
			return
		}
	}
}

// watchGame reports a game that ends or takes its daemon out of the match. Once play is over it may do either, if it
// does not fail.
func (m *match) watchGame(p *player, g *game) {
	select {
	case deed := <-p.strayed:
		if !m.closing.Load() {
			m.blame(g, deed)
		}
	case <-g.Exited():
	}
	clean := g.Succeeded()
	if g.excused.Load() || (clean && m.closing.Load()) {
		return
	}
	select {
	case <-p.Exited():
		if !g.excused.Load() {
			return // the daemon's death is the cause, and is reported
		}
	case <-time.After(causeLag):
	}
	death := g.Death()
	if clean {
		death = fmt.Errorf("%w\nThe command must stay in the foreground until the match ends it", death)
	}
	m.gameFault.report(death)
}

// blame ends a game and the match, unless the match is ending that game already.
func (m *match) blame(g *game, deed string) {
	if !g.excused.Swap(true) {
		time.Sleep(causeLag)
		m.gameFault.report(g.Blame(deed))
	}
}

// endGame ends the player's game, if it has one, by Stop or Kill.
func (p *player) endGame(end func(*child.Game)) {
	if g := p.game.Load(); g != nil {
		g.excused.Store(true)
		end(g.Game)
	}
}

// warnIfIdle keeps games that fought no fight from passing for games whose every hit landed.
func warnIfIdle(s *summary.Summary) {
	switch {
	case s.Shots == 0:
		s.Warnings = append(s.Warnings, "no game fired a shot, so no hit was tested; the games must play by themselves")
	case s.SeenHits == 0 && s.UnseenHits == 0:
		s.Warnings = append(s.Warnings, "no shot hit anything, so no hit was tested")
	}
}
