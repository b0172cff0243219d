package replay

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim/clock"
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
	slices.Sort(times)
	return times[(len(times)-1)/2]
}

// plausible keeps sums of times from overflowing.
func plausible(t clock.Micros) bool { return -clock.Max <= t && t <= clock.Max }

func (r *reading) warnOfTime(writer string) {
	r.warn("the log of %q has times that are out of line with the rest, which were skipped", brief(writer))
}
