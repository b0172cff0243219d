// Package docket takes in shots and claims, rules on each claim, and follows it until its keeper has answered.
//
// Every member rules on every claim, its own included. The ruling of the target's keeper is the verdict, and goes in the
// ledger. The others are witnesses: they hold the verdict against their own ruling, ask after one that does not come, and
// have theirs ready in case the book passes to them. A claim goes through these states:
//
//	waiting → judged → answered or disputed
//	             ↓        ↑
//	           asked → unanswered
//
// A cut that voids its verdict takes it back to judged. rule.go takes a claim as far as judged, verdict.go to answered,
// dispute.go to disputed, and ask.go to asked and unanswered. handover.go is for a change of keeper, and for a body that goes.
package docket

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer/internal/combat/ledger"
	"github.com/hitclaim/hitclaim/peer/internal/combat/roster"
	"github.com/hitclaim/hitclaim/peer/internal/combat/track"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/verify"
)

// Docket is the claims that this member has in hand.
type Docket struct {
	// Lie is set if the member is a cheat that falsifies the verdicts on its own bodies; see tamper.Hooks.
	Lie func(*claim.Verdict) bool

	room   *roster.Roster
	track  *track.Track
	ledger *ledger.Ledger
	codec  *wire.Codec

	verifier verify.Verifier
	waiting  []waiting
	files    []*file // in the order of the track's bodies
	byID     map[claim.BodyID]*file
	carriers []verify.Carrier // reused space
	blockers []verify.Blocker // the same
}

// file is what the docket has on one body.
type file struct {
	body   *track.Body
	book   *ledger.Book
	claims []judgedClaim // against it, oldest first
	gap    gap
	blocking

	// Of the claims that it makes.
	firstClaim uint64 // the number of the first that reached this member
	premature  []premature
}

// New returns a docket with a file on this member's body.
func New(room *roster.Roster, t *track.Track, l *ledger.Ledger, codec *wire.Codec) *Docket {
	d := &Docket{room: room, track: t, ledger: l, codec: codec, byID: map[claim.BodyID]*file{}}
	d.Add(l.Own())
	return d
}

// Add opens a file on the body of a new book.
func (d *Docket) Add(b *ledger.Book) {
	f := &file{body: b.Body, book: b}
	d.files = append(d.files, f)
	d.byID[b.Body.ID] = f
}

// file returns the file on a body, or nil.
func (d *Docket) file(id claim.BodyID) *file { return d.byID[id] }
