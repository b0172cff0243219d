// Package invariant holds a simulated room to hitclaim's guarantees.
//
// It reads what members log and what their games are told. It calls none of the verifier's checks, the ledger's fold or
// the level's ray casts, so a mistake in those cannot excuse itself.
package invariant

import (
	"fmt"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
)

// Name names an invariant.
type Name string

// The invariants.
const (
	AtMostOnce  Name = "at most one verdict"
	ExactlyOnce Name = "exactly one verdict"
	KnownShot   Name = "no damage without a known shot"
	Cover       Name = "no hit past the cap on a covered target"
	ShownLands  Name = "shown damage lands"
	Convergence Name = "ledgers converge"
	Memory      Name = "memory is bounded"
	NoFalseFlag Name = "no honest member is reported for flooding"
)

// Violation is a breach of an invariant.
type Violation struct {
	Invariant Name
	Detail    string
}

func (v *Violation) Error() string { return string(v.Invariant) + ": " + v.Detail }

// Counts says how often each thing was really examined, by a description of it.
type Counts map[string]uint64

// Checker watches one room.
type Checker struct {
	// Clear reports whether packets from one daemon have lately reached another without an injected fault.
	Clear func(from, to claim.Key) bool
	// Now returns the world's time.
	Now func() clock.Micros

	walls      []Wall
	counts     Counts
	violations []Violation

	members map[claim.MemberID]*incarnation
	epochs  map[claim.Epoch]*epoch
	entries map[entryID]*claim.Entry
	owed    []debt
	answers map[*claim.Entry]circumstances
	slewed  map[claim.Key]bool // daemons whose clocks have run further off than receivers allow for
}

// incarnation is what one stay of a daemon in the room has logged and been told.
type incarnation struct {
	id    claim.MemberID
	key   claim.Key
	terms *claim.Terms
	poses []sighting
	had   map[claim.Epoch]bool
	lost  uint32 // its latest life that an entry has ended
	fired map[uint64]*fired
	heard map[numbered]bool   // shots that it has logged as sound
	late  map[numbered]string // its rulings that hit a covered target, in case one becomes an entry
	told  map[numbered]bool   // claims whose verdict its game has had
}

// numbered names a shot or a claim.
type numbered struct {
	shooter claim.MemberID
	number  uint64
}

type fired struct {
	claim.Shot
	terms *claim.Terms
}

type sighting struct {
	at   clock.Micros
	spot Point
}

// New returns a checker for a room with these walls, which adds what it examines to counts.
func New(walls []Wall, counts Counts) *Checker {
	return &Checker{
		walls: walls, counts: counts,
		members: map[claim.MemberID]*incarnation{}, epochs: map[claim.Epoch]*epoch{}, entries: map[entryID]*claim.Entry{},
		answers: map[*claim.Entry]circumstances{}, slewed: map[claim.Key]bool{},
	}
}

// Violations returns the first breach of each invariant so far.
func (c *Checker) Violations() []Violation { return c.violations }

func (c *Checker) object(to Name, format string, args ...any) {
	for _, v := range c.violations {
		if v.Invariant == to {
			return
		}
	}
	c.violations = append(c.violations, Violation{to, fmt.Sprintf(format, args...)})
}
