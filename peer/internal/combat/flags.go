package combat

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/record"
)

// What this member logs about the others is also its evidence against them. It tells the room of each suspicion that it
// comes to, and raises a flag for its game once there are enough.

// observe logs a record that may be evidence.
func (c *Combat) observe(r record.Record) {
	c.env.Log(r)
	c.weigh(r)
}

func (c *Combat) weigh(r record.Record) {
	c.observed = r
	for _, s := range c.observer.Add(&c.observed) {
		c.broadcast(wire.Message{Kind: wire.KindSuspicion, Suspicion: s}, Reliable)
		c.hear(r.At, c.self, s)
	}
}

// doubt weighs every doubt, so that a flood hides no other cheat.
func (c *Combat) doubt(now clock.Micros, about claim.MemberID, d record.Doubt) {
	r := record.Record{Type: record.TypeDoubt, At: now, Member: about, Doubt: d}
	if m := c.member(about); m == nil || m.mayTrickle(now) {
		c.env.Log(r)
	}
	c.weigh(r)
}

func (c *Combat) hear(now clock.Micros, by *member, s claim.Suspicion) {
	m := c.member(s.Member)
	if s.By = by.id; m == nil || m == by {
		return
	}
	if grounds := m.jury.Hear(s, c.terms.Member(by.id).Key, by.id == c.terms.Referee()); grounds != nil {
		c.env.Log(record.Record{Type: record.TypeFlag, At: now, Member: m.id, Grounds: grounds})
		c.env.Flag(grounds)
	}
}

func (c *Combat) checkMovement(now clock.Micros, m *member, p *claim.Pose) {
	if t, found := m.Move(c.terms.Rules, p); found {
		c.doubtMovement(now, m, t)
	}
}

// doubtMovement logs at most one trespass in a stretch.
func (c *Combat) doubtMovement(now clock.Micros, m *member, t verify.Trespass) {
	if t.Stretch >= m.nextTrespass {
		m.nextTrespass = t.Stretch + 1
		c.doubt(now, m.id, record.Doubt{
			Flag: t.Flag, Key: t.Key, Measured: t.Measured, Limit: t.Limit, Stretch: t.Stretch,
		})
	}
}
