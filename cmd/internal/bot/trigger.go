package bot

import (
	"math/rand/v2"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer"
)

// Bloom is a share of the way from a weapon's cone to its max_cone.
const (
	runBloom  = 0.4 // at a full run
	shotBloom = 0.2 // that each shot adds
	bloomFade = 1.0 // of what shots have added, each second
)

// longestDraw is the most that a bot waits for a charge. It would seldom live to fire a slower one.
const longestDraw = 3 * clock.Second

// trigger gives each shot its power and its cone, and counts the shots of a volley.
type trigger struct {
	firedAt    clock.Micros // or when the weapon was taken up; a charge starts here
	draw       float64      // the share of its charge that the next shot waits for
	bloom      float64      // just after the last shot
	volley     int          // shots that are left of the one begun
	used       bool         // it has fired since it was taken up
	boostUntil clock.Micros
}

// takeUp starts afresh with another weapon.
func (t *trigger) takeUp(now clock.Micros) {
	*t = trigger{firedAt: now, draw: 1, boostUntil: t.boostUntil}
}

// charged returns the share of its charge that a weapon has.
func (t *trigger) charged(w *rules.Weapon, now clock.Micros) float64 {
	if w.Charge == 0 {
		return 1
	}
	return min(1, (now-t.firedAt).Seconds()/w.Charge.Seconds())
}

func (t *trigger) bloomAt(now clock.Micros) float64 {
	return max(0, t.bloom-bloomFade*(now-t.firedAt).Seconds())
}

// shape sets a shot's power and cone, where the weapon has a choice. pace is the bot's speed as a share of a run.
func (t *trigger) shape(f *peer.Fire, w *rules.Weapon, now clock.Micros, pace float64) {
	if least, most := w.Powers(); most > least && (w.Charge > 0 || now < t.boostUntil) {
		f.Power = new(least + (most-least)*t.charged(w, now))
	}
	if w.MaxCone > w.Cone {
		f.Cone = new(w.Cone + (w.MaxCone-w.Cone)*min(1, runBloom*pace+t.bloomAt(now)))
	}
}

// pulled notes a shot.
func (t *trigger) pulled(w *rules.Weapon, now clock.Micros, random *rand.Rand) {
	t.bloom = min(1, t.bloomAt(now)+shotBloom)
	t.firedAt = now
	if t.volley == 0 {
		t.volley = max(1, w.Volley)
	}
	t.volley--
	t.used = true
	t.chooseDraw(w, random)
}

// chooseDraw decides how much of its charge the next shot waits for, and returns how long that takes.
func (t *trigger) chooseDraw(w *rules.Weapon, random *rand.Rand) clock.Micros {
	if w.Charge == 0 {
		return 0
	}
	t.draw = min(1, 0.3+random.Float64()) * min(1, longestDraw.Seconds()/w.Charge.Seconds())
	return clock.Micros(t.draw * float64(w.Charge))
}
