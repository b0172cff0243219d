package lab

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/pace"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/peer/sim"
)

const (
	// warmUp lets the room form and the slow averages settle.
	warmUp = 30 * clock.Second
	// patience is how long after the last shot a ruling is waited for.
	patience = 10 * clock.Second
)

// What each member's clock reads when the world begins. The lab knows these, and the members do not.
const (
	shooterClock = 1000 * clock.Second
	targetClock  = 5000 * clock.Second
	refereeClock = 3000 * clock.Second
)

// duel is one run of a filled Setup: a shooter, who hosts, a target and, in server mode, a referee.
type duel struct {
	Setup
	phase float64 // seconds into its movement that the target is when the warm-up ends

	world           *sim.World
	shooter, target *sim.Member
	members         []*sim.Member
	terms           *claim.Terms
	pauses          *rand.Rand // between shots
	targetFrames    *pace.Loop
	triggered       bool          // a shot waits for the shooter's next frame
	history         claim.History // the target's own, as it logs it

	shots []Shot
	open  int   // shots that have yet to arrive, and rulings that have yet to be made
	err   error // the first, which ends the run

	// Scratch space.
	view   claim.View
	fired  peer.Fired
	hits   []claim.Hit
	events []peer.Event
}

// play fires n shots, and waits for their rulings.
func (d *duel) play(ctx context.Context, n int) error {
	if err := d.gather(); err != nil {
		return err
	}
	d.shots = make([]Shot, 0, n)
	d.pauses = rand.New(rand.NewPCG(d.Seed, 0))
	d.world.After(warmUp, d.trigger)
	for len(d.shots) < n && d.err == nil && ctx.Err() == nil {
		d.world.RunUntil(clock.Second, func() bool { return len(d.shots) == n })
	}
	d.world.RunUntil(patience, func() bool { return d.open == 0 || d.err != nil })
	for i := range d.shots {
		d.shots[i].conclude()
	}
	return cmp.Or(ctx.Err(), d.err)
}

// gather starts the members and their games' loops.
func (d *duel) gather() error {
	r := *d.Rules
	if r.Mode = d.Mode; d.View == Study {
		r.ViewDelay, r.ExactView = 0, false // it is not drawn from poses, so no two of them rebuild it
	}
	levels := new(level.Library)
	if d.Level != nil {
		if err := levels.Add(d.Level); err != nil {
			return err
		}
	}
	target := sim.Config{Name: "target", Origin: targetClock, Log: d.read(targetClock)}
	guests := []sim.Config{target}
	if d.Mode == rules.Server {
		key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
		r.Referee, target.Log = fmt.Sprintf("%x", key.Public()), nil
		guests = []sim.Config{target, {
			Name: "referee", Role: claim.Referee, Key: key, Origin: refereeClock, Log: d.read(refereeClock),
		}}
	}

	d.world = sim.New(d.Seed, impair.Profile{Delay: d.Ping.Duration() / 2, Jitter: d.Jitter.Duration(), Loss: d.Loss})
	host, err := d.world.Create(sim.Config{Name: "shooter", Origin: shooterClock, Levels: levels}, &r)
	if err != nil {
		return err
	}
	invite, err := host.Invite()
	if err != nil {
		return err
	}
	d.members = []*sim.Member{host}
	for _, config := range guests {
		config.Levels = levels
		guest, err := d.world.Join(config, invite)
		if err != nil {
			return err
		}
		d.members = append(d.members, guest)
	}

	// A pose fails only outside the room: while joining, or after a loss of it that watch reports.
	d.shooter, d.target = host, d.members[1]
	d.shooter.Loop(d.Machine.pace(cmp.Or(d.ShooterFrame, defaultFrame)).Start(d.Seed).Gap, func() {
		_ = d.shooter.Pose(d.stage.shooter())
		if d.triggered {
			d.fire()
		}
		d.view = d.shooter.View(d.view[:0])
	})
	d.targetFrames = d.Machine.pace(d.Frame).Start(d.Seed + 1)
	d.target.Loop(d.targetFrames.Gap, func() { _ = d.target.Pose(d.truth(d.world.Now())) })
	return nil
}

var errApart = errors.New("the link is too bad for the members to keep a room together; try less loss or ping")

// watch drains the members' events, and makes sure that the room is whole.
func (d *duel) watch() error {
	for _, m := range d.members {
		d.events = m.Events(d.events[:0])
		for i := range d.events {
			switch e := &d.events[i]; {
			case e.Kind == peer.EventClosed || e.Kind == peer.EventLeft:
				return errApart
			case e.Kind == peer.EventTerms && m == d.shooter:
				d.terms = e.Terms
			}
		}
	}
	if len(d.terms.Members) != len(d.members) {
		return errApart
	}
	return nil
}

// truth returns where the target really is at a time of the world.
func (d *duel) truth(t clock.Micros) claim.Pose {
	p := d.Movement.at((d.targetFrames.Played(t) - warmUp).Seconds() + d.phase)
	p.Position, p.Velocity = p.Position.Scale(d.scale()), p.Velocity.Scale(d.scale())
	return d.stage.place(p)
}

// scale converts default units, which are centimetres, to the room's.
func (d *duel) scale() float64 { return d.Rules.UnitsPerMetre / 100 }
