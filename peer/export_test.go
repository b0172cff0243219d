package peer

import (
	"github.com/hitclaim/hitclaim/peer/internal/combat"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

// Invent sends everyone a message that the Engine itself never would.
func (g *Game) Invent(m wire.Message) {
	g.driver.Enter()
	defer g.driver.Exit()
	for _, r := range g.engine.remotes {
		g.engine.send(r.id, &m, combat.Reliable)
	}
}

// State returns the state in force. What a test changes in a host's goes out with its next epoch.
func (g *Game) State() *wire.State { return g.engine.room.State() }
