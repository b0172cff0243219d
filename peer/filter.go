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
			g.engine.installHooks()
		}
	}
	tamper.Accuse = func(game any, accused claim.MemberID) {
		g := game.(*Game)
		g.driver.Enter()
		defer g.driver.Exit()
		if g.engine.combat != nil {
			g.engine.room.Accuse(accused)
		}
	}
	tamper.Reincarnate = func(game any) {
		g := game.(*Game)
		now := g.driver.Enter()
		defer g.driver.Exit()
		if g.engine.combat != nil {
			g.engine.combat.Track.StartRound(now)
			g.engine.dispatch()
		}
	}
}

func (e *Engine) installHooks() {
	e.combat.Track.Modified = e.hooks.Reckless
	e.combat.Track.Undead = e.hooks.Undead
	e.combat.Docket.Lie = e.hooks.Verdict
}

// filter sends a message as the filter leaves it.
func (e *Engine) filter(to claim.MemberID, m *wire.Message, how outbox.Delivery) {
	e.filtered, e.outgoing = *m, tamper.Outgoing{To: to, Body: m.Body, Break: m.Kind == wire.KindBreak}
	switch m, o := &e.filtered, &e.outgoing; m.Kind {
	case wire.KindBeat:
		e.filterBeat(to, m)
		return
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
		if m.Kind != wire.KindDisown || !e.hooks.Mute {
			e.post(to, m, how)
		}
		return
	}
	if e.hooks.Filter(&e.outgoing) {
		e.post(to, &e.filtered, how)
	}
	e.postAdded(to, e.outgoing.Then)
}

// filterBeat shows the filter each pose of a beat. Once it has changed or dropped one, the receiver's poses are no longer those
// that this member has, so none is used as a base again.
func (e *Engine) filterBeat(to claim.MemberID, m *wire.Message) {
	var (
		in            wire.BeatReader
		out           wire.BeatWriter
		then          []tamper.Outgoing
		given, passed int
	)
	r := e.remote(to)
	out.Begin(e.rewritten, in.Begin(m.Data))
	for l, more := in.Next(); more; l, more = in.Next() {
		if !l.Posed {
			out.List(l.Body, nil, nil, 0)
			continue
		}
		var honest claim.Pose
		in.Pose(l, e.combat.Track.BodyOf(e.combat.Roster.Self, l.Body).Base(l), &honest)
		e.filtered.Pose = honest
		e.outgoing = tamper.Outgoing{To: to, Body: l.Body, Pose: &e.filtered.Pose}
		given++
		kept := e.hooks.Filter(&e.outgoing)
		if kept {
			passed++
		}
		if (!kept || !out.List(l.Body, &e.filtered.Pose, nil, 0)) && l.Body != 0 {
			out.List(l.Body, nil, nil, 0)
		}
		r.tampered = r.tampered || !kept || e.filtered.Pose != honest
		then = append(then, e.outgoing.Then...)
	}
	complete, _ := in.End() // this member has just written it
	e.rewritten = out.End(complete)
	if r.tampered {
		m.Data = e.rewritten
	}
	if given == 0 || passed > 0 {
		e.post(to, m, outbox.Tick)
	}
	e.postAdded(to, then)
}

func (e *Engine) postAdded(to claim.MemberID, added []tamper.Outgoing) {
	for _, o := range added {
		m := wire.Message{Body: o.Body}
		switch {
		case o.Pose != nil:
			m.Kind, m.Pose = wire.KindBreak, *o.Pose
			m.Epoch, m.Grain = e.terms.Epoch, wire.GrainOf(e.terms.Rules)
		case o.Shot != nil:
			m.Kind, m.Shot = wire.KindShot, *o.Shot
		case o.Claim != nil:
			m.Kind, m.Claim = wire.KindClaim, *o.Claim
		case o.Entry != nil:
			m.Kind, m.Entry = wire.KindEntry, *o.Entry
		case o.Suspicion != nil:
			m.Kind, m.Suspicion = wire.KindSuspicion, *o.Suspicion
		default:
			continue
		}
		e.filtered = m
		e.post(to, &e.filtered, outbox.Urgent)
	}
}
