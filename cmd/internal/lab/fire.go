package lab

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/verify/record"
)

const (
	// sideAim is how far the Side aim is from the centre, in default units.
	sideAim = 25
	// maxPause bounds a random wait that is added to the weapon's interval, so that shots keep step with neither the
	// target's frames nor its movement.
	maxPause = 100 * clock.Millisecond
)

// trigger has a shot fired: at once, or in the shooter's next frame.
func (d *duel) trigger() {
	if d.ShooterFrame != 0 {
		d.triggered = true
		return
	}
	d.view = d.shooter.View(d.view[:0])
	d.fire()
}

// fire takes one shot and plans the next. It goes on after the last that is kept, so that the packets round a shot,
// and so its fate, do not depend on how many were asked for.
func (d *duel) fire() {
	d.triggered = false
	if d.err = d.watch(); d.err != nil {
		return
	}
	if d.err = d.shoot(); d.err != nil {
		return
	}
	if len(d.shots) < cap(d.shots) {
		d.keep()
	}
	interval := d.Rules.Weapon(d.Rules.Loadout[0]).Interval
	d.world.After(interval+clock.Micros(d.pauses.Int64N(int64(maxPause))), d.trigger)
}

// shoot fires at what is drawn in d.view, and leaves what it hit in d.fired.
func (d *duel) shoot() error {
	if len(d.view) != 1 || !d.view[0].Alive {
		return errApart
	}
	drawn := &d.view[0]
	if d.View == Interpolated {
		return d.shooter.Fire(peer.Fire{Direction: d.direction(&drawn.Body), View: d.view}, &d.fired)
	}

	then := d.world.Now() - d.Ping/2
	drawn.Time, drawn.Body = targetClock+then, d.truth(then).Body.Rounded()
	if err := d.shooter.Fire(peer.Fire{Direction: d.direction(&drawn.Body), GameJudges: true}, &d.fired); err != nil {
		return err
	}
	// The game's own physics is the library's hit test.
	attack := d.terms.Attack(&d.fired.Shot, d.fired.Pellets[:0])
	var err error
	if d.hits, err = attack.Judge(d.hits[:0], claim.Moment{}, d.view); err != nil || len(d.hits) == 0 {
		return err
	}
	d.fired.Hits, err = d.shooter.Claim(d.fired.Shot.Number, []claim.Claim{d.hits[0].Claim}, d.fired.Hits)
	return err
}

func (d *duel) direction(drawn *claim.Body) geom.Vec {
	stance, shooter := d.Rules.Stance(0), d.stage.shooter()
	line := drawn.Place(centre(stance)).Sub(shooter.Muzzle(d.Rules))
	if next := d.fired.Shot.Number + 1; d.Aim == Side || (d.Aim == Alternate && next%2 == 0) {
		right, _ := geom.Across(line.Unit())
		line = line.Add(right.Scale(sideAim * d.scale()))
	}
	return line
}

// keep notes the shooter's side of the shot just fired, and what will stand if the authority says nothing.
func (d *duel) keep() {
	now, pellets := d.world.Now(), len(d.fired.Pellets)
	drawn := Moment{Time: d.view[0].Time - targetClock - now, Body: d.view[0].Body}
	s := Shot{
		Number: len(d.shots) + 1, Origin: d.fired.Shot.Origin, Pellets: slices.Clone(d.fired.Pellets),
		Drawn: drawn, Judged: drawn, Present: Moment{Time: d.Ping / 2, Body: d.truth(now + d.Ping/2).Body},
		Seen: slices.Repeat([]int{Miss}, pellets), Applied: slices.Repeat([]int{Miss}, pellets),
		firedAt: now, waited: d.Mode != rules.Shooter || len(d.fired.Hits) > 0,
	}
	s.Open = d.inTheOpen(now+drawn.Time, now+s.Present.Time)
	if len(d.fired.Hits) > 0 {
		listParts(s.Seen, &d.fired.Hits[0].Parts)
		s.DamageShown = d.fired.Hits[0].Damage
	}
	if d.open++; s.waited {
		d.open++
	}
	d.shots = append(d.shots, s)
}

// inTheOpen reports whether the shooter had the middle of the target in sight throughout a span of the world's time.
func (d *duel) inTheOpen(from, until clock.Micros) bool {
	for t := from; d.Level != nil && t < until+trackStep; t += trackStep {
		if p := d.truth(t); !d.stage.sees(d.Rules, &p.Body) {
			return false
		}
	}
	return true
}

// read returns what takes the log of the authority, whose clock began at origin. Only the log has the rulings that did
// no damage, and the time that each was judged at.
func (d *duel) read(origin clock.Micros) func(*record.Record) {
	return func(r *record.Record) {
		switch r.Type {
		case record.TypePose:
			d.history.Add(&r.Pose)
		case record.TypeShot:
			if s := d.numbered(r.Shot.Number); s != nil && !s.arrived {
				s.Present = Moment{Time: r.At - origin - s.firedAt, Body: d.truth(r.At - origin).Body}
				s.arrived = true
				d.open--
			}
		case record.TypeRuling:
			// A referee follows a hit with a ruling that names nobody, so only the first counts.
			if s := d.numbered(r.Ruling.Shot); s != nil && s.waited && r.As == record.Authority {
				d.apply(s, r)
				s.waited = false
				d.open--
			}
		default:
		}
	}
}

// numbered returns a shot that was kept, or nil.
func (d *duel) numbered(number uint64) *Shot {
	if number < 1 || number > uint64(len(d.shots)) {
		return nil
	}
	return &d.shots[number-1]
}

// apply notes the authority's side of a shot.
func (d *duel) apply(s *Shot, r *record.Record) {
	ruling, at := &r.Ruling, r.Ruling.Figures.JudgedAt
	s.Outcome, s.Reason, s.DamageApplied = ruling.Outcome, ruling.Reason, ruling.Damage
	if ruling.Outcome == claim.Refused {
		return
	}
	listParts(s.Applied, &ruling.Parts)
	if s.Timed = at != 0; !s.Timed {
		return
	}
	s.Judged = Moment{Time: at - targetClock - s.firedAt, Body: r.Claim.Body}
	if ruling.Outcome == claim.Rejudged && d.Mode != rules.Server {
		was, _ := d.history.Draw(at, d.Rules.PoseInterval())
		s.Judged.Body = was.Body
	}
}

func (s *Shot) conclude() {
	s.Lost, s.TimeError = s.waited, s.Judged.Time-s.Drawn.Time
	s.Mismatch = CountHits(s.Seen) != CountHits(s.Applied) || s.DamageShown != s.DamageApplied
	s.PelletMismatch = !slices.Equal(s.Seen, s.Applied)
}

// CountHits returns how many of a Shot's Seen or Applied are not Miss.
func CountHits(parts []int) (n int) {
	for _, part := range parts {
		if part != Miss {
			n++
		}
	}
	return n
}
