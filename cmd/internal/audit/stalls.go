package audit

import (
	"fmt"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/verify/record"
)

// A bad link stalls whatever its member is doing, so its stalls hold about the same share of shots as of time. A lag
// switch's hold far more. A shot is held if it came late and the poses stalled too; a lost one is only late.
const (
	lateBy = 80 * clock.Millisecond
	// volley is the least time between two shots that are sampled. Closer ones share their fate.
	volley = 200 * clock.Millisecond
	// stallMargin is by how much the share of shots may honestly exceed the share of time.
	stallMargin = 0.1
)

// stalls counts only the seconds in which a member's shots arrived, so that time in a lobby changes nothing.
type stalls struct {
	held             count
	seconds, stalled float64
	examples         []Example
}

// timing is one link since its last record.
type timing struct {
	measured  bool
	at        clock.Micros // of that record
	offset    clock.Micros
	sampledAt clock.Micros // the stamp of the last shot that was sampled
	late      count
	example   Example
}

func (m *incarnation) timeShot(arrival clock.Micros, shot *claim.Shot) {
	t := &m.timing
	if !t.measured || (shot.Time-t.sampledAt).Abs() < volley {
		return
	}
	t.sampledAt = shot.Time
	delay := arrival + t.offset - shot.Time
	if t.late.add(delay > lateBy); delay > lateBy {
		t.example = Example{shooter: m.Key, number: shot.Number}.measuring(delay.Millis(), lateBy.Millis(), "ms late")
	}
}

func (m *incarnation) timeLink(r *record.Record) {
	t, s := &m.timing, &m.stalls
	if t.late.of > 0 {
		s.held.of += t.late.of
		s.seconds += max(r.At-t.at, r.Stalled, 0).Seconds()
		s.stalled += max(r.Stalled, 0).Seconds()
	}
	if t.late.bad > 0 && r.Stalled > 0 {
		if s.held.bad += t.late.bad; len(s.examples) < maxExamples {
			s.examples = append(s.examples, t.example)
		}
	}
	*t = timing{measured: true, at: r.At, offset: r.Link.Offset, sampledAt: t.sampledAt}
}

func (s *stalls) trial() trial {
	share := s.stalled / max(s.seconds, 1)
	return trial{
		count: s.held, flag: FlagLagSwitch, rate: share + stallMargin, examples: s.examples,
		what: fmt.Sprintf("shots were held up in stalls of its traffic, which took %.0f%% of the time", 100*share),
	}
}
