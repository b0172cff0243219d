package people

import (
	"testing"

	"github.com/hitclaim/hitclaim/cmd/internal/audit"
	"github.com/hitclaim/hitclaim/cmd/internal/logs"
	"github.com/hitclaim/hitclaim/cmd/internal/summary"
	"github.com/hitclaim/hitclaim/cmd/internal/testenv"
	"github.com/hitclaim/hitclaim/verify/record"
)

// count is what became of the hits that were shown on living targets.
type count struct{ shown, landed int }

// examine reads the logs of one replay. It fails the test if anything was lost, or anyone treated as a cheat.
func examine(t *testing.T, dir string, players []*player) count {
	t.Helper()
	var shots, tooSoon, withheld int
	for _, p := range players {
		if p.err != nil {
			t.Errorf("%s: %v", p.name, p.err)
		}
		shots += p.shots
		tooSoon += p.tooSoon
	}
	s, err := summary.Dir(dir, "")
	if err != nil {
		t.Fatal(err)
	}
	if s.Lost > 0 || len(s.Broken) > 0 || s.SeenHits == 0 {
		t.Errorf("of %d hits, %d were lost; broken: %q", s.SeenHits, s.Lost, s.Broken)
	}
	report, err := audit.Dir(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range report.Flagged() {
		t.Errorf("%s is flagged: %+v", p.Name, p.Evidence)
	}
	_, err = logs.Read(dir, func(h record.Header) func(*record.Record) {
		return func(r *record.Record) {
			if what := testenv.Slight(r); what != "" {
				t.Errorf("%s logged: %s, %+v, %+v, %+v", h.Name, what, r.Grounds, r.Doubt, r.Ruling.Verdict)
			}
			if r.Ruling.Figures.Pierced != 0 {
				t.Logf("to %s, claim %d of member %d seemed to pass through its body", h.Name, r.Claim.Number, r.Ruling.Shooter)
			}
			if r.Type == record.TypeWithheld {
				withheld++
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	c := count{shown: s.SeenHits - s.Moot, landed: s.Matched}
	t.Logf("%d of %d hits landed as shown, and %d were withheld; %d of %d shots were too soon; reasons %v",
		c.landed, c.shown, withheld, tooSoon, shots, s.Reasons)
	return c
}
