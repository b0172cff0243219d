package contract

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim/contract/internal/picture"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// burst returns where a projectile ended, or nil, and how many of the samples come before its splash. The judge writes
// a flight as one sample a frame that touches nothing, and one more for each bounce. Then comes one from the burst to
// each body in the splash.
func (e *evidence) burst() (b *picture.Burst, flight int) {
	all := e.samples
	if flight = slices.IndexFunc(all, func(s Sample) bool { return !s.empty() }); flight < 0 {
		flight = len(all)
	}
	if flight == 0 {
		return nil, len(all)
	}
	b = &picture.Burst{At: all[flight-1].end()}
	for i := 1; i < flight; i++ {
		if all[i].Frame == all[i-1].Frame {
			b.Bounces = append(b.Bounces, all[i].Origin)
		}
	}
	if e.stage != nil {
		if w := e.stage.attack(all[0].Attack).weapon; w.Kind == rules.Projectile {
			b.Reach = w.Radius + w.Splash
			return b, flight
		}
	} else if flight < len(all) && isFlight(all[:flight]) && isSplash(all[flight:], all[flight-1]) {
		b.Reach = all[flight].Distance
		return b, flight
	}
	return nil, len(all)
}

// isFlight reports whether samples make one unbroken line, a frame at a time. It may end at rest.
func isFlight(samples []Sample) bool {
	for i, s := range samples[1:] {
		if last := samples[i]; s.Frame > last.Frame+1 || !s.continues(last) {
			return false
		}
	}
	return true
}

func isSplash(samples []Sample, last Sample) bool {
	return !slices.ContainsFunc(samples, func(s Sample) bool {
		return s.empty() || s.Frame != last.Frame || s.Distance != samples[0].Distance || !s.continues(last)
	})
}

func (s *Sample) empty() bool { return s.Target == 0 && !s.Overflow }

func (s *Sample) end() geom.Vec { return s.Origin.Add(s.Direction.Unit().Scale(s.Distance)) }

// continues allows for the rounding of a burst's point. A sample with no geometry continues nothing.
func (s *Sample) continues(last Sample) bool {
	return last.Direction != (geom.Vec{}) && s.Origin.Dist(last.end()) <= 1e-6*(s.Origin.Len()+last.Distance)
}
