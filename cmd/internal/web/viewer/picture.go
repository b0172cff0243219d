// Package viewer is the API behind the two pages of hitclaim view: the lab, and a recorded match.
//
// It turns judgements that have been made into points to draw, and makes none of its own.
package viewer

import (
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// picture is one shot at one target, under both judgements.
type picture struct {
	Origin  geom.Vec    `json:"origin"`
	Cited   *claim.Body `json:"cited"`  // what the shooter drew; nil if unknown
	Judged  *claim.Body `json:"judged"` // what the verdict rests on; nil if there is none, or it is unknown
	Pellets []pellet    `json:"pellets"`
	Flight  *flight     `json:"flight,omitempty"` // of a projectile, which is drawn in place of its pellet
	Heals   bool        `json:"heals,omitempty"`
}

// pellet is a line from the origin. A blade or a projectile has one.
type pellet struct {
	End     geom.Vec `json:"end"`
	Walled  bool     `json:"walled"`  // the level or a carried mesh stops it short of the target
	Refused bool     `json:"refused"` // its claim was refused, so it was not tested again
	Seen    *strike  `json:"seen"`    // nil: a miss on the shooter's screen
	Applied *strike  `json:"applied"` // nil: a miss for the authority
}

type strike struct {
	Part  string    `json:"part"`
	Point *geom.Vec `json:"point"` // nil if the body is unknown
}

// strikeOn places a hit on a part, or returns nil for a part of -1. A pellet that is said to hit but passes by, within
// the part's slack or by forgery, is marked where it draws level with the part.
func strikeOn(r *rules.Rules, body *claim.Body, part int, ray geom.Ray) *strike {
	switch {
	case part < 0:
		return nil
	case body == nil || part >= len(body.StanceIn(r).Parts):
		return &strike{}
	}
	shape := body.Solid(r, part)
	distance := shape.Hit(ray, 0)
	if math.IsInf(distance, 1) {
		distance = max(0, shape.Centre().Sub(ray.Origin).Dot(ray.Direction))
	}
	return &strike{body.StanceIn(r).Parts[part].Name, new(ray.At(distance))}
}
