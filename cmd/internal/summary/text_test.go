package summary

import (
	"testing"

	"github.com/hitclaim/hitclaim/claim/rules"
)

func TestText(t *testing.T) {
	s := Summary{
		Shots: 300, SeenHits: 200, Matched: 150, Mismatched: 30, Lost: 11, Moot: 9, UnseenHits: 4, LedgersAgree: true,
		Modes: map[rules.Mode]int{rules.Victim: 200, rules.Lead: 100}, LostByMode: map[rules.Mode]int{rules.Victim: 11},
		VerdictMs: Percentiles{P50: 99.6, P99: 140},
		Players: []Player{
			{Name: "a\x1b[2J", Left: true, Kills: 1, Deaths: 12, DamageShown: 240, DamageDealt: 200},
			{Name: "bo", Kills: 12, Deaths: 1, DamageShown: 2600, DamageDealt: 2500},
		},
		Warnings: []string{"a gap"},
	}
	const want = `PLAYER             KILLS  DEATHS  DAMAGE SHOWN  DAMAGE DEALT
bo                    12       1          2600          2500
"a\x1b[2J" (left)      1      12           240           200

Shooters fired 300 shots and saw 200 hits:
    150   75.0%  matched: applied just as the shooter saw them
     30   15.0%  mismatched: applied with other damage, or with none
     11    5.5%  lost: never judged
      9    4.5%  moot: the target had already died, or one of the two had left

Of the 191 hits that could count, 150 were applied as seen.
4 more hits did damage although their shooters saw a miss.
Shots by mode: lead 100, victim 200. Lost: victim 11.
Links at the end: none.
Half of the verdicts reached the shooter within 100 ms, and 99% within 140 ms.
No hit was applied twice, and all ledgers agree.
Warning: a gap.
`
	if got := s.Text(); got != want {
		t.Errorf("got\n%s", got)
	}
}
