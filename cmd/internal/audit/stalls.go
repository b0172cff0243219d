package audit

import (
	"fmt"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/cmd/internal/percentile"
	"github.com/hitclaim/hitclaim/verify/record"
)

// A bad link stalls whatever its member is doing. A lag switch is thrown either before an attack, so that stalls hold
// far more of the shots than of the time, or by the trigger, so that they begin with a shot far more often than chance.
const (
	// lateBy is the delay from which a shot was held, if the poses stalled too. A shot that is lost is only late.
	lateBy = 80 * clock.Millisecond
	// volley is the least time between two shots that are sampled. Closer ones share their fate.
	volley = 200 * clock.Millisecond
	// A stall of at least leastStall began with a shot if it began within onset of the shot's stamp.
	leastStall = 250 * clock.Millisecond
	onset      = 45 * clock.Millisecond
	// How far honest play may exceed chance, in the share of shots that are held and of stalls that begin with one.
	heldMargin  = 0.1
	onsetMargin = 0.02
	// timedShots is how many of the latest shots give a link's usual delay, and the most that count in one second.
	timedShots = 32
)

// stalls counts only the seconds in which a member's shots arrived, so that time in a lobby changes nothing.
type stalls struct {
	held, begun               samples
	seconds, stalled, nearing float64 // in all; in stalls; within onset of a shot
}

// timing is one link's latest shots.
type timing struct {
	shots     [timedShots]timedShot
	count     int          // ever
	fresh     int          // since the last link record
	at        clock.Micros // of that record, or 0
	last      clock.Micros // the stamp of the last shot that was looked at
	sampledAt clock.Micros // and that was sampled
}

type timedShot struct {
	number  uint64
	stamp   clock.Micros
	transit clock.Micros // its arrival less its stamp, and so the difference of two clocks as well
}

func (t *timing) add(arrival clock.Micros, shot *claim.Shot) {
	t.shots[t.count%timedShots] = timedShot{shot.Number, shot.Time, arrival - shot.Time}
	t.count, t.fresh = t.count+1, min(t.fresh+1, timedShots)
}

// usual returns the lower quartile of the transits. The link's own offset is a mean, which the stalls drag along.
func (t *timing) usual() clock.Micros {
	transits := make([]clock.Micros, min(t.count, timedShots))
	for i := range transits {
		transits[i] = t.shots[i].transit
	}
	return percentile.Of(transits, percentile.Above(0.25))
}

func (m *incarnation) timeLink(r *record.Record) {
	t, s := &m.timing, &m.stalls
	fresh, since, stalled := t.fresh, t.at, max(r.Stalled, 0)
	if t.fresh, t.at = 0, r.At; fresh == 0 || since == 0 {
		return
	}
	s.seconds += max(r.At-since, stalled).Seconds()
	s.stalled += stalled.Seconds()
	usual := t.usual()
	var released []clock.Micros // when the late shots came, as the stamp of one that came then and was not late
	for i := t.count - fresh; i < t.count; i++ {
		shot := &t.shots[i%timedShots]
		delay, e := shot.transit-usual, Example{shooter: m.Key, number: shot.number}
		s.nearing += min((shot.stamp - t.last).Abs(), 2*onset).Seconds()
		if t.last = shot.stamp; delay > lateBy {
			released = append(released, shot.stamp+delay)
		}
		if (shot.stamp - t.sampledAt).Abs() >= volley {
			t.sampledAt = shot.stamp
			s.held.add(stalled > 0 && delay > lateBy, e.measuring(delay.Millis(), lateBy.Millis(), "ms late"))
		}
	}
	if stalled >= leastStall {
		number, off := t.trigger(released, stalled)
		e := Example{shooter: m.Key, number: number}
		s.begun.add(number != 0, e.measuring(off.Millis(), stalled.Millis(), unitStall))
	}
}

// trigger returns the shot with which a stall began, or 0. The logs give only a stall's length, so its end is taken
// from the shots that it held. The trigger need not be among them, since it may have left just before.
func (t *timing) trigger(released []clock.Micros, length clock.Micros) (number uint64, off clock.Micros) {
	if len(released) == 0 {
		return 0, 0
	}
	began := percentile.Of(released, percentile.Median) - length
	for _, shot := range t.shots {
		if off = (shot.stamp - began).Abs(); off <= onset && shot.number != 0 {
			return shot.number, off
		}
	}
	return 0, 0
}

func (s *stalls) trials() []trial {
	stalled, chance := s.stalled/max(s.seconds, 1), s.nearing/max(s.seconds, 1)
	return []trial{{
		samples: s.held, flag: FlagLagSwitch, rate: stalled + heldMargin,
		what: fmt.Sprintf("shots were held up in stalls of its traffic, which took %.0f%% of the time", 100*stalled),
	}, {
		samples: s.begun, flag: FlagLagSwitch, rate: chance + onsetMargin,
		what: fmt.Sprintf("stalls of its traffic began with a shot, where chance gives %.0f%%", 100*chance),
	}}
}
