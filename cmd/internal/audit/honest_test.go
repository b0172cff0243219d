package audit

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/bot"
	"github.com/hitclaim/hitclaim/cmd/internal/pace"
	"github.com/hitclaim/hitclaim/cmd/internal/simulate"
	"github.com/hitclaim/hitclaim/cmd/internal/testenv"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/record"
)

var honestMatches = flag.Uint64("matches", 6, "how many honest matches to play")

const worstJitter = 45 * time.Millisecond

// honestRules returns the rules of a match. The seeds take the defaults, bodies that are animated and the examples in turn.
func honestRules(t *testing.T, seed uint64) *rules.Rules {
	t.Helper()
	switch name := [...]string{"default", "animated", "arena", "tactical", "hero"}[seed%5]; name {
	case "default":
		return rules.Default()
	case "animated":
		return bot.Lively(false)
	default:
		r, err := rules.Load("../../../docs/examples/rules/" + name + ".toml")
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
}

// honestMatch draws a match from its seed. Every third has the worst jitter, and half of the rest have a key changed.
// Up to four of its bots have the frames of a real machine.
func honestMatch(t *testing.T, seed uint64) simulate.Match {
	random := rand.New(rand.NewPCG(seed, 0))
	m := match(seed, "", impair.Profile{
		Delay:  time.Duration(random.Int64N(161)) * time.Millisecond,
		Jitter: time.Duration(random.Int64N(46)) * time.Millisecond,
		Loss:   float64(random.IntN(21)) / 100,
	})
	m.Referee, m.Rules = random.IntN(4) == 0, honestRules(t, seed)
	settings := []string{
		"mode=lead", "mode=victim", "mode=shadow", "mode=server", "exact_view=false", "past_cap=exposed",
	}
	if seed%3 == 0 {
		m.Link.Jitter = worstJitter
	} else if i := random.IntN(2 * len(settings)); i < len(settings) {
		m.Rules = changed(t, m.Rules, settings[i])
		m.Referee = m.Referee || m.Rules.Mode == rules.Server
	}
	for range random.IntN(5) {
		m.Paces = append(m.Paces, pace.Any(random))
	}
	return m
}

// fates counts authorities' verdicts on claims inside the cap, by reason.
type fates struct {
	sync.Mutex
	counts map[claim.Reason]uint64
}

func (f *fates) add(r *record.Record) {
	v := &r.Ruling
	if r.Type == record.TypeRuling && r.As == record.Authority && v.Claim != 0 &&
		(v.Age <= v.Figures.RewindCap || v.Figures.RewindCap == 0) {
		f.Lock()
		defer f.Unlock()
		f.counts[v.Reason]++
	}
}

func (f *fates) String() string {
	accepted, wrongLife := f.counts[""], f.counts[claim.ReasonWrongLife]
	others, failed := map[claim.Reason]uint64{}, uint64(0)
	for reason, n := range f.counts {
		if reason != "" && reason != claim.ReasonWrongLife {
			others[reason], failed = n, failed+n
		}
	}
	all := accepted + wrongLife + failed
	share := func(n uint64) float64 { return 100 * float64(n) / float64(max(all, 1)) }
	return fmt.Sprintf("of %d claims inside the cap, %d (%.3f%%) were rejudged or refused [%s], "+
		"and %d more (%.2f%%) for wrong_life", all, failed, share(failed), listed(others, nil), wrongLife, share(wrongLife))
}

// census adds up honest matches.
type census struct {
	sync.Mutex
	matches, claims, pierced int
	slights                  map[string]int
}

func (c *census) add(t *testing.T, r *record.Record) {
	if r.Type == record.TypePose {
		return
	}
	c.Lock()
	defer c.Unlock()
	if r.Type == record.TypeHit {
		c.claims++
	}
	if r.Ruling.Figures.Pierced != 0 {
		c.pierced++
		t.Logf("claim %d of member %d seemed to pass through body %d", r.Claim.Number, r.Ruling.Shooter, r.Ruling.Figures.Pierced)
	}
	if what := testenv.Slight(r); what != "" {
		c.slights[what]++
		t.Errorf("%s at %v: member %d, %+v, %+v", what, r.At, r.Member, r.Doubt, r.Ruling.Verdict)
	}
}

// newCensus returns one that is logged when the test ends.
func newCensus(t *testing.T) *census {
	c := &census{slights: map[string]int{}}
	t.Cleanup(func() {
		t.Logf("Of %d claims in %d matches, %d seemed to a body's owner to pass through it. Flags, accusations, custodies "+
			"and refusals as forged: %v", c.claims, c.matches, c.pierced, c.slights)
	})
	return c
}

// wantInnocent plays a match, in which nobody may be treated as a cheat. also sees each record too.
func (c *census) wantInnocent(t *testing.T, m simulate.Match, also func(*record.Record)) {
	t.Helper()
	m.Heard = func(member int, e *peer.Event) {
		if e.Kind == peer.EventBeyondRules && (e.Beyond.Key == verify.KeyThroughWalls || strings.HasSuffix(e.Beyond.Key, ".parts")) {
			t.Errorf("bot%d was told %+v", member+1, e.Beyond)
		}
	}
	r := hear(t, m, func(r *record.Record) {
		c.add(t, r)
		if also != nil {
			also(r)
		}
	})
	c.Lock()
	c.matches++
	c.Unlock()
	if wantFlagged(t, r); t.Failed() || len(r.Notes())+len(r.Warnings) > 0 {
		t.Logf("%v each way, %v jitter, %g loss, referee %t: %q %q",
			m.Link.Delay, m.Link.Jitter, m.Link.Loss, m.Referee, r.Notes(), r.Warnings)
	}
}

func TestNoHonestPlayerIsFlagged(t *testing.T) {
	worst := fates{counts: map[claim.Reason]uint64{}}
	t.Cleanup(func() { t.Logf("At %v of jitter, %v.", worstJitter, &worst) })
	all := newCensus(t)
	matches := *honestMatches
	if testenv.Race() {
		matches = 1
	}
	for seed := *firstSeed; seed < *firstSeed+matches; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			m, also := honestMatch(t, seed), worst.add
			if m.Link.Jitter != worstJitter {
				also = nil
			}
			if testenv.Race() {
				m.Duration = 10 * clock.Second
			}
			all.wantInnocent(t, m, also)
		})
	}
}

func TestNoHonestPlayerIsFlaggedOnTraces(t *testing.T) {
	testenv.SkipUnderRace(t)
	all := newCensus(t)
	for _, path := range testenv.Traces(t) {
		trace, err := impair.LoadTrace(path)
		if err != nil {
			t.Fatal(err)
		}
		for seed := *firstSeed; seed < *firstSeed+*cheatSeeds; seed++ {
			t.Run(fmt.Sprintf("%s/%d", filepath.Base(path), seed), func(t *testing.T) {
				t.Parallel()
				m := match(seed, "", impair.Profile{Trace: trace})
				m.Duration = 100 * clock.Second // the whole of the two that stall
				all.wantInnocent(t, m, nil)
			})
		}
	}
}
