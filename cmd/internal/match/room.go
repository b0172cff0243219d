package match

import (
	"context"
	"fmt"
	"time"

	"github.com/hitclaim/hitclaim/cmd/internal/child"
)

// rejoinLimit leaves time for a few tries, and for the room to give up on a silent host.
const rejoinLimit = time.Minute

// Room is a stage's hold on a match in play. It is safe for concurrent use.
type Room struct{ m *match }

// LogDir is where the members write their logs.
func (r *Room) LogDir() string { return r.m.logDir }

// Daemon returns a member's latest process.
func (r *Room) Daemon(member int) *child.Daemon { return r.m.players()[member].Daemon }

// Say shows news among the progress.
func (r *Room) Say(text string) { r.m.progress.note(text) }

// Set changes a rule, and reports whether there was a host to take the change.
func (r *Room) Set(ctx context.Context, setting string) bool { return r.m.set(ctx, setting) != nil }

// Pause suspends a member's daemon and its game, and returns the call that lets them go on.
func (r *Room) Pause(member int) func() {
	p := r.m.players()[member]
	g := p.game.Load()
	if g != nil {
		g.Pause()
	}
	p.Pause()
	return func() {
		p.Resume()
		if g != nil {
			g.Resume()
		}
	}
}

// Kill ends a member's daemon and its game at once, without failing the match.
func (r *Room) Kill(member int) {
	p := r.m.players()[member]
	p.mourned.Store(!p.Dead())
	p.endGame((*child.Game).Kill)
	p.Kill()
}

// Restart brings a killed member back with the same key, and has it join by the room's first invite. Then it
// starts the member's game again.
func (r *Room) Restart(whole context.Context, member int) error {
	ctx, cancel := context.WithTimeoutCause(whole, rejoinLimit, fmt.Errorf("nobody admitted it in %v", rejoinLimit))
	defer cancel()
	p, err := r.m.start(ctx, member)
	if err == nil {
		err = r.m.follow(whole, p)
	}
	if err == nil {
		_, err = r.m.join(ctx, p)
	}
	if err == nil && r.m.Exec != "" {
		if err = r.m.startGame(whole, p); err == nil {
			r.m.awaitGame(whole, p)
		}
	}
	if err != nil && p != nil {
		r.Kill(member) // or the end of the match would wait for it to settle
	}
	return err
}
