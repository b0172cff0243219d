package sidecar

import (
	"unicode/utf8"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/sidecar/internal/codec"
)

type eventHead struct {
	Event peer.EventKind
	Room  claim.RoomID
}

type termsEvent struct {
	terms
	Rules *ruleSet
}

type joinedEvent struct {
	Member claim.MemberID
	Key    claim.Key
	Name   string
	Role   claim.Role
	Team   uint8
}

type leftEvent struct {
	Member claim.MemberID
	Why    claim.Departure
}

type shotEvent struct {
	shot
	Flown clock.Micros
}

type removedEvent struct {
	claim.Identity
	Why claim.Departure
}

type passedEvent struct {
	claim.Identity
	From claim.MemberID
}

type hitEvent struct {
	Shooter claim.MemberID
	Shot    uint64
	Tag     uint32
	hit
}

type burstEvent struct {
	Shooter claim.MemberID
	Shot    uint64
	Tag     uint32
	Origin  geom.Vec
	Flight  clock.Micros
}

type verdictEvent struct {
	Target claim.MemberID
	claim.Verdict
	PartNames []string
	Origin    *geom.Vec
	Authority claim.MemberID
	Life      uint32
	claim.Vitals
	Died bool
}

type healthEvent struct {
	Member claim.MemberID
	Body   claim.BodyID
	Kind   claim.EntryKind
	Life   uint32
	claim.Vitals
	Cause string
}

type deathEvent struct {
	Member claim.MemberID
	Body   claim.BodyID
	Life   uint32
	Killer claim.MemberID
	Shot   uint64
	Cause  string
}

type messageEvent struct {
	Member claim.MemberID
	Data   []byte
	Text   string
}

type routeEvent struct {
	Member claim.MemberID
	Route  claim.Route
}

type capEvent struct {
	Member  claim.MemberID
	PastCap bool
}

type flagEvent struct {
	Member  claim.MemberID
	Flag    claim.Flag
	Grounds []claim.Suspicion
}

type settledEvent struct {
	Epoch  claim.Epoch
	Member claim.MemberID
	Ledger []claim.Score
	Bodies []claim.BodyScore
}

type missedEvent struct{ Missed uint64 }

type closedEvent struct {
	Code    claim.Code
	Message string
}

// eventBodies turns each kind of event into the fields that follow its head.
var eventBodies = map[peer.EventKind]func(*room, *peer.Event) codec.Message{
	peer.EventTerms: func(_ *room, e *peer.Event) codec.Message {
		return &termsEvent{describeTerms(e.Member, e.Terms), describeRules(e.Terms.Rules)}
	},
	peer.EventJoined: func(_ *room, e *peer.Event) codec.Message {
		m := e.Terms.Member(e.Member)
		return &joinedEvent{m.ID, m.Key, m.Name, m.Role, m.Team}
	},
	peer.EventLeft:        func(_ *room, e *peer.Event) codec.Message { return &leftEvent{e.Member, e.Why} },
	peer.EventBodyAdded:   func(_ *room, e *peer.Event) codec.Message { return &e.Body },
	peer.EventBodyRemoved: func(_ *room, e *peer.Event) codec.Message { return &removedEvent{e.Body, e.Why} },
	peer.EventBodyPassed:  func(_ *room, e *peer.Event) codec.Message { return &passedEvent{e.Body, e.Member} },
	peer.EventShot: func(r *room, e *peer.Event) codec.Message {
		return &shotEvent{describeShot(r.termsOf(e.Shot.Epoch), &e.Shot), e.Flown}
	},
	peer.EventHit: func(r *room, e *peer.Event) codec.Message {
		return &hitEvent{e.Shot.Shooter, e.Shot.Number, e.Shot.Tag, describeHit(r.termsOf(e.Shot.Epoch).Rules, &e.Hit)}
	},
	peer.EventBurst: func(_ *room, e *peer.Event) codec.Message {
		return &burstEvent{e.Shot.Shooter, e.Shot.Number, e.Shot.Tag, e.Point, e.Flown}
	},
	peer.EventVerdict: func(r *room, e *peer.Event) codec.Message {
		entry, v := &e.Entry, &e.Entry.Verdict
		names := partNames(r.termsOf(v.Epoch).Rules.Of(e.Body.Kind), v.Stance, &v.Parts)
		var origin *geom.Vec
		if e.Point != (geom.Vec{}) {
			origin = &e.Point
		}
		return &verdictEvent{entry.Target, *v, names, origin, entry.Authority, entry.Life, entry.Vitals, entry.Died}
	},
	peer.EventHealth: func(_ *room, e *peer.Event) codec.Message {
		return &healthEvent{e.Member, e.Member.Body(), e.Entry.Kind, e.Entry.Life, e.Entry.Vitals, e.Entry.Cause}
	},
	peer.EventDeath: func(_ *room, e *peer.Event) codec.Message {
		v := &e.Entry.Verdict
		return &deathEvent{e.Member, e.Member.Body(), e.Entry.Life, v.Shooter, v.Shot, e.Entry.Cause}
	},
	peer.EventMessage: func(_ *room, e *peer.Event) codec.Message {
		m := &messageEvent{Member: e.Member, Data: e.Data}
		if utf8.Valid(e.Data) {
			m.Text = string(e.Data)
		}
		return m
	},
	peer.EventRoute:       func(_ *room, e *peer.Event) codec.Message { return &routeEvent{e.Member, e.Route} },
	peer.EventCap:         func(_ *room, e *peer.Event) codec.Message { return &capEvent{e.Member, e.PastCap} },
	peer.EventBeyondRules: func(_ *room, e *peer.Event) codec.Message { return &e.Beyond },
	peer.EventFlag:        func(_ *room, e *peer.Event) codec.Message { return &flagEvent{e.Member, e.Flag, e.Grounds} },
	peer.EventCustody:     func(_ *room, e *peer.Event) codec.Message { return &e.Custody },
	peer.EventSettled: func(_ *room, e *peer.Event) codec.Message {
		return &settledEvent{e.Epoch, e.Member, e.Ledger, e.Bodies}
	},
	peer.EventMissed: func(_ *room, e *peer.Event) codec.Message { return &missedEvent{e.Missed} },
	peer.EventClosed: func(_ *room, e *peer.Event) codec.Message {
		if why := coded(e.Err); why != nil {
			return &closedEvent{why.Code, why.Message}
		}
		return &closedEvent{}
	},
}
