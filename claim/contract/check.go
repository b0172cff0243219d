package contract

import (
	"cmp"
	"slices"

	"github.com/hitclaim/hitclaim/claim/geom"
)

// Check returns every way in which the samples break the contracts. Samples may come in any order of frames; within one
// frame, hits count in the order given.
func Check(samples []Sample, contracts ...Contract) Failures {
	var failures Failures
	found := sortOut(samples)
	for _, c := range contracts {
		failures = append(failures, found.check(c)...)
	}
	return failures
}

// evidence is all that is known of one attack in one match.
type evidence struct {
	match   string
	samples []Sample // by frame
	blows   []blow   // only from a scenario
	stage   *stage   // only from a scenario
}

// blow is what a hit did, which a sample does not say.
type blow struct {
	frame   int
	target  uint64
	parts   []string // several, if pellets hit several
	damage  float64
	heals   bool
	bounces int      // of a projectile
	burst   geom.Vec // the same
}

// archive holds the evidence of each attack, a match at a time.
type archive map[uint64][]*evidence

func sortOut(samples []Sample) archive {
	type key struct {
		match  string
		attack uint64
	}
	found, index := archive{}, map[key]*evidence{}
	for _, s := range samples {
		e := index[key{s.Match, s.Attack}]
		if e == nil {
			e = &evidence{match: s.Match}
			index[key{s.Match, s.Attack}], found[s.Attack] = e, append(found[s.Attack], e)
		}
		e.samples = append(e.samples, s)
	}
	for _, e := range index {
		slices.SortStableFunc(e.samples, func(a, b Sample) int { return cmp.Compare(a.Frame, b.Frame) })
	}
	return found
}

func (found archive) check(c Contract) Failures {
	var (
		failures Failures
		checked  bool
	)
	for _, e := range found[c.attack] {
		if c.match == "" || c.match == e.match {
			t := trial{Contract: c, evidence: e}
			t.run()
			failures, checked = append(failures, t.failures...), true
		}
	}
	if checked {
		return failures
	}
	t := trial{Contract: c, evidence: &evidence{match: c.match}}
	t.unsampled(found)
	return t.failures
}

// frames returns the frame of each sample that passes a test.
func (e *evidence) frames(test func(*Sample) bool) (frames []int) {
	for i := range e.samples {
		if test(&e.samples[i]) {
			frames = append(frames, e.samples[i].Frame)
		}
	}
	return frames
}

// struck returns the targets that were hit, in the order of their first hits.
func (e *evidence) struck() (targets []uint64) {
	seen := map[uint64]bool{}
	for i := range e.samples {
		if s := &e.samples[i]; s.hit() && !seen[s.Target] {
			targets, seen[s.Target] = append(targets, s.Target), true
		}
	}
	return targets
}

// swept returns the frames that have samples, of which there must be some.
func (e *evidence) swept() span { return span{e.samples[0].Frame, e.samples[len(e.samples)-1].Frame} }

func (s *Sample) hit() bool { return s.Target != 0 && !s.Duplicate }
