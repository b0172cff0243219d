package peer

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer/internal/combat/outbox"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/peer/tamper"
)

func init() {
	tamper.Install = func(game any, h tamper.Hooks) {
		g := game.(*Game)
		g.driver.Enter()
		defer g.driver.Exit()
		g.engine.hooks = h
		if g.engine.combat != nil {
			g.engine.combat.Track.Own.Modified = h.Reckless
		}
	}
}

// filter sends a message as the filter leaves it.
func (e *Engine) filter(to claim.MemberID, m *wire.Message, how outbox.Delivery) {
	e.filtered, e.outgoing = *m, tamper.Outgoing{To: to, Break: m.Kind == wire.KindBreak}
	switch m, o := &e.filtered, &e.outgoing; m.Kind {
	case wire.KindPose, wire.KindBreak:
		o.Pose = &m.Pose
	case wire.KindShot:
		o.Shot = &m.Shot
	case wire.KindClaim:
		o.Claim = &m.Claim
	case wire.KindEntry:
		o.Entry = &m.Entry
	case wire.KindSuspicion:
		o.Suspicion = &m.Suspicion
	default:
		e.post(to, m, how)
		return
	}
	if e.hooks.Filter(&e.outgoing) {
		e.post(to, &e.filtered, how)
	}
	for _, o := range e.outgoing.Then {
		var added wire.Message
		switch {
		case o.Pose != nil:
			added = wire.Message{Kind: wire.KindBreak, Epoch: e.terms.Epoch, Pose: *o.Pose}
		case o.Shot != nil:
			added = wire.Message{Kind: wire.KindShot, Shot: *o.Shot}
		case o.Claim != nil:
			added = wire.Message{Kind: wire.KindClaim, Claim: *o.Claim}
		case o.Entry != nil:
			added = wire.Message{Kind: wire.KindEntry, Entry: *o.Entry}
		case o.Suspicion != nil:
			added = wire.Message{Kind: wire.KindSuspicion, Suspicion: *o.Suspicion}
		default:
			continue
		}
		e.filtered = added
		e.post(to, &e.filtered, outbox.Urgent)
	}
}
