package simulate

import (
	"cmp"
	"crypto/ed25519"
	"fmt"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/bot"
	"github.com/hitclaim/hitclaim/cmd/internal/cheat"
	"github.com/hitclaim/hitclaim/cmd/internal/pace"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/peer/sim"
	"github.com/hitclaim/hitclaim/verify/record"
)

// table is a match in play.
type table struct {
	Match
	log    func(member int, r *record.Record)
	levels *level.Library
	world  *sim.World
	seats  []*seat
	events []peer.Event

	startedAt clock.Micros // when damage was turned on; 0 until then
}

type seat struct {
	*sim.Member
	inbox                    bot.Inbox
	entered, settled, closed bool
}

func (s *seat) kill() {
	s.Crash()
	s.closed = true
}

func (s *seat) hosts() bool {
	var status peer.Status
	return s.Status(&status) == nil && status.Terms.Host().ID == status.ID
}

func (t *table) prepare() (err error) {
	if t.Peers < 2 || t.members() > claim.MaxMembers {
		return fmt.Errorf("a match has from 2 players to %d members, not %d players", claim.MaxMembers, t.Peers)
	}
	if t.Teams < 0 || t.Teams > t.Peers {
		return fmt.Errorf("%d players cannot make %d teams", t.Peers, t.Teams)
	}
	if err := t.Link.Validate(); err != nil {
		return err
	}
	if t.KillHost < 0 || (t.KillHost > 0 && t.KillHost >= t.Duration) {
		return fmt.Errorf("the host cannot be killed at %v of a match of %v", t.KillHost.Duration(), t.Duration.Duration())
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
	if t.Enemies > 0 {
		if t.Rules, err = bot.WithEnemyKind(t.Rules); err != nil {
			return err
		}
	}
	if err := bot.CheckEnemies(t.Rules, t.Enemies); err != nil {
		return err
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
	if err := t.makeTeams(); err != nil {
		return err
	}
	if t.Referee {
		if err := t.set(fmt.Sprintf("referee=%x", []byte(t.seats[t.Peers].Key()[ed25519.SeedSize:]))); err != nil {
			return err
		}
	}
	t.world.Run(warmUp)
	return nil
}

func (t *table) makeTeams() error {
	teams := cmp.Or(t.Teams, bot.Teams(t.Rules))
	for i := 0; teams > 0 && i < t.Peers; i++ {
		var status peer.Status
		if err := t.seats[i].Status(&status); err != nil {
			return err
		}
		if err := t.seats[0].SetMember(status.ID, uint8(1+i%teams), nil); err != nil {
			return err
		}
	}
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
	var game bot.Game = s.Game
	if i == t.cheatSeat() && t.Cheat != "" {
		client := cheat.New(t.Cheat, t.Options, cheat.Uplink{Usual: t.Link, Set: t.setUplink})
		client.Take(s.Game)
		game = client
	}
	if i < t.Peers {
		frames, seed := pace.Pace{Frame: t.Rules.PoseInterval()}, t.Seed<<8+uint64(i)
		if i < len(t.Paces) {
			frames = t.Paces[i]
		}
		player, crew := bot.New(game, seed), bot.NewCrew(s.Game, seed, bot.Orders{Enemies: t.Enemies, Inbox: &s.inbox})
		player.Inbox = &s.inbox
		frame := func() {
			if t.Rules.GameHealth || t.Rules.Movement.Impulse > 0 { // a death or a push cannot wait for the next poll
				t.drain(s)
			}
			crew.Frame()
			player.Frame()
		}
		if t.Player != nil {
			frame = t.duringPlay(t.Player(i, member))
		}
		s.Loop(frames.Start(seed).Gap, frame)
	}
	return nil
}

func (t *table) duringPlay(frame func(played clock.Micros)) func() {
	return func() {
		if played := t.world.Now() - t.startedAt; t.startedAt != 0 && played < t.Duration {
			frame(played)
		}
	}
}

func (t *table) cheatSeat() int {
	if t.CheatAsGuest {
		return t.Peers - 1
	}
	return 0
}

// setUplink changes the lines from the cheat.
func (t *table) setUplink(p impair.Profile) {
	for i, s := range t.seats {
		if i != t.cheatSeat() {
			t.world.Line(t.seats[t.cheatSeat()].Member, s.Member).Set(p)
		}
	}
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
		if s.closed {
			err = claim.ErrNotInRoom
			continue
		}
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
		s.inbox.Post(&t.events[i])
		if t.Heard != nil {
			t.Heard(slices.Index(t.seats, s), &t.events[i])
		}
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
