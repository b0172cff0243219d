package lab

import (
	"context"
	"fmt"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
)

// maxShots is the most that Shots returns.
const maxShots = 1000

// The span of a Track round its shot, and the time between its poses.
const (
	trackBefore = 600 * clock.Millisecond
	trackAfter  = 400 * clock.Millisecond
	trackStep   = 10 * clock.Millisecond
)

// Miss stands in a Shot's Seen and Applied for a pellet that hit no part.
const Miss = -1

// Moment is the target's body at one time.
type Moment struct {
	Time clock.Micros `json:"time_us"` // from the moment of firing; negative before it
	claim.Body
}

// Shot is one shot under both judgements.
type Shot struct {
	Number  int        `json:"number"` // from 1
	Origin  geom.Vec   `json:"origin"`
	Pellets []geom.Vec `json:"pellets"` // unit directions

	Drawn   Moment `json:"drawn"`   // on the shooter's screen
	Judged  Moment `json:"judged"`  // what the authority's verdict rests on; the same as Drawn unless Timed
	Present Moment `json:"present"` // the true body when the shot reached the authority, or would have on average
	// Timed says that the authority named the pose that it judged. It names none for a shot that is lost or refused,
	// for a miss in shooter mode, or for what a referee finds to be a miss.
	Timed     bool         `json:"timed"`
	TimeError clock.Micros `json:"time_error_us"` // Judged's time less Drawn's

	// For each pellet, the index in the stance of the part that it hit, or Miss.
	Seen    []int `json:"seen"`
	Applied []int `json:"applied"`

	// Open says that no wall hid the target, from when it was drawn until the shot would on average have reached it.
	Open bool `json:"open"`

	Lost          bool          `json:"lost"`    // the authority should have judged it, and never did
	Outcome       claim.Outcome `json:"outcome"` // empty if it is lost, or if there was nothing to claim
	Reason        claim.Reason  `json:"reason"`
	DamageShown   float64       `json:"damage_shown"`
	DamageApplied float64       `json:"damage_applied"`
	// Mismatch says that the number of pellets, or their damage, is not what the shooter was shown. PelletMismatch is
	// stricter: some pellet's fate differs, even if another's makes up for it.
	Mismatch       bool `json:"mismatch"`
	PelletMismatch bool `json:"pellet_mismatch"`

	// Track is the target's true path, in order of time: from 0.6 s before the shot to 0.4 s after, or further where
	// that is needed to take in the three bodies.
	Track []Moment `json:"track"`

	firedAt         clock.Micros // in the world's time
	arrived, waited bool         // the authority has heard of it; a ruling is still to come
}

// Shots plays a setup and returns its first n shots. The same setup gives the same shots, whatever n is. The target is
// in the middle of its lane as the firing begins.
func Shots(s Setup, n int) ([]Shot, error) {
	s, err := s.Filled()
	if err != nil {
		return nil, err
	}
	if n < 1 || n > maxShots {
		return nil, fmt.Errorf("%d shots were asked for; ask for 1 to %d", n, maxShots)
	}
	d := duel{Setup: s}
	if err := d.play(context.Background(), n); err != nil {
		return nil, err
	}
	for i := range d.shots {
		d.track(&d.shots[i])
	}
	return d.shots, nil
}

func (d *duel) track(s *Shot) {
	first := min(-trackBefore, (min(s.Drawn.Time, s.Judged.Time)/trackStep-1)*trackStep)
	last := max(trackAfter, max(s.Present.Time, s.Judged.Time)+trackStep)
	for t := first; t <= last; t += trackStep {
		s.Track = append(s.Track, Moment{Time: t, Body: d.truth(s.firedAt + t).Body})
	}
}

// listParts writes out the part that each pellet hit.
func listParts(dst []int, parts *claim.Parts) {
	for pellet := range dst {
		dst[pellet], _ = parts.Part(pellet)
	}
}
