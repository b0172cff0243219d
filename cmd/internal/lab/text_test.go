package lab

import (
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
)

func TestAMismatchIsGivenItsReason(t *testing.T) {
	type counts = map[claim.Reason]int
	for want, row := range map[string]Row{
		"-":          {Mode: rules.Victim, Reasons: counts{"mode": 100}},
		"mode":       {Mode: rules.Victim, MismatchPct: 40, LostPct: 5, Reasons: counts{"mode": 95}},
		"lost":       {Mode: rules.Victim, MismatchPct: 6, LostPct: 5, Reasons: counts{"mode": 95}},
		"rewind_cap": {Mode: rules.Shooter, MismatchPct: 30, Reasons: counts{"rewind_cap": 60, "backtrack": 2}},
	} {
		row.Shots = 100
		result := Result{Rows: []Row{row, {MismatchPct: 1}}}
		if line := strings.Split(result.Text(), "\n")[1]; !strings.HasSuffix(line, " "+want) {
			t.Errorf("%q does not end in %q", line, want)
		}
		if noted := strings.Contains(result.SVG(), "past_cap=exposed"); noted != (want == "rewind_cap") {
			t.Errorf("%s: the picture's note on the cap is there: %v", want, noted)
		}
	}
}
