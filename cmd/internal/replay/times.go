package replay

import (
	"math"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/cmd/internal/percentile"
	"github.com/hitclaim/hitclaim/cmd/internal/recorded"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/record"
)

const (
	// leap is how far apart two times may be and still agree. A log is only roughly in order: a ruling is dated at its
	// claim's arrival, up to 3 s before it is written.
	leap = 5 * clock.Second
	// longestWait is how far a log's first record, with none before it to vouch for it, may precede the rest.
	longestWait = 600 * clock.Second
	witnesses   = 8 // how many later records decide whether a leap was real
)

// sieve passes on one log's records, less those whose time is out of line. A record that leaps is held until those
// after it show whether the writer was only silent for a while.
type sieve struct {
	pass    func(*record.Record)
	misfit  func()
	held    []record.Record
	last    clock.Micros // of the latest that was passed
	started bool
}

func (s *sieve) follows(t clock.Micros) bool { return s.started && (t-s.last).Abs() <= leap }

func (s *sieve) add(rec *record.Record) {
	if len(s.held) == 0 && s.follows(rec.At) {
		s.keep(rec)
		return
	}
	s.held = append(s.held, *rec)
	for len(s.held) > witnesses || len(s.held) > 0 && s.follows(s.held[0].At) {
		s.settle()
	}
}

// flush ends the log.
func (s *sieve) flush() {
	for len(s.held) > 0 {
		s.settle()
	}
}

func (s *sieve) keep(rec *record.Record) {
	s.last, s.started = rec.At, true
	s.pass(rec)
}

// settle keeps or skips the first record that is held.
func (s *sieve) settle() {
	rec := &s.held[0]
	s.held = s.held[1:]
	from, to := s.last, s.last
	if len(s.held) > 0 {
		to = medianTime(s.held)
	} else if !s.started {
		to = rec.At
	}
	earliest := from - leap
	if !s.started {
		from, earliest = to, to-longestWait
	}
	if earliest <= rec.At && rec.At <= max(from, to)+leap {
		s.keep(rec)
		return
	}
	s.misfit()
	if rec.Type == record.TypeTerms { // what follows cannot be read without them
		rec.At = from
		s.keep(rec)
	}
}

func medianTime(records []record.Record) clock.Micros {
	times := make([]clock.Micros, len(records))
	for i := range records {
		times[i] = records[i].At
	}
	return percentile.Of(times, percentile.Median)
}

// plausible keeps sums of times from overflowing.
func plausible(t clock.Micros) bool { return -clock.Max <= t && t <= clock.Max }

func (r *reading) warnOfTime(writer string) {
	r.fold.Warn("the log of %q has times that are out of line with the rest, which were skipped", recorded.Clip(writer))
}

// pair is the writer of a log and a member that it had a link to.
type pair struct{ writer, other *Member }

// mean is that of how far the other's clock was ahead of the writer's, in microseconds.
type mean struct {
	sum, count float64
	lead       int // how many more offsets have agreed with it than not
}

// add leaves out an offset that disagrees with most before it, and starts again if most disagree with the first.
func (m *mean) add(offset float64) (agrees bool) {
	agrees = m.count == 0 || math.Abs(offset-m.sum/m.count) <= float64(leap)
	switch {
	case agrees:
		*m = mean{m.sum + offset, m.count + 1, m.lead + 1}
	case m.lead > 1:
		m.lead--
	default:
		*m = mean{offset, 1, 1}
	}
	return agrees
}

// addLink takes the way here, which a link's offset lacks, to be half of the round trip.
func (r *reading) addLink(writer, other *Member, link verify.Link) {
	if other != nil && link.Offset != 0 && plausible(link.Offset) && plausible(link.RoundTrip) {
		m := r.offsets[pair{writer, other}]
		if !m.add(float64(link.Offset + link.RoundTrip/2)) {
			r.warnOfTime(writer.Name)
		}
		r.offsets[pair{writer, other}] = m
	}
}

// ahead returns how far b's clock is ahead of a's, by the logs of both.
func (r *reading) ahead(a, b *Member) (by clock.Micros, known bool) {
	there, back := r.offsets[pair{a, b}], r.offsets[pair{b, a}]
	if there.count+back.count == 0 {
		return 0, false
	}
	return clock.Micros((there.sum - back.sum) / (there.count + back.count)), true
}

// align gives each member's clock its shift. Members that never met are joined through those that met both.
func (r *reading) align() {
	started := false
	for _, root := range r.match.Members {
		if root.aligned || !root.logged {
			continue
		}
		if started {
			r.fold.Warn("no logged link leads to %q, so its log is taken to start with the match", root.Name)
		}
		started = true
		group := r.spread(root)
		start := root.first
		for _, m := range group {
			if m.logged {
				start = min(start, m.first+m.shift)
			}
		}
		for _, m := range group {
			if m.shift -= start; m.logged {
				r.match.Duration = max(r.match.Duration, m.last+m.shift)
			}
		}
	}
}

// spread puts all that links lead to on the root's clock, each by the fewest links, and returns them.
func (r *reading) spread(root *Member) []*Member {
	root.aligned = true
	group := []*Member{root}
	for i := 0; i < len(group); i++ {
		for _, m := range r.match.Members {
			if by, known := r.ahead(group[i], m); known && !m.aligned {
				m.aligned, m.shift = true, group[i].shift-by
				group = append(group, m)
			}
		}
	}
	return group
}
