// Package rostertest makes rooms for the tests of combat's parts.
package rostertest

import (
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/internal/combat/outbox"
	"github.com/hitclaim/hitclaim/peer/internal/combat/roster"
	"github.com/hitclaim/hitclaim/peer/internal/link"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/verify/record"
)

// New returns the roster of one member of a room with three players, whose IDs are 1 to 3, and a referee, 4, who is not in
// authority until Appoint.
func New(t testing.TB, self claim.MemberID, settings ...string) *roster.Roster {
	t.Helper()
	room, _ := NewWithLinks(t, self, settings...)
	return room
}

// NewWithLinks is New, and also returns the member's end of each link.
func NewWithLinks(t testing.TB, self claim.MemberID, settings ...string) (*roster.Roster, map[claim.MemberID]*link.Link) {
	t.Helper()
	links := map[claim.MemberID]*link.Link{}
	r, err := rules.Default().With(settings...)
	if err != nil {
		t.Fatal(err)
	}
	terms := &claim.Terms{Epoch: claim.Epoch{Number: 1, Host: 1}, Round: 1, Rules: r}
	room := roster.New(self, &outbox.Outbox{Logging: true})
	for id := range claim.MemberID(4) {
		m := claim.Member{ID: id + 1, Contact: claim.Contact{Key: claim.Key{byte(id + 1)}}, Role: claim.Player}
		terms.Members = append(terms.Members, m)
		if m.ID != self {
			links[m.ID] = link.New(0, 1)
			room.Add(m.ID, links[m.ID])
		}
	}
	terms.Members[3].Role = claim.Referee
	room.Adopt(0, terms, nil)
	return room, links
}

// Appoint begins a tenure in which the referee keeps every book.
func Appoint(now clock.Micros, room *roster.Roster) {
	terms, r := *room.Terms, *room.Terms.Rules
	r.Referee = terms.Members[3].Key.String()
	terms.Rules = &r
	terms.Epoch.Number++
	terms.Tenure = terms.Epoch.Number
	room.Adopt(now, &terms, nil)
}

// Standing returns the numbered pose of a body that has stood at a place since its first pose, at 1 s.
func Standing(number uint64, place geom.Vec) *claim.Pose {
	return &claim.Pose{
		Number: number, Time: clock.Second + clock.Micros(number-1)*10*clock.Millisecond, Life: 1, Breaks: 1, Alive: true,
		Body: claim.Body{Position: place, Orientation: geom.Yaw(0)},
	}
}

// Sent returns the messages of a kind that the outbox has for a member.
func Sent(out *outbox.Outbox, to claim.MemberID, kind wire.Kind) (messages []wire.Message) {
	for _, s := range out.Sends {
		if m := &out.Messages[s.Message]; s.To == to && m.Kind == kind {
			messages = append(messages, *m)
		}
	}
	return messages
}

// Logged returns the outbox's records of a type.
func Logged(out *outbox.Outbox, t record.Type) []record.Record {
	return slices.DeleteFunc(slices.Clone(out.Records), func(r record.Record) bool { return r.Type != t })
}

// Told returns the outbox's events of a kind.
func Told(out *outbox.Outbox, kind outbox.EventKind) []outbox.Event {
	return slices.DeleteFunc(slices.Clone(out.Events), func(e outbox.Event) bool { return e.Kind != kind })
}
