package peer

import (
	"reflect"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/combat/outbox"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/peer/tamper"
)

// Invent sends a message that the Engine itself never would, to everyone but those spared.
func (g *Game) Invent(m wire.Message, spared ...claim.MemberID) {
	g.driver.Enter()
	defer g.driver.Exit()
	for _, r := range g.engine.remotes {
		if !slices.Contains(spared, r.id) {
			g.engine.send(r.id, &m, outbox.Reliable)
		}
	}
}

// StopStamps keeps the member from ever telling which epoch it has.
func (g *Game) StopStamps() {
	for _, r := range g.engine.remotes {
		r.stampAt = clock.Never
	}
}

// State returns the state in force. What a test changes in a host's goes out with its next epoch.
func (g *Game) State() *wire.State { return g.engine.room.State() }

// Tell sends a message outside any link.
func (g *Game) Tell(to claim.Key, m wire.Message) {
	g.driver.Enter()
	defer g.driver.Exit()
	roomEnv{g.engine}.Tell(to, &m)
}

// Accuse accuses another member, with no evidence.
func (g *Game) Accuse(id claim.MemberID) { tamper.Accuse(g, id) }

// Reincarnate ends the member's life with no death, so that its next pose begins another.
func (g *Game) Reincarnate() { tamper.Reincarnate(g) }

// ForgetAccusations makes a member act as if it had heard none so far.
func (g *Game) ForgetAccusations() {
	charges := reflect.ValueOf(g.engine.room).Elem().FieldByName("charges")
	reflect.NewAt(charges.Type(), charges.Addr().UnsafePointer()).Elem().SetZero()
}

// Move gives the member other addresses, as a driver would.
func (g *Game) Move(addrs ...string) error {
	return g.inRoom(func(e *Engine, _ clock.Micros) error {
		e.SetAddrs(addrs)
		return nil
	})
}
