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
