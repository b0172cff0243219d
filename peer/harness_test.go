package peer_test

import (
	"cmp"
	"errors"
	"math"
	"reflect"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/peer/sim"
	"github.com/hitclaim/hitclaim/peer/tamper"
	"github.com/hitclaim/hitclaim/verify/record"
)

const (
	ms     = clock.Millisecond
	second = clock.Second
	frame  = second / 60

	// Slots of the default loadout.
	shotgun, otherShotgun, revolver, rifle, sword, rocket = 0, 1, 2, 3, 4, 5
	guard                                                 = 2 // the stance
	// Parts of the default stances.
	head, torso, legs = 0, 1, 2
)

func link(ping, jitter time.Duration, loss float64) impair.Profile {
	return impair.Profile{Delay: ping / 2, Jitter: jitter, Loss: loss}
}

var steady = link(100*time.Millisecond, 0, 0)

// scene is a room in virtual time.
type scene struct {
	*sim.World
	t       *testing.T
	players []*player
	levels  level.Library // of each player that has none of its own
	// modified makes each who joins a modified client, which claims what it can tell will be refused.
	modified bool
	// drop, if set, loses the packets that it returns true for.
	drop func(from, to *sim.Member) bool
}

// player is a scripted game. It stands where it was put unless it is given a move.
type player struct {
	*sim.Member
	scene   *scene
	name    string
	pose    claim.Pose
	move    func(seconds float64, p *claim.Pose)
	filter  func(*tamper.Outgoing) bool
	puppets []*puppet
	frozen  bool // its game gives no frames of its own accord
	view    claim.View
	events  []peer.Event
	records []record.Record
}

// newScene makes a room with a host, who stands at the origin.
func newScene(t *testing.T, seed uint64, profile impair.Profile, settings ...string) (*scene, *player) {
	t.Helper()
	return newSceneAs(t, sim.Config{Name: "host"}, seed, profile, settings...)
}

func newSceneAs(t *testing.T, host sim.Config, seed uint64, profile impair.Profile, settings ...string) (*scene, *player) {
	t.Helper()
	s := &scene{World: sim.New(seed, profile), t: t}
	s.Fault = func(from, to *sim.Member, _ []byte) int {
		if s.drop != nil && s.drop(from, to) {
			return 0
		}
		return 1
	}
	r, err := rules.Default().With(settings...)
	must(t, err)
	return s, s.start(host, func(c sim.Config) (*sim.Member, error) { return s.Create(c, r) })
}

// duel is a shooter who hosts, and a target 1,000 units ahead of it, both warmed up.
func duel(t *testing.T, profile impair.Profile, settings ...string) (s *scene, shooter, target *player) {
	t.Helper()
	s, shooter = newScene(t, 1, profile, settings...)
	target = s.join("target")
	s.Run(3 * second)
	return s, shooter, target
}

// forgersDuel is duel with a shooter whose Engine claims whatever it is given.
func forgersDuel(t *testing.T, profile impair.Profile, settings ...string) (s *scene, shooter, target *player) {
	t.Helper()
	s, shooter = newScene(t, 1, profile, settings...)
	shooter.modify(true)
	target = s.join("target")
	s.Run(3 * second)
	return s, shooter, target
}

func (s *scene) start(config sim.Config, add func(sim.Config) (*sim.Member, error)) *player {
	s.t.Helper()
	p := &player{scene: s, name: config.Name}
	if n := float64(len(s.players)); n > 0 { // on an arc round the host, so that nobody is in another's way
		p.pose.Position = geom.Direction((n-1)*0.5, 0).Scale(1000)
	}
	config.Log = func(r *record.Record) {
		if r.Type != record.TypePose {
			p.records = append(p.records, *r)
		}
	}
	config.Levels = cmp.Or(config.Levels, &s.levels)
	var err error
	p.Member, err = add(config)
	must(s.t, err)
	p.modify(s.modified)
	p.Every(frame, func() {
		if !p.frozen {
			p.frame()
		}
	})
	s.players = append(s.players, p)
	return p
}

// ask starts a join with an invite from the newest player who can give one.
func (s *scene) ask(config sim.Config) *player {
	s.t.Helper()
	for i := len(s.players) - 1; i >= 0; i-- {
		if invite, err := s.players[i].Invite(); err == nil {
			return s.askWith(config, invite)
		}
	}
	s.t.Fatal("nobody can give an invite")
	return nil
}

func (s *scene) askWith(config sim.Config, invite peer.Invite) *player {
	s.t.Helper()
	return s.start(config, func(c sim.Config) (*sim.Member, error) { return s.Join(c, invite) })
}

func (s *scene) join(name string) *player { return s.joinAs(sim.Config{Name: name}) }

func (s *scene) joinAs(config sim.Config) *player {
	s.t.Helper()
	p := s.ask(config)
	s.await(20*second, p.name+" is in the room", p.present)
	return p
}

func (s *scene) await(limit clock.Micros, what string, done func() bool) {
	s.t.Helper()
	for end := s.Now() + limit; !done(); s.Run(frame) {
		if s.Now() > end {
			s.t.Fatalf("not within %v: %s", limit, what)
		}
	}
}

// cut loses every packet between the given players and the rest, until drop is changed.
func (s *scene) cut(side ...*player) {
	in := map[*sim.Member]bool{}
	for _, p := range side {
		in[p.Member] = true
	}
	s.drop = func(from, to *sim.Member) bool { return in[from] != in[to] }
}

// agree fails unless the players have the same epoch and the same ledger, which it returns by name.
func (s *scene) agree(players ...*player) map[string]claim.Score {
	s.t.Helper()
	want, err := players[0].Ledger()
	must(s.t, err)
	for _, p := range players[1:] {
		got, err := p.Ledger()
		must(s.t, err)
		equal(s.t, p.name+"'s epoch", p.status().Terms.Epoch, players[0].status().Terms.Epoch)
		equal(s.t, p.name+"'s ledger", got, want)
		equal(s.t, p.name+"'s bodies", p.bodies(), players[0].bodies())
	}
	scores := map[string]claim.Score{}
	for _, score := range want {
		scores[score.Name] = score
	}
	return scores
}

// modify installs the player's filter. A reckless player's Engine claims whatever it is given.
func (p *player) modify(reckless bool) {
	filter := func(o *tamper.Outgoing) bool { return p.filter == nil || p.filter(o) }
	tamper.Install(p.Game, tamper.Hooks{Filter: filter, Reckless: reckless})
}

func (p *player) frame() {
	if p.move != nil {
		p.move(p.scene.Now().Seconds(), &p.pose)
	}
	for _, b := range p.puppets {
		b.frame()
	}
	_ = p.Pose(p.pose) // fails for a spectator, and outside the room
	p.view = p.View(p.view[:0])
	p.events = p.Events(p.events)
}

func (p *player) present() bool { return p.Status(new(peer.Status)) == nil }

func (p *player) status() (s peer.Status) {
	p.scene.t.Helper()
	must(p.scene.t, p.Status(&s))
	return s
}

func (p *player) id() claim.MemberID { return p.status().ID }

// drawn returns another player as it is on this one's screen.
func (p *player) drawn(id claim.MemberID) *claim.Drawn {
	for i := range p.view {
		if p.view[i].Target() == id {
			return &p.view[i]
		}
	}
	return nil
}

// tryShoot fires at the middle of a part of a member, as drawn.
func (p *player) tryShoot(slot uint8, target claim.MemberID, part int) (fired peer.Fired, err error) {
	d := p.drawn(target)
	var status peer.Status
	if err := p.Status(&status); err != nil || d == nil {
		return fired, claim.ErrInvalid
	}
	r := status.Terms.Rules
	shape := d.Solid(r, part)
	body := p.pose.Body
	body.Orientation = geom.Yaw(p.pose.Yaw)
	direction := shape.Centre().Sub(body.Muzzle(r))
	err = p.Fire(peer.Fire{Slot: slot, Direction: direction, View: p.view}, &fired)
	return fired, err
}

// shoot is tryShoot for a shot that must hit.
func (p *player) shoot(slot uint8, target *player, part int) claim.Hit {
	t := p.scene.t
	t.Helper()
	fired, err := p.tryShoot(slot, target.id(), part)
	must(t, err)
	if len(fired.Hits) != 1 {
		t.Fatalf("%s hit %d bodies, want 1", p.name, len(fired.Hits))
	}
	return fired.Hits[0]
}

// fireAtWill has the player shoot its rifle at another whenever it can, until stop is called.
func (p *player) fireAtWill(target func() claim.MemberID) (hits *[]claim.Hit, stop func()) {
	hits = new([]claim.Hit)
	stopped := false
	p.Every(frame, func() {
		if stopped {
			return
		}
		fired, err := p.tryShoot(rifle, target(), torso)
		if *hits = append(*hits, fired.Hits...); code(err) == claim.ErrNoAmmo {
			_ = p.Reload(rifle) // fails when the reserve is empty
		}
	})
	return hits, func() { stopped = true }
}

func (p *player) eventsOf(kind peer.EventKind) (events []peer.Event) {
	p.events = p.Events(p.events)
	for _, e := range p.events {
		if e.Kind == kind {
			events = append(events, e)
		}
	}
	return events
}

// verdicts returns the verdicts that a player has heard on its own shots.
func (p *player) verdicts() (verdicts []claim.Verdict) {
	self := map[claim.MemberID]bool{}
	for _, e := range p.eventsOf(peer.EventTerms) {
		self[e.Member] = true
	}
	for _, e := range p.eventsOf(peer.EventVerdict) {
		if self[e.Entry.Verdict.Shooter] {
			verdicts = append(verdicts, e.Entry.Verdict)
		}
	}
	return verdicts
}

// verdict waits for the one verdict on a hit.
func (p *player) verdict(hit claim.Hit) claim.Verdict {
	p.scene.t.Helper()
	var found []claim.Verdict
	search := func() bool {
		found = nil
		for _, v := range p.verdicts() {
			if v.Claim == hit.Number || (v.Claim == 0 && v.Shot == hit.Shot) {
				found = append(found, v)
			}
		}
		return len(found) > 0
	}
	p.scene.await(15*second, "a verdict", search)
	equal(p.scene.t, "verdicts on one hit", len(found), 1)
	return found[0]
}

// expect waits for the verdict on a hit, and checks it.
func (p *player) expect(hit claim.Hit, outcome claim.Outcome, reason claim.Reason, damage float64) {
	p.scene.t.Helper()
	if v := p.verdict(hit); v.Outcome != outcome || v.Reason != reason || v.Damage != damage {
		p.scene.t.Fatalf("verdict is %s %q for %v, want %s %q for %v", v.Outcome, v.Reason, v.Damage, outcome, reason, damage)
	}
}

func (p *player) rulings(as record.Standing) (rulings []record.Record) {
	for _, r := range p.records {
		if r.Type == record.TypeRuling && r.As == as {
			rulings = append(rulings, r)
		}
	}
	return rulings
}

// closed returns why a player is out of the room, once it is.
func (p *player) closed() error {
	p.scene.t.Helper()
	p.scene.await(25*second, p.name+" is out", func() bool { return len(p.eventsOf(peer.EventClosed)) > 0 })
	return p.eventsOf(peer.EventClosed)[0].Err
}

// zigzag runs from side to side at a speed, reversing at an interval.
func zigzag(speed, interval float64) func(float64, *claim.Pose) {
	return func(t float64, p *claim.Pose) {
		phase := math.Mod(t, 2*interval) - interval
		p.Position.X = (math.Abs(phase) - interval/2) * speed
		p.Velocity.X = math.Copysign(speed, phase)
	}
}

// sway has the player zigzag from where it stands.
func (p *player) sway(speed, interval float64) {
	start, move, x := p.scene.Now().Seconds(), zigzag(speed, interval), p.pose.Position.X
	p.move = func(t float64, pose *claim.Pose) {
		move(t-start+interval/2, pose)
		pose.Position.X += x
	}
}

func code(err error) claim.Code {
	if e, ok := errors.AsType[*claim.Error](err); ok {
		return e.Code
	}
	return ""
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}
