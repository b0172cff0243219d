// Package replay reads a room's logs into one match on one clock, for a page to draw.
//
// In reading order: read keeps what matters as the logs stream past, times skips what is misdated, tracks holds the
// poses, claims pairs each claim with its verdict, and align puts every member's clock on the match's. Nothing is
// judged again.
package replay

import (
	"cmp"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/cmd/internal/logs"
)

// limits bound what is held in memory. Poses are thinned to fit, and the rest is left out.
type limits struct{ poses, shots, claims, members, epochs int }

var standard = limits{poses: 2_000_000, shots: 200_000, claims: 200_000, members: 256, epochs: 1024}

// Match is what the logs of one room say. Its times count from the start of the earliest log.
type Match struct {
	Duration clock.Micros
	Members  []*Member // in the order in which the logs name them
	Epochs   []*Epoch  // in order of time
	Claims   []*Claim  // the same
	Warnings []string
}

// Member is one incarnation of a member.
type Member struct {
	ID   claim.MemberID `json:"id"`
	Name string         `json:"name"`
	Role claim.Role     `json:"role"`

	poses       []pose
	logged      bool         // it wrote one of the logs
	first, last clock.Micros // of its records, on its own clock
	aligned     bool
	shift       clock.Micros // from its clock to the match's
}

// Epoch is a room's terms, and when they came into force.
type Epoch struct {
	At    clock.Micros
	Terms *claim.Terms

	stamp stamp
}

// stamp is a time on one member's clock.
type stamp struct {
	by *Member
	at clock.Micros
}

func (s stamp) inMatch() clock.Micros { return s.at + s.by.shift }

// Read reads the logs in a directory, or the one log that path names. Every error is one of bad input.
func Read(path string) (*Match, error) { return read(path, standard) }

func read(path string, l limits) (*Match, error) {
	r := newReading(l)
	warnings, err := logs.Read(path, r.open)
	if err != nil {
		return nil, err
	}
	r.log.flush()
	m := r.match
	r.align()
	for _, e := range m.Epochs {
		e.At = e.stamp.inMatch()
	}
	slices.SortStableFunc(m.Epochs, func(a, b *Epoch) int { return cmp.Compare(a.At, b.At) })
	r.listClaims()
	r.warnOfPoses()
	m.Warnings = slices.Concat(warnings, m.Warnings)
	return m, nil
}
