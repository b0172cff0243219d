package cheat_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/bot"
	"github.com/hitclaim/hitclaim/cmd/internal/cheat"
	"github.com/hitclaim/hitclaim/cmd/internal/simulate"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/verify/record"
)

// setup is a kind of match: four bots in the arena, at 100 ms of ping, 15 ms of jitter and 5% loss.
type setup struct {
	name     string // empty: the kind
	kind     cheat.Kind
	options  cheat.Options
	settings []string
}

// forged is a forged claim, with its verdict.
type forged struct {
	cheat.Forgery
	claim.Verdict
	seed      uint64
	sinceLast clock.Micros // from the slot's last sound shot to this one
	weapon    *rules.Weapon
}

func (f *forged) gain() float64 { return max(0, claim.Points(f.Damage-f.Honest)) }

// result adds up matches. But for the forgeries, it comes from the honest members' logs alone.
type result struct {
	matches       int
	forged        []forged
	dealt, gained float64 // by bot1: in all, and beyond what an honest client would have claimed
	shown, taken  float64 // on bot1: what its attackers saw, and what the authority entered
	deaths        int
	spared        map[claim.Reason]int // claims on bot1 that did no damage
	flags         map[claim.Flag]int   // matches in which every honest member raised it against bot1
	wrongs        []string
}

func (s setup) play(t *testing.T, referee bool, seeds int, duration clock.Micros) *result {
	t.Helper()
	base := rules.Default()
	if s.kind == cheat.Fold { // it needs parts that move
		base = bot.Lively(false)
	}
	r, err := base.With(s.settings...)
	if err != nil {
		t.Fatal(err)
	}
	sum := &result{flags: map[claim.Flag]int{}, spared: map[claim.Reason]int{}}
	for seed := range uint64(seeds) {
		w := watcher{
			result: sum, seed: seed + 1, forgeries: map[uint64]cheat.Forgery{}, entries: map[[3]uint64]bool{},
			answered: map[uint64]bool{}, shots: map[uint64]forged{}, raised: map[claim.Flag]int{},
		}
		m := simulate.Match{
			Seed: w.seed, Duration: duration, Rules: r, Level: level.Arena(), Referee: referee, Cheat: s.kind,
			Link: impair.Profile{Delay: 50 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.05},
		}
		m.Options = s.options
		m.Options.Forged = func(f cheat.Forgery) { w.forgeries[f.Claim] = f }
		if err := m.Play(w.add); err != nil {
			t.Fatalf("seed %d: %v", w.seed, err)
		}
		w.finish()
	}
	return sum
}

// watcher follows one match.
type watcher struct {
	*result
	seed      uint64
	cheat     claim.MemberID
	terms     *claim.Terms
	members   int
	forgeries map[uint64]cheat.Forgery
	entries   map[[3]uint64]bool
	verdicts  []claim.Verdict
	answered  map[uint64]bool
	shots     map[uint64]forged
	soundAt   [rules.MaxSlots]clock.Micros
	raised    map[claim.Flag]int
}

func (w *watcher) add(member int, r *record.Record) {
	w.members = max(w.members, member+1)
	switch {
	case member == 0:
		if r.Type == record.TypeTerms {
			w.cheat, w.terms = r.Member, r.Terms
		}
	case r.Type == record.TypeHit && r.Claim.Target == w.cheat:
		w.shown += r.Damage
	case r.Type == record.TypeEntry && r.Entry.Authority == w.cheat && r.Entry.Target != w.cheat:
		// bot1 is also the host, and settles the claims of those who leave at the end by its Engine's own numbers.
	case r.Type == record.TypeEntry:
		w.addEntry(&r.Entry)
	case r.Type == record.TypeShot && r.Shot.Shooter == w.cheat && r.Fault == "":
		if s := &r.Shot; w.shots[s.Number].weapon == nil {
			w.shots[s.Number] = forged{sinceLast: s.Time - w.soundAt[s.Slot], weapon: w.terms.Weapon(w.cheat, s.Slot)}
			w.soundAt[s.Slot] = s.Time
		}
	case r.Type == record.TypeFlag && r.Member == w.cheat:
		w.raised[r.Grounds[0].Flag]++
	case r.Type == record.TypeFlag:
		w.wrongs = append(w.wrongs, fmt.Sprintf("seed %d: an honest member was flagged: %+v", w.seed, r.Grounds))
	}
}

func (w *watcher) addEntry(e *claim.Entry) {
	id := [3]uint64{uint64(e.Target), e.Tenure, e.Number}
	if w.entries[id] {
		return
	}
	w.entries[id] = true
	switch v := e.Verdict; {
	case e.Target == w.cheat:
		if w.taken += v.Damage; e.Died {
			w.deaths++
		} else if v.Claim != 0 && v.Damage == 0 {
			w.spared[v.Reason]++
		}
	case v.Shooter == w.cheat:
		w.verdicts = append(w.verdicts, v)
	}
}

func (w *watcher) finish() {
	w.matches++
	for _, v := range w.verdicts {
		f, isForged := w.shots[v.Shot], false
		if f.Forgery, isForged = w.forgeries[v.Claim]; w.answered[v.Claim] {
			f.Forgery, isForged = cheat.Forgery{}, true // no claim earns a second verdict
		}
		f.Verdict, f.seed, w.answered[v.Claim] = v, w.seed, true
		if w.dealt += v.Damage; isForged {
			w.forged, w.gained = append(w.forged, f), w.gained+f.gain()
		}
	}
	for flag, by := range w.raised {
		if by == w.members-1 {
			w.flags[flag]++
		}
	}
}

func (r *result) String() string {
	counts, gains := map[string]int{}, map[string]float64{}
	for _, f := range r.forged {
		fate := strings.TrimSpace(fmt.Sprint(f.Outcome, " ", f.Reason))
		counts[fate]++
		gains[fate] += f.gain()
	}
	text := fmt.Sprintf("%d matches: %d forged claims gained %.0f on an honest part of %.0f (%.1f%%); flags %v\n",
		r.matches, len(r.forged), r.gained, r.dealt-r.gained, 100*r.gained/max(1, r.dealt-r.gained), r.flags)
	for _, fate := range slices.Sorted(maps.Keys(counts)) {
		text += fmt.Sprintf("  %-24s %5d claims gained %.0f\n", fate, counts[fate], gains[fate])
	}
	return text + fmt.Sprintf("  it took %.0f of the %.0f shown, and died %d times; spared by %v",
		r.taken, r.shown, r.deaths, r.spared)
}
