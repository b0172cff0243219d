package audit

import (
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/verify/record"
)

// The rates are meant to be above the best human play against targets that move.
const (
	// A hit is dead centre if the aim passes the middle of a part within both this angle, in radians, and this share of
	// the part's radius, which for a box is half of its shortest side. The angle alone would be easy from afar, and the
	// share from nearby.
	centreAngle = 0.003
	centreShare = 0.2
	centreRate  = 0.2

	headRate = 0.75 // of hits
	hitRate  = 0.9  // of shots
)

// aim is a member's hitscan fire, by the writer's own rulings. Entries would be their authorities' word. It leaves out
// hits on added bodies, and healing, whose target wants to be hit.
type aim struct {
	shots                uint64
	centred, heads, hits byTarget
}

func (w *witness) sampleAim(m *incarnation, r *record.Record) {
	v, target := &r.Ruling, w.present[r.Claim.Target]
	f := &m.recent[v.Shot%recentShots]
	if f.number != v.Shot || !f.hitscan || f.harmless || f.sampled || w.owner(r.Claim.Target) == nil {
		return
	}
	// A claim that is refused only because its target had died, or rejudged for its age, still shows the aim.
	stance, parts := v.Stance, &v.Parts
	if v.Claim != 0 {
		stance, parts = r.Claim.Stance, &r.Claim.Parts
	}
	if parts.Len() == 0 || v.Outcome == claim.Refused && !excusable(v.Reason) {
		return
	}
	f.sampled = true
	if target == nil {
		m.aim.shots -= min(1, m.aim.shots)
		return
	}
	body, e := w.Terms.Rules.Stance(stance), Example{shooter: m.Key, number: v.Shot}
	m.aim.hits.add(target.Key, true, e)
	m.aim.heads.add(target.Key, mostlyHead(body, parts), e)
	if v.Claim != 0 {
		angle, centred := deadCentre(f.ray, &r.Claim.Body, w.Terms.Rules)
		m.aim.centred.add(target.Key, centred, e.measuring(1000*angle, 1000*centreAngle, unitCentre))
	}
}

func excusable(reason claim.Reason) bool {
	return reason == claim.ReasonWrongLife || reason == claim.ReasonTooOld || reason == claim.ReasonCovered
}

// deadCentre reports whether a ray passes through the middle of any part, and how far from it in radians.
func deadCentre(ray geom.Ray, body *claim.Body, r *rules.Rules) (angle float64, centred bool) {
	for i := range body.StanceIn(r).Parts {
		shape := body.Solid(r, i)
		to, radius := shape.Centre().Sub(ray.Origin), shape.Radius+min(shape.Half.X, shape.Half.Y, shape.Half.Z)
		aside := to.Cross(ray.Direction).Len()
		if angle = math.Atan2(aside, to.Dot(ray.Direction)); angle <= centreAngle && aside <= centreShare*radius {
			return angle, true
		}
	}
	return 0, false
}

func (a *aim) trials(writer claim.Key) []trial {
	hits := a.hits
	hits.of = max(a.shots, hits.of) // a miss has no target
	return []trial{
		a.centred.trial(writer, FlagInhumanAim, centreRate, "hitscan hits were aimed dead centre"),
		a.heads.trial(writer, FlagInhumanAim, headRate, "hitscan hits were headshots"),
		hits.trial(writer, FlagInhumanAim, hitRate, "hitscan shots hit"),
	}
}
