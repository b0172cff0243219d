package peer

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/combat/track"
)

// Now returns the time on the member's clock.
func (g *Game) Now() clock.Micros {
	defer g.driver.Exit()
	return g.driver.Enter()
}

// Status is the state of one of a member's bodies.
type Status struct {
	ID    claim.MemberID
	Body  claim.Identity
	Terms *claim.Terms // those in force
	Life  uint32
	Alive bool
	claim.Vitals
	RespawnIn clock.Micros // how long until a dead member may spawn
	Slots     []Slot
}

// Slot is the state of one weapon.
type Slot struct {
	Weapon    string `json:"weapon"`
	Magazine  int    `json:"magazine"` // a reload under way counts as done, unless it goes round by round
	Reserve   int    `json:"reserve"`
	Reloading bool   `json:"reloading"`
	Ready     bool   `json:"ready"` // it can fire now
}

// Status overwrites s, reusing its slice. It fails with ErrNotInRoom while the member is joining, and with the reason
// once it is out.
func (g *Game) Status(s *Status) error {
	return g.forBody(func(e *Engine, now clock.Micros, own *track.Own) error {
		terms := e.room.Terms()
		*s = Status{
			ID: e.room.Self(), Body: own.Identity(), Terms: terms,
			Life: own.Latest.Life, Alive: own.Latest.Alive, Vitals: e.combat.Ledger.Vitals(own),
			RespawnIn: own.RespawnIn(now), Slots: s.Slots[:0],
		}
		arsenal := &own.Arsenal
		for n := range own.Slots(terms) {
			w := own.WeaponIn(terms, n)
			if w == nil { // the loadout has shrunk under a weapon that was picked up
				s.Slots = append(s.Slots, Slot{})
				continue
			}
			slot := Slot{Weapon: w.Name, Reloading: arsenal.Reloading(w, n, now)}
			slot.Magazine, slot.Reserve = arsenal.RoundsAt(w, n, now)
			slot.Ready = s.Alive && e.combat.Shooter.Ready(own, now, w, n)
			s.Slots = append(s.Slots, slot)
		}
		return nil
	})
}

// Ledger returns the score of everyone who is in the room, longest-standing first, and then of the last 64 who left.
func (g *Game) Ledger() (scores []claim.Score, err error) {
	err = g.inRoom(func(e *Engine, _ clock.Micros) error {
		scores = e.scores()
		return nil
	})
	return scores, err
}

// Link is the state of the link to another member.
type Link struct {
	Member    claim.MemberID `json:"member"`
	Route     claim.Route    `json:"route"`
	RoundTrip clock.Micros   `json:"round_trip_us"` // 0 until it has been measured
	Jitter    clock.Micros   `json:"jitter_us"`
	Silence   clock.Micros   `json:"silence_us"` // since its last packet
	PastCap   bool           `json:"past_cap"`
}

// Links appends the link to each other member.
func (g *Game) Links(dst []Link) []Link {
	_ = g.inRoom(func(e *Engine, now clock.Micros) error { // outside a room there are none
		for _, r := range e.remotes {
			measured := r.link.Timing.Figures(now)
			dst = append(dst, Link{
				Member: r.id, Route: r.route, RoundTrip: measured.RoundTrip, Jitter: measured.Jitter,
				Silence: r.link.Silence(now), PastCap: r.pastCap,
			})
		}
		return nil
	})
	return dst
}

// Invite returns an invite to the room as it is now. Any member can give one.
func (g *Game) Invite() (invite Invite, err error) {
	err = g.inRoom(func(e *Engine, _ clock.Micros) error {
		invite = Invite{e.room.Invite()}
		return nil
	})
	return invite, err
}

// Stats counts what an Engine has done since it began.
type Stats struct {
	PacketsIn  uint64 `json:"packets_in"`
	PacketsOut uint64 `json:"packets_out"`
	Malformed  uint64 `json:"malformed"` // packets and messages that could not be read, and were dropped
	Stray      uint64 `json:"stray"`     // packets from or for another incarnation, and messages not the sender's to send
	Repeats    uint64 `json:"repeats"`   // shots and claims that were announced twice, and had no effect
	Resent     uint64 `json:"resent"`    // further copies of reliable messages
	Overflows  uint64 `json:"overflows"` // times that a link's queue filled, and was given up
}

// Stats returns the counts so far.
func (g *Game) Stats() Stats {
	g.driver.Enter()
	defer g.driver.Exit()
	stats := g.engine.stats
	stats.Stray += g.engine.outbox.Strays
	stats.Malformed += g.engine.outbox.Malformed
	stats.Repeats = g.engine.outbox.Repeats
	return stats
}
