package audit

import (
	"fmt"
	"slices"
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

var rough = impair.Profile{Delay: 50 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.05}

func match(seed uint64, kind cheat.Kind, link impair.Profile) simulate.Match {
	m := simulate.Match{Seed: seed, Duration: 60 * clock.Second, Level: level.Arena(), Link: link, Cheat: kind}
	if kind == cheat.Fold { // it needs parts that move
		m.Rules = bot.Lively(false)
	}
	return m
}

func with(t testing.TB, settings ...string) *rules.Rules {
	t.Helper()
	return changed(t, rules.Default(), settings...)
}

func changed(t testing.TB, base *rules.Rules, settings ...string) *rules.Rules {
	t.Helper()
	// Server mode is valid only with a referee's key. A match that has a referee puts in the real one.
	if slices.Contains(settings, "mode=server") {
		settings = append(settings, "referee="+claim.Key{1}.String())
	}
	r, err := base.With(settings...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// hear audits a match as it is played, with no files between. also sees each record too.
func hear(t testing.TB, m simulate.Match, also func(*record.Record)) *Report {
	t.Helper()
	var logs []*witness
	err := m.Play(func(member int, r *record.Record) {
		if r.Type == record.TypeHeader {
			logs = append(logs, newWitness(fmt.Sprint(member), *r.Header))
			return
		}
		if logs[member].add(r); also != nil {
			also(r)
		}
	})
	if err != nil {
		t.Errorf("seed %d: %v", m.Seed, err)
	}
	var h hearing
	for _, w := range logs {
		h.take(w)
	}
	report, err := h.report()
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func flagged(r *Report) (names []string) {
	for _, p := range r.Flagged() {
		names = append(names, p.Name)
	}
	return names
}

func wantFlagged(t *testing.T, r *Report, names ...string) {
	t.Helper()
	if got := flagged(r); !slices.Equal(got, names) {
		t.Errorf("flagged %v, want %v:\n%s", got, names, r.Text())
	}
}

func wantFlag(t *testing.T, r *Report, flag claim.Flag) {
	t.Helper()
	if wantFlagged(t, r, "bot1"); !t.Failed() && !slices.Contains(r.Players[0].Flags, flag) {
		t.Errorf("bot1 is not flagged for %s:\n%s", flag, r.Text())
	}
}
