// Package sim runs Engines in virtual time, over a simulated network. The same seed and the same calls give the same
// run, however slow or busy the machine is. A minute of a small room takes a fraction of a second.
//
// Nothing here is safe for concurrent use; separate Worlds are independent.
package sim

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/impair"
)

// World is a network and the members on it.
type World struct {
	// Fault, if set, sees each packet that its line did not lose, and returns how many copies arrive: 0 drops it. It may
	// change the bytes.
	Fault func(from, to *Member, packet []byte) (copies int)
	// Sent, if set, sees each packet as it leaves, whether or not it will be lost.
	Sent func(from *Member, packet []byte)

	now     clock.Micros
	random  *rand.ChaCha8
	profile impair.Profile
	members []*Member
	lines   map[[2]claim.Key]*impair.Line
	agenda  agenda
	planned uint64
}

// sealing is what a real driver adds to each packet.
const sealing = 18

// New returns an empty world in which each direction of each link starts with the given profile. Its Uplink and Outage are each
// member's, and shared by all that member's links.
func New(seed uint64, profile impair.Profile) *World {
	var wide [32]byte
	binary.LittleEndian.PutUint64(wide[:], seed)
	return &World{random: rand.NewChaCha8(wide), profile: profile, lines: map[[2]claim.Key]*impair.Line{}}
}

// Now returns the time since the world began. No member's clock shows it.
func (w *World) Now() clock.Micros { return w.now }

// Line returns the line that packets take from one member to another, to change its profile.
func (w *World) Line(from, to *Member) *impair.Line {
	pair := [2]claim.Key{from.key, to.key}
	if w.lines[pair] == nil {
		w.lines[pair] = impair.New(w.profile, w.random.Uint64())
	}
	return w.lines[pair]
}

// Run lets a span of time pass.
func (w *World) Run(span clock.Micros) { w.RunUntil(span, func() bool { return false }) }

// RunUntil lets time pass until done, or for at most limit, and reports whether it was done.
func (w *World) RunUntil(limit clock.Micros, done func() bool) bool {
	end := w.now + limit
	for !done() {
		if len(w.agenda) == 0 || w.agenda[0].at > end {
			w.now = end
			return false
		}
		next := w.agenda.pop()
		w.now = next.at
		next.do()
	}
	return true
}

// After calls do once a span has passed. Calls that are due together run in the order in which they were planned.
func (w *World) After(span clock.Micros, do func()) {
	w.planned++
	w.agenda.push(task{at: w.now + max(0, span), order: w.planned, do: do})
}

func (w *World) send(from *Member, key claim.Key, packet []byte) {
	if w.Sent != nil {
		w.Sent(from, packet)
	}
	wait, dropped := from.connection.Depart(w.now, len(packet)+sealing)
	to := w.find(key, from.engine.Room())
	if to == nil || dropped {
		return
	}
	line := w.Line(from, to)
	delay, lost := line.Pass(w.now)
	if lost {
		return
	}
	packet = slices.Clone(packet)
	copies := 1
	if w.Fault != nil {
		copies = w.Fault(from, to, packet)
	}
	for range copies {
		// It goes to whoever has the key when it arrives, as it would to a daemon that restarted on the same port.
		w.After(wait+delay, func() {
			if to := w.find(key, from.engine.Room()); to != nil {
				to.Inject(from, packet)
			}
		})
		delay, _ = line.Pass(w.now)
	}
}

func (w *World) find(key claim.Key, room claim.RoomID) *Member {
	for _, m := range w.members {
		if m.key == key && m.engine.Room() == room {
			return m
		}
	}
	return nil
}
