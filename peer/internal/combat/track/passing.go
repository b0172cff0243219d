package track

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer/internal/combat/outbox"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/record"
)

// When a member goes, its added bodies pass to the host: to live on if the member was the host before, and otherwise only so
// that their books have a keeper. Pass changes the owner. Once the books have been cut, Restart puts the body on the new
// owner's clock.

// unheardOf is more than an owner can have numbered of a body's poses, shots or claims without the host's hearing.
const unheardOf = 1 << 13

// Listing returns every added body, as a host would pass it on.
func (t *Track) Listing() (all []wire.Passed) {
	for _, b := range t.Bodies {
		if !b.Added() {
			continue
		}
		last := max(b.Resume, b.NewestShot(), b.LastClaim())
		if newest := b.History.Newest(); newest != nil {
			last = max(last, newest.Number)
		}
		all = append(all, wire.Passed{Added: b.Listed(), Resume: last + unheardOf})
	}
	return all
}

// Pass makes a body the host's. It returns the body if that is new to this member.
func (t *Track) Pass(now clock.Micros, p *wire.Passed) (fresh *Body) {
	host, b := t.room.Member(t.room.Terms.Host().ID), t.Body(p.ID)
	if b == nil {
		b = t.enter(now, host, p.Added)
		fresh = b
	}
	if p.Gone != "" {
		t.Remove(now, b, p.Gone)
	} else if b.Gone != "" { // the host never heard of its removal
		t.room.Out.Tell(&outbox.Event{Kind: outbox.BodyAdded, Body: b.Identity()})
	}
	b.Owner = host
	b.Gone, b.GoneAt = p.Gone, now
	t.room.Observe(&record.Record{Type: record.TypeBody, At: now, Body: b.Identity(), Member: p.Owner})
	if p.Gone == "" {
		t.room.Out.Tell(&outbox.Event{Kind: outbox.BodyPassed, Member: p.Owner, Body: b.Identity()})
	}
	return fresh
}

// Restart forgets all that went by the last owner's clock. If this member is the new owner, the body stands where it last
// was until its game poses it. life and alive are from its book.
func (t *Track) Restart(now clock.Micros, b *Body, resume uint64, life uint32, alive bool) {
	last := b.LastBreak
	if newest := b.History.Newest(); newest != nil {
		last = *newest
	}
	*b = Body{
		ID: b.ID, Owner: b.Owner, Shooter: verify.Shooter{Kind: b.Kind, Team: b.Team},
		Gone: b.Gone, GoneAt: b.GoneAt, Resume: resume, ListedFrom: t.room.Terms.Epoch.Number,
		drawnAt: -clock.Never,
	}
	if !t.Owns(b) || b.Gone != "" {
		return
	}
	o := t.own(b)
	o.Shots, o.Claims = resume, resume
	o.Latest.Life = max(life, last.Life)
	if last.Number == 0 { // it never had a pose here
		return
	}
	last.Alive = last.Alive && (alive || life < last.Life)
	last.Life = o.Latest.Life
	last.Time = now
	last.Velocity = geom.Vec{}
	o.announceBreak(now, last)
	o.killed = !last.Alive
}

// Stale reports whether a claim cites a pose of the body's last owner.
func (b *Body) Stale(c *claim.Claim) bool { return c.To != 0 && c.To < b.Resume }
