// Package simulate plays bot matches in virtual time. The same Match gives the same logs.
package simulate

import (
	"cmp"
	"errors"
	"slices"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/cheat"
	"github.com/hitclaim/hitclaim/cmd/internal/pace"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/peer/sim"
	"github.com/hitclaim/hitclaim/verify/record"
)

const (
	defaultPeers = 4
	// warmUp lets the links be measured before the first shot.
	warmUp = 3 * clock.Second
	// waitLimit bounds a join, the settling and a leave. The Engine gives up on each of them sooner.
	waitLimit = 30 * clock.Second
	poll      = 50 * clock.Millisecond
)

// Match is a match between bots named bot1 to botN. bot1 is the host.
type Match struct {
	Seed     uint64
	Peers    int // 0: 4
	Teams    int // among which the players are shared in turn; 0: as many as bot.Teams says that the rules need
	Duration clock.Micros
	Link     impair.Profile // of each direction of each link
	Rules    *rules.Rules   // nil: the defaults; bot.Lively has limbs and a door
	Level    *level.Level   // nil: open space; Play pins it in the rules
	Referee  bool           // adds a last member, named "referee"
	Cheat    cheat.Kind     // of bot1, unless CheatAsGuest
	Options  cheat.Options  // of that cheat
	Paces    []pace.Pace    // of the first bots; the rest have a steady frame for each pose
	Enemies  int            // that the host's bot keeps in the room; Play adds their kind to rules that lack it
	KillHost clock.Micros   // after how much play bot1 crashes; 0: never
	// CheatAsGuest makes the last bot the cheat, in place of the host.
	CheatAsGuest bool
	// Player, if set, returns what plays a seat in place of a bot. It is called each frame once damage is on, with the time
	// since then.
	Player func(seat int, m *sim.Member) (frame func(played clock.Micros))
	// Begun, if set, is called as damage is turned on, with the members in their order.
	Begun func(*sim.World, []*sim.Member)
	// Sent, if set, sees each packet that a member sends while damage is on.
	Sent func(member int, packet []byte)
	// Heard, if set, sees each of a member's events.
	Heard func(member int, e *peer.Event)
}

// Play gathers the members with damage off, plays, turns damage off, settles and leaves. log gets every member's
// records, header first; member counts from 0, and the record is good only during the call.
func (m Match) Play(log func(member int, r *record.Record)) error {
	t := &table{Match: m, log: log, levels: new(level.Library)}
	t.Peers = cmp.Or(m.Peers, defaultPeers)
	if err := t.prepare(); err != nil {
		return err
	}
	t.world = sim.New(m.Seed, m.Link)
	if err := t.gather(); err != nil {
		return err
	}
	if err := t.set("damage=true"); err != nil {
		return err
	}
	t.startedAt = t.world.Now()
	if m.Begun != nil {
		var members []*sim.Member
		for _, s := range t.seats {
			members = append(members, s.Member)
		}
		m.Begun(t.world, members)
	}
	if m.Sent != nil {
		t.world.Sent = func(from *sim.Member, packet []byte) {
			m.Sent(slices.IndexFunc(t.seats, func(s *seat) bool { return s.Member == from }), packet)
		}
	}
	if m.KillHost > 0 {
		t.world.After(m.KillHost, t.seats[0].kill)
	}
	t.world.Run(m.Duration)
	t.world.Sent = nil
	if m.KillHost > 0 {
		t.await((*seat).hosts, t.seats[1])
	}
	if err := t.set("damage=false"); err != nil {
		return err
	}
	settled := t.await(func(s *seat) bool { return s.settled || s.closed }, t.seats...)
	// The host goes last, so that nobody has to take over.
	for _, s := range slices.Backward(t.seats) {
		if !s.closed {
			s.Leave()
		}
		t.await(func(s *seat) bool { return s.closed }, s)
	}
	if !settled {
		return errors.New("the match did not settle")
	}
	return nil
}
