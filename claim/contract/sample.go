package contract

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
)

// Sample is one sweep of an attack in one fixed frame, with one target that it touched or with none. A frame has as
// many samples as the attack has pellets or points, and more if one of them touches several targets.
type Sample struct {
	Match       string   `json:"match"`
	Attack      uint64   `json:"attack"`
	Frame       int      `json:"frame"`
	Origin      geom.Vec `json:"origin"`
	Direction   geom.Vec `json:"direction"`
	Distance    float64  `json:"distance"` // the length of the sweep
	Mask        uint32   `json:"mask"`     // the layers that it could hit
	Target      uint64   `json:"target"`   // a stable ID; 0: nothing was touched
	HitDistance float64  `json:"hit_distance"`
	Duplicate   bool     `json:"duplicate"` // the judge suppressed this touch, so it is not a hit
	Overflow    bool     `json:"overflow"`  // results were lost here, to the judge's buffer or to the Recorder's
}

// label is what a sample says of its attack, and the judge does not know.
type label struct {
	match      string
	attack     uint64
	firstFrame int
	mask       uint32
}

func (l *label) sample(p claim.Probe) Sample {
	return Sample{
		Match: l.match, Attack: l.attack, Frame: l.firstFrame + p.Frame,
		Origin: p.Origin, Direction: p.Direction, Distance: p.Length, Mask: l.mask,
		Target: uint64(p.Target), HitDistance: p.Distance, Duplicate: p.Duplicate, Overflow: p.Overflow,
	}
}
