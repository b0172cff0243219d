// Package combat is one member's part in the fighting: its own body and weapons, its account of everyone else's, and
// its share of the ledger.
//
// To follow one shot, read fire.go (the shooter judges and claims), inbox.go (a receiver takes it in), verdict.go (it
// is verified) and entries.go (the ledger). mode.go is the table of modes, and lasting.go plays swings and
// projectiles on from frame to frame. judging.go is for modes without claims, authority.go for who keeps which book, and
// witness.go and flags.go for what members hold against each other.
package combat

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/internal/ledger"
	"github.com/hitclaim/hitclaim/peer/internal/meter"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/evidence"
	"github.com/hitclaim/hitclaim/verify/record"
)

// Delivery is how a message is to be sent.
type Delivery uint8

// The deliveries.
const (
	Tick     Delivery = iota // unreliably, in a tick that starts now
	Once                     // unreliably, at once
	Reliable                 // with the next tick, and again on a timeout
	Urgent                   // at once, and repeated eagerly
)

// News says what an entry tells the game that it did not know.
type News struct{ Verdict, Health, Death bool }

// Env is what combat needs from the Engine. It keeps no pointer that it is given.
type Env interface {
	// Terms returns the terms of an epoch, or nil if they are not known or no longer kept.
	Terms(claim.Epoch) *claim.Terms
	// Knows reports whether a member is in the room, or has lately left it.
	Knows(claim.MemberID) bool
	// Link returns what has been measured of the link to a member.
	Link(claim.MemberID) verify.Link
	// Silence returns how long that link has had no packet.
	Silence(claim.MemberID) clock.Micros
	// Stall returns how long it has waited for an acknowledgement.
	Stall(claim.MemberID) clock.Micros
	Send(to claim.MemberID, m *wire.Message, how Delivery)
	Log(record.Record)

	// Watcher returns who is shown the judging of one of this member's shots, or nil.
	Watcher(shot uint64, w *rules.Weapon) claim.Watcher

	// The next are news for the game.
	Shot(shot claim.Shot, flown clock.Micros)
	Hit(claim.Shot, claim.Hit)
	Burst(claim.Shot, claim.Burst)
	Entry(claim.Entry, News)
	Flag(grounds []claim.Suspicion)
	BeyondRules(verify.Trespass)
	Settled(epoch claim.Epoch, unheard claim.MemberID)
	// Repeat and Stray count messages that were dropped: as repeats, and as not the sender's to send.
	Repeat()
	Stray()
}

// Combat is the state of one incarnation.
type Combat struct {
	env    Env
	codec  *wire.Codec
	terms  *claim.Terms
	self   *member
	others []*member

	modified bool // a cheat, which does not hold its own game to the rules
	body     body
	warnings warnings
	shots    uint64
	claims   uint64
	waiting  []waiting
	ending   ending
	observer evidence.Observer

	roundAt   clock.Micros // when the round began
	tenureAt  clock.Micros // when authority last changed hands
	announced meter.Meter

	own            []lasting
	incoming       []incoming
	claimableUntil clock.Micros // see LeaveToGame

	// Scratch space.
	verifier verify.Verifier
	current  verify.Case
	out      wire.Message
	attack   claim.Attack
	pellets  [rules.MaxPellets]geom.Vec
	enemies  claim.View
	missed   claim.View
	trial    verify.KnownShot
	hits     []claim.Hit
	attacker claim.Pose
	refereed verify.Refereed
	observed record.Record
}

// member is this member's account of one member, which may be itself.
type member struct {
	id claim.MemberID
	verify.Shooter

	lag     claim.Lag
	drawnAt clock.Micros // the latest time that it has been drawn at, on its clock
	acks    verify.Acks  // of this member's poses

	inbox  []letter
	epochs [2]epochAck // an older one whose grace has run out, and the newest
	judged [256]uint64 // numbers of its latest shots that were judged without a claim
	fence  fence

	wasReferee bool
	firstClaim uint64 // the first that reached this member
	premature  []premature

	wasted, misfired, backlog, trickled meter.Meter
	healed, armoured                    meter.Meter
	mutedUntil                          clock.Micros

	lastBreak  claim.Pose
	breakRound uint64 // the round that it was announced in
	arrivals

	account
	witnessed []witnessed // this member's verdicts on claims against it

	jury         evidence.Jury
	nextTrespass uint64
}

// ownLink is a member's link to itself, when it checks its own announcements as the others will.
var ownLink = verify.Link{ClockLimit: clock.Never}

// New returns the state of a member that has just entered a room. Adopt must be called next.
func New(env Env, codec *wire.Codec, self claim.MemberID, modified bool) *Combat {
	return &Combat{
		env: env, codec: codec, self: newMember(self), modified: modified,
		body: body{nextSend: -clock.Never}, claimableUntil: -clock.Never,
	}
}

func newMember(id claim.MemberID) *member {
	return &member{id: id, drawnAt: -clock.Never, mutedUntil: -clock.Never}
}

// Adopt brings an epoch into force. Members that it lacks must have been removed first. cuts are the host's, if
// authority changes hands in it.
func (c *Combat) Adopt(now clock.Micros, terms *claim.Terms, cuts []wire.Cut) {
	previous := c.terms
	c.terms = terms
	c.warnings = warnings{} // new rules may still be too tight
	c.observed = record.Record{Type: record.TypeTerms, Member: c.self.id, Terms: terms}
	c.observer.Add(&c.observed)
	known := len(c.others)
	for _, m := range terms.Members {
		if c.member(m.ID) == nil {
			c.others = append(c.others, newMember(m.ID))
		}
	}
	if terms.Tenure == terms.Epoch.Number {
		c.tenureAt = now
		c.handOver(now, cuts)
	}
	if referee := c.member(terms.Referee()); referee != nil {
		referee.wasReferee = true
	}
	for _, m := range c.others[known:] {
		c.Introduce(m.id)
		if c.refusePremature(now, m); terms.Member(m.id).Role == claim.Referee {
			c.brief(m.id)
		}
	}
	if previous == nil {
		return
	}
	if terms.Round != previous.Round {
		c.roundAt = now
		c.startRound(now)
	}
	if terms.Round != previous.Round || (previous.Rules.Damage && !terms.Rules.Damage) {
		c.ending = ending{
			epoch: terms.Epoch, after: previous.Epoch.Number, fenceAt: now + previous.Rules.MaxRewind, stage: fencePending,
		}
		if terms.Round == previous.Round {
			c.ending.fenceAt = max(c.ending.fenceAt, c.claimableUntil)
		}
	}
}

// Introduce tells a member what it needs in place of the past: the books that this one keeps, and its last break and
// fence, and a recent pose.
func (c *Combat) Introduce(to claim.MemberID) {
	for m := range c.everyone {
		if c.keeps(m) {
			c.env.Send(to, c.message(c.bookMessage(m)), Reliable)
		}
	}
	if p := c.self.lastBreak; p.Number > 0 {
		c.env.Send(to, c.message(wire.Message{Kind: wire.KindBreak, Epoch: c.terms.Epoch, Pose: p}), Reliable)
	}
	// Without a recent pose, the next shot would seem to come from nowhere, or through the walls since that break.
	r := c.terms.Rules
	if p, _ := c.self.History.Around(c.body.stamp - r.ViewDelay - r.PoseInterval()); p != nil && p.Number > c.self.lastBreak.Number {
		c.env.Send(to, c.message(wire.Message{Kind: wire.KindPose, Pose: *p}), Reliable)
	}
	if f := c.self.fence; f.epoch > 0 {
		c.env.Send(to, c.message(f.message()), Reliable)
	}
}

// Advance does what time alone makes due. The Engine calls it every tick.
func (c *Combat) Advance(now clock.Micros) {
	for _, m := range c.others {
		c.readInbox(now, m)
	}
	c.resumeWaiting(now)
	c.playOthers(now)
	c.hold(now)
	c.playOwn(now, nil)
	for m := range c.everyone {
		c.askAfter(now, m)
	}
	c.repair(now)
	c.settle(now)
}

// Book returns a member's book, or nil.
func (c *Combat) Book(id claim.MemberID) *ledger.Book {
	if m := c.member(id); m != nil {
		return &m.book
	}
	return nil
}

func (c *Combat) everyone(yield func(*member) bool) {
	for i, more := 0, yield(c.self); more && i < len(c.others); i++ {
		more = yield(c.others[i])
	}
}

func (c *Combat) member(id claim.MemberID) *member {
	if id == c.self.id {
		return c.self
	}
	if i := slices.IndexFunc(c.others, func(m *member) bool { return m.id == id }); i >= 0 {
		return c.others[i]
	}
	return nil
}

// message puts m where a pointer to it does not allocate.
func (c *Combat) message(m wire.Message) *wire.Message {
	c.out = m
	return &c.out
}

// broadcast sends to every other member, and urgently to some.
func (c *Combat) broadcast(m wire.Message, how Delivery, urgent ...claim.MemberID) {
	out := c.message(m)
	for _, to := range c.others {
		if slices.Contains(urgent, to.id) {
			c.env.Send(to.id, out, Urgent)
		} else {
			c.env.Send(to.id, out, how)
		}
	}
}
