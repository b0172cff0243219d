package roster

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/combat/outbox"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/verify/evidence"
	"github.com/hitclaim/hitclaim/verify/record"
)

// What this member logs about the others is also its evidence against them. It tells the room of each suspicion that it
// comes to, and raises a flag for its game once there are enough.

// Observe logs a record that may be evidence.
func (r *Roster) Observe(rec *record.Record) {
	r.Out.Log(rec)
	r.weigh(rec)
}

// Doubt holds something against a member. A flooder's doubts are not all logged, but all are weighed, so that a flood
// hides no other cheat.
func (r *Roster) Doubt(now clock.Micros, about claim.MemberID, d record.Doubt) {
	rec := record.Record{Type: record.TypeDoubt, At: now, Member: about, Doubt: d}
	if m := r.Member(about); m == nil || m.TakeTrickle(now) {
		r.Out.Log(&rec)
	}
	r.weigh(&rec)
}

func (r *Roster) weigh(rec *record.Record) {
	for _, s := range r.observer.Add(rec) {
		r.Broadcast(&wire.Message{Kind: wire.KindSuspicion, Suspicion: s}, outbox.Reliable)
		r.Hear(rec.At, r.Self, s)
	}
}

// Hear counts one member's suspicion of another.
func (r *Roster) Hear(now clock.Micros, by *Member, s claim.Suspicion) {
	suspect := r.Member(s.Member)
	if suspect == nil || suspect == by {
		return
	}
	s.By = by.ID
	if grounds := suspect.jury.Hear(s, r.Terms.Member(by.ID).Key, evidence.Decisive(r.Terms, &s)); grounds != nil {
		r.flag(now, suspect, grounds)
	}
}

// Mute notes that a member is flooding this one, until a time. The first time, it is flagged.
func (r *Roster) Mute(now, until clock.Micros, id claim.MemberID) {
	m := r.Member(id)
	if m == nil {
		return
	}
	if m.mutedUntil == -clock.Never {
		r.flag(now, m, []claim.Suspicion{{Member: id, Flag: claim.FlagFlood, By: r.Self.ID, Bad: 1, Of: 1}})
	}
	m.mutedUntil = until
}

func (r *Roster) flag(now clock.Micros, m *Member, grounds []claim.Suspicion) {
	r.Out.Log(&record.Record{Type: record.TypeFlag, At: now, Member: m.ID, Grounds: grounds})
	r.Out.Tell(&outbox.Event{Kind: outbox.Flag, Member: m.ID, Grounds: grounds})
}
