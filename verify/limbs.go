package verify

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// limbSpeed is the metres a second at which a limb is taken to stray between two poses that a receiver has, when it lacks
// one between them.
const limbSpeed = 10

// Animate gives the claim its hurtboxes. A claim does not carry them: they are those of the poses that it names or, failing
// that, of the target at the cited time. r is the rules of the claim's shot.
func (c *Case) Animate(r *rules.Rules) {
	cl, interval := &c.Claim, r.Of(c.Claim.Kind).PoseInterval()
	from, to := c.Target.Numbered(cl.From), c.Target.Numbered(cl.To)
	cl.Hurtboxes = claim.Hurtboxes{}
	if c.drawable(from, to, interval) && to.Number-from.Number <= widestBlend {
		if from.Stance == cl.Stance {
			cl.Hurtboxes = claim.BlendHurtboxes(from, to, cl.Time)
		}
	} else if was, ok := c.Target.Draw(cl.Time, interval); ok && was.Stance == cl.Stance {
		cl.Hurtboxes = was.Hurtboxes
	}
}

// measureLimbs allows for the limbs of poses that a copy of the history lacks.
func (q *inquiry) measureLimbs() {
	reaches := func(p rules.Part) bool { return p.Reach > 0 }
	q.ruling.Figures.Animated = slices.ContainsFunc(q.Claim.StanceIn(q.rules).Parts, reaches)
	if !q.ruling.Figures.Animated || q.Acks != nil || !q.missed() {
		return
	}
	gap := q.rules.MaxRewind
	if before, after := q.Target.Around(q.Claim.Time); before != nil && after != nil && before.Stance == q.Claim.Stance {
		gap = after.Time - before.Time
	}
	q.attack.Unsure = limbSpeed * q.rules.UnitsPerMetre * gap.Seconds()
}
