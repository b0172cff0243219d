package contract

import (
	"errors"
	"slices"
	"sync"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
)

func newRecorder(t *testing.T, attacks, samplesEach int) *Recorder {
	t.Helper()
	r, err := NewRecorder(attacks, samplesEach)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestRecorderLimits(t *testing.T) {
	for _, size := range [][2]int{{0, 1}, {1, 0}, {maxAttacks + 1, 1}, {1, maxSamplesEach + 1}, {maxAttacks, 257}} {
		if _, err := NewRecorder(size[0], size[1]); !errors.Is(err, claim.ErrLimit) {
			t.Errorf("%v: %v", size, err)
		}
	}
}

func TestNilRecorderIsOff(t *testing.T) {
	var r *Recorder
	if r.Watch("m", 1, 0, 1) != nil || r.Add(Sample{}) || r.Samples(nil) != nil {
		t.Error("a nil Recorder did something")
	}
}

func TestEvictedAttackLeavesItsSuccessorAlone(t *testing.T) {
	r := newRecorder(t, 2, 4)
	rocket, sword := r.Watch("m", 1, 100, 1), r.Watch("m", 2, 110, 2)
	rocket.Probe(claim.Probe{Frame: 1})
	rifle := r.Watch("m", 3, 120, 4)
	rifle.Probe(claim.Probe{Target: 7, Length: 9, Distance: 5})
	rocket.Probe(claim.Probe{Frame: 30, Target: 8})
	sword.Probe(claim.Probe{Frame: 11})
	own := Sample{Match: "m", Attack: 2, Frame: 122, Target: 1 << 40}
	if !r.Add(own) || r.Add(Sample{Match: "m", Attack: 1}) || r.Add(Sample{Match: "other", Attack: 2}) {
		t.Error("Add must take samples of the attacks held, and no others")
	}
	want := []Sample{
		{Match: "m", Attack: 2, Frame: 121, Mask: 2},
		own,
		{Match: "m", Attack: 3, Frame: 120, Mask: 4, Target: 7, Distance: 9, HitDistance: 5},
	}
	if got := r.Samples(nil); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestFullAttackEndsInOverflow(t *testing.T) {
	r := newRecorder(t, 1, 3)
	for probes, want := range map[int]Class{3: "", 4: Overflow, 50: Overflow} {
		w := r.Watch("", 1, 0, 1)
		for frame := range probes {
			w.Probe(claim.Probe{Frame: frame, Target: 7, Duplicate: frame > 0})
		}
		samples := r.Samples(nil)
		if got := classes(Check(samples, Hits(1, 7))); got != string(want) || len(samples) != min(probes, 4) {
			t.Errorf("%d probes: %d samples, failures %q", probes, len(samples), got)
		}
	}
}

func TestRecorderDoesNotAllocate(t *testing.T) {
	r, dst := newRecorder(t, 4, 2), make([]Sample, 0, 12)
	allocs := testing.AllocsPerRun(100, func() {
		w := r.Watch("m", 1, 0, 1)
		for range 4 {
			w.Probe(claim.Probe{})
			r.Add(Sample{Match: "m", Attack: 1})
		}
		dst = r.Samples(dst[:0])
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func TestRecorderIsSafeForConcurrentUse(t *testing.T) {
	r := newRecorder(t, 3, 8)
	var group sync.WaitGroup
	for n := range uint64(4) {
		group.Go(func() {
			for range 200 {
				r.Watch("m", n, 0, 1).Probe(claim.Probe{Target: claim.MemberID(n)})
				if slices.ContainsFunc(r.Samples(nil), func(s Sample) bool { return s.Target != s.Attack }) {
					t.Error("a sample is under another's attack")
				}
			}
		})
	}
	group.Wait()
}
