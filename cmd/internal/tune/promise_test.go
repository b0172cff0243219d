package tune

import (
	"flag"
	"path/filepath"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/simulate"
	"github.com/hitclaim/hitclaim/cmd/internal/testenv"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/verify/record"
)

var (
	tuneFor  = flag.Duration("tune.shadow", 30*time.Second, "length of each match that is tuned from")
	freshFor = flag.Duration("tune.fresh", 20*time.Second, "length of each fresh match")
	keep     = flag.Float64("tune.keep", DefaultKeep, "share to tune for")
	allLinks = flag.Bool("tune.all", false, "try every link, and the traces in $HITCLAIM_TEST_DATA")
)

func link(pingMs, jitterMs int, lossPct float64) impair.Profile {
	ping, jitter := time.Duration(pingMs)*time.Millisecond, time.Duration(jitterMs)*time.Millisecond
	return impair.Profile{Delay: ping / 2, Jitter: jitter, Loss: lossPct / 100}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func with(settings ...string) *rules.Rules { return must(rules.Default().With(settings...)) }

// matchLogs holds each member's records, but for most of the poses.
type matchLogs [][]record.Record

func play(t *testing.T, m simulate.Match) (l matchLogs) {
	t.Helper()
	if err := m.Play(func(member int, r *record.Record) {
		if member == len(l) {
			l = append(l, nil)
		}
		if last := len(l[member]) - 1; r.Type == record.TypePose && l[member][last].Type == record.TypePose {
			l[member] = l[member][:last]
		}
		l[member] = append(l[member], *r)
	}); err != nil {
		t.Fatal(err)
	}
	return l
}

func (l matchLogs) evidence() *evidence {
	g := newReading()
	for _, records := range l {
		add := g.open(record.Header{})
		for i := range records {
			add(&records[i])
		}
	}
	return g.evidence(nil)
}

func (l matchLogs) tune(t *testing.T, exclude ...string) *Result {
	t.Helper()
	r, err := l.evidence().tune(Options{Keep: *keep, Exclude: exclude})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestThePromiseHoldsInAFreshMatch(t *testing.T) {
	testenv.SkipUnderRace(t)
	for _, c := range []struct {
		name     string
		link     impair.Profile
		settings []string
		always   bool
	}{
		{name: "0ms", link: link(0, 0, 0)},
		{name: "40ms_5ms_1%", link: link(40, 5, 1)},
		{name: "100ms_15ms_5%", link: link(100, 15, 5), always: true},
		{name: "100ms_0ms_20%", link: link(100, 0, 20)},
		{name: "160ms_45ms_0%", link: link(160, 45, 0)},
		{name: "320ms_45ms_20%", link: link(320, 45, 20), always: true},
		{name: "320ms_15ms_5%_exposed", link: link(320, 15, 5), settings: []string{"past_cap=exposed"}},
	} {
		if c.always || *allLinks {
			t.Run(c.name, func(t *testing.T) { checkPromise(t, c.link, c.settings) })
		}
	}
	t.Run("traces", func(t *testing.T) {
		if !*allLinks {
			t.Skip("give -tune.all")
		}
		for _, path := range testenv.Traces(t) {
			t.Run(filepath.Base(path), func(t *testing.T) {
				checkPromise(t, impair.Profile{Trace: must(impair.LoadTrace(path))}, nil)
			})
		}
	})
}

// checkPromise counts every fresh claim on a life that had not ended, but for those too old for any limit.
func checkPromise(t *testing.T, p impair.Profile, settings []string) {
	m := simulate.Match{Seed: 1, Duration: clock.Of(*tuneFor), Link: p, Level: level.Arena()}
	m.Rules = with(append(settings, "mode=shadow")...)
	shadow := play(t, m)
	all, one := shadow.tune(t), shadow[:1].tune(t)
	results := map[string]*Result{"all logs": all}
	if *allLinks {
		results["one log"] = one
	}
	for from, r := range results {
		m.Seed, m.Duration, m.Rules = 2, clock.Of(*freshFor), with(r.Settings...)
		claims, hopeless, lost := 0, 0, map[claim.Reason]int{}
		if err := m.Play(func(_ int, r *record.Record) {
			switch reason := r.Ruling.Reason; {
			case r.As != record.Authority || reason == claim.ReasonWrongLife:
			case r.Ruling.Age.Millis() > ceilings[maxRewind]:
				hopeless++
			default:
				claims++
				lost[reason]++
			}
		}); err != nil {
			t.Fatal(err)
		}
		reached := 100 * float64(lost[""]) / float64(claims)
		delete(lost, "")
		t.Logf("%s: %d honest, unkeepable %v: promised %g%%, reached %.3f%% of %d, lost %v, %d too old to count; %s",
			from, r.Honest, r.Unkeepable, r.PromisedPct, reached, claims, lost, hopeless, r.Settings[:6])
		if claims == 0 || reached < r.PromisedPct {
			t.Errorf("the promise from %s was broken", from)
		}
	}
}
