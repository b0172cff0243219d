// Package simulate plays bot matches in virtual time. The same Match gives the same logs.
package simulate

import (
	"cmp"
	"crypto/ed25519"
	"errors"
	"fmt"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/bot"
	"github.com/hitclaim/hitclaim/cmd/internal/cheat"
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
	Duration clock.Micros
	Link     impair.Profile // of each direction of each link
	Rules    *rules.Rules   // nil: the defaults
	Level    *level.Level   // nil: open space; Play pins it in the rules
	Referee  bool           // adds a last member, named "referee"
	Cheat    cheat.Kind     // of bot1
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
	t.world.Run(m.Duration)
	if err := t.set("damage=false"); err != nil {
		return err
	}
	settled := t.await(func(s *seat) bool { return s.settled || s.closed }, t.seats...)
	// The host goes last, so that nobody has to take over.
	for _, s := range slices.Backward(t.seats) {
		s.Leave()
		t.await(func(s *seat) bool { return s.closed }, s)
	}
	if !settled {
		return errors.New("the match did not settle")
	}
	return nil
}

// table is a match in play.
type table struct {
	Match
	log    func(member int, r *record.Record)
	levels *level.Library
	world  *sim.World
	seats  []*seat
	events []peer.Event
}

type seat struct {
	*sim.Member
	entered, settled, closed bool
}

func (t *table) prepare() (err error) {
	if t.Peers < 2 || t.members() > claim.MaxMembers {
		return fmt.Errorf("a match has from 2 players to %d members, not %d players", claim.MaxMembers, t.Peers)
	}
	if err := t.Link.Validate(); err != nil {
		return err
	}
	if t.Cheat != "" {
		if _, err := cheat.Parse(string(t.Cheat)); err != nil {
			return err
		}
	}
	if t.Level != nil {
		if err := t.levels.Add(t.Level); err != nil {
			return err
		}
	}
	if t.Rules == nil {
		t.Rules = rules.Default()
	}
	if t.Rules, err = level.Pin(t.Rules, t.Level); err != nil {
		return err
	}
	t.Rules, err = t.Rules.With("damage=false")
	return err
}

func (t *table) members() int {
	if t.Referee {
		return t.Peers + 1
	}
	return t.Peers
}

func (t *table) gather() error {
	for i := range t.members() {
		if err := t.seat(i); err != nil {
			return err
		}
	}
	if t.Referee {
		if err := t.set(fmt.Sprintf("referee=%x", []byte(t.seats[t.Peers].Key()[ed25519.SeedSize:]))); err != nil {
			return err
		}
	}
	t.world.Run(warmUp)
	return nil
}

func (t *table) seat(i int) error {
	config := sim.Config{Name: fmt.Sprint("bot", i+1), Levels: t.levels, Log: func(r *record.Record) { t.log(i, r) }}
	if i == t.Peers {
		config.Name, config.Role = "referee", claim.Referee
	}
	member, err := t.enter(config)
	if err != nil {
		return fmt.Errorf("%s: %w", config.Name, err)
	}
	s := &seat{Member: member}
	t.seats = append(t.seats, s)
	s.Every(poll, func() { t.drain(s) })
	t.await(func(s *seat) bool { return s.entered || s.closed }, s)
	if err := s.Status(new(peer.Status)); err != nil {
		return fmt.Errorf("%s did not get in: %w", config.Name, err)
	}
	if i < t.Peers {
		s.Every(t.Rules.PoseInterval(), bot.New(s.Game, t.Seed<<8+uint64(i)).Frame)
	}
	return nil
}

func (t *table) enter(config sim.Config) (*sim.Member, error) {
	if len(t.seats) == 0 {
		return t.world.Create(config, t.Rules)
	}
	invite, err := t.seats[0].Invite()
	if err != nil {
		return nil, err
	}
	return t.world.Join(config, invite)
}

// set changes a rule through whoever is the host by now.
func (t *table) set(setting string) (err error) {
	for _, s := range t.seats {
		if err = s.Set(setting); err == nil {
			for _, s := range t.seats {
				t.drain(s)
				s.settled = false
			}
			return nil
		}
	}
	return fmt.Errorf("no host took %s: %w", setting, err)
}

func (t *table) drain(s *seat) {
	t.events = s.Events(t.events[:0])
	for i := range t.events {
		kind := t.events[i].Kind
		s.entered = s.entered || kind == peer.EventTerms
		s.settled = s.settled || kind == peer.EventSettled
		s.closed = s.closed || kind == peer.EventClosed
	}
}

// await lets time pass until each of the seats is done, and reports whether they were.
func (t *table) await(done func(*seat) bool, seats ...*seat) bool {
	for end := t.world.Now() + waitLimit; t.world.Now() < end; t.world.Run(poll) {
		if !slices.ContainsFunc(seats, func(s *seat) bool { t.drain(s); return !done(s) }) {
			return true
		}
	}
	return false
}
