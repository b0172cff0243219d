package lab

import (
	"errors"
	"fmt"
	"math"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// The body and the weapon that were fitted to the study. Lengths are in default units.
const (
	bodyRadius  = 30
	bodyHeight  = 180
	coneTangent = 0.085
	gunRange    = 10000 // past the ends of the lane
)

// A row needs thousands of shots, and what it costs is the virtual time between them.
const (
	gunInterval    = 50 * clock.Millisecond
	maxGunInterval = clock.Second
)

// Rules returns the lab's rules, changed by settings of the form KEY=VALUE. They are the defaults, except that the body
// is one capsule with its muzzle at its centre, nobody dies, and guns fire quickly and never run out. The shooter fires
// the first weapon of the loadout.
func Rules(settings ...string) (*rules.Rules, error) {
	r := rules.Default()
	r.GameHealth, r.Loadout = true, []string{"shotgun"}
	for i := range r.Weapons {
		if w := &r.Weapons[i]; w.Kind == rules.Hitscan {
			w.Interval, w.Magazine, w.Range = gunInterval, 0, gunRange
		}
	}
	r.Weapon("shotgun").Cone = math.Atan(coneTangent)

	stand := r.Stances[0]
	body := stand.Parts[1]
	body.Name = "body"
	body.Shape = geom.Capsule{A: geom.Vec{Y: bodyRadius}, B: geom.Vec{Y: bodyHeight - bodyRadius}, Radius: bodyRadius}
	r.Stances = []rules.Stance{{Name: stand.Name, Muzzle: geom.Vec{Y: bodyHeight / 2}, Parts: []rules.Part{body}}}

	r, err := r.With(settings...)
	if err != nil {
		return nil, err
	}
	if err := playable(r); err != nil {
		return nil, err
	}
	return r, nil
}

// playable refuses rules under which the lab would measure something else, or nothing.
func playable(r *rules.Rules) error {
	if len(r.Loadout) == 0 || r.Weapon(r.Loadout[0]) == nil {
		return errors.New("the lab needs a weapon in the loadout")
	}
	switch w := r.Weapon(r.Loadout[0]); {
	case w.Kind != rules.Hitscan:
		return fmt.Errorf("the lab compares pellets, and %s is a %s weapon; put a hitscan one first in the loadout",
			w.Name, w.Kind)
	case w.Heals || !r.Reaches(w, rules.Enemies):
		return fmt.Errorf("the lab's target is an enemy, and %s hurts none; leave its heals and affects alone", w.Name)
	case len(w.Falloff) > 0:
		return fmt.Errorf("with falloff the same pellets do other damage at each judge, which the lab would count as "+
			"mismatches; leave weapons.%s.falloff empty", w.Name)
	case w.Magazine != 0:
		return fmt.Errorf("the lab never reloads; leave weapons.%s.magazine at 0", w.Name)
	case w.Interval > maxGunInterval:
		return fmt.Errorf("weapons.%s.interval is %v; the lab takes at most %v", w.Name, w.Interval, maxGunInterval)
	case !r.Damage || !r.GameHealth || r.ManualRespawn:
		return errors.New("the lab's target must take hits and stay alive; " +
			"leave damage and game_health on, and manual_respawn off")
	case r.Referee != "":
		return errors.New("the lab brings its own referee, in server mode; leave referee empty")
	}
	return nil
}

// centre returns the middle of the box round a stance's axes.
func centre(s *rules.Stance) geom.Vec {
	low, high := s.Parts[0].Shape.A, s.Parts[0].Shape.A
	for _, part := range s.Parts {
		for _, end := range []geom.Vec{part.Shape.A, part.Shape.B} {
			low = geom.Vec{X: min(low.X, end.X), Y: min(low.Y, end.Y), Z: min(low.Z, end.Z)}
			high = geom.Vec{X: max(high.X, end.X), Y: max(high.Y, end.Y), Z: max(high.Z, end.Z)}
		}
	}
	return low.Lerp(high, 0.5)
}
