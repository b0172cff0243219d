package viewer

import (
	"fmt"
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/lab"
)

// sentence says what became of one of the lab's shots.
func sentence(mode rules.Mode, s *lab.Shot) string {
	seen, applied, judge := lab.CountHits(s.Seen), lab.CountHits(s.Applied), "the target"
	if mode == rules.Server {
		judge = "the referee"
	}
	saw := fmt.Sprintf("The shooter saw %s hit", pellets(seen))
	switch {
	case s.Lost:
		return fmt.Sprintf("%s, but %s never judged the shot, so none counted.", saw, judge)
	case s.Outcome == claim.Refused:
		return fmt.Sprintf("%s, but %s refused the shot (%s), so none counted.", saw, judge, s.Reason)
	case s.Outcome == claim.Accepted:
		return saw + " and claimed the hit; the target verified the very pose that was drawn, so it counted in full."
	case seen == 0 && applied == 0:
		return "A miss, on the shooter's screen and for " + judge + "."
	case !s.Timed:
		return fmt.Sprintf("%s, but %s found a miss at its own estimate of the time, so none counted.", saw, judge)
	}
	how := judge + " rewound to a time"
	switch mode {
	case rules.Lead:
		how = "the target tested its present pose,"
	case rules.Shooter:
		how = fmt.Sprintf("the claim failed %s, and %s", s.Reason, how)
	default:
	}
	how += fmt.Sprintf(" %s the one drawn, %.0f units away", apart(s), s.Judged.Position.Dist(s.Drawn.Position))
	switch {
	case s.Mismatch && applied == 0:
		return fmt.Sprintf("%s, but %s, so none counted.", saw, how)
	case s.Mismatch:
		return fmt.Sprintf("%s, but %s, so %d counted.", saw, how, applied)
	case s.PelletMismatch:
		return fmt.Sprintf("%s; %s, and by luck as many counted, though not the same ones.", saw, how)
	}
	return fmt.Sprintf("%s; %s, which changed nothing.", saw, how)
}

func apart(s *lab.Shot) string {
	switch ms := math.Round(s.TimeError.Millis()); {
	case ms < 0:
		return fmt.Sprintf("%.0f ms before", -ms)
	case ms > 0:
		return fmt.Sprintf("%.0f ms after", ms)
	}
	return "within 1 ms of"
}

func pellets(n int) string {
	switch n {
	case 0:
		return "no pellet"
	case 1:
		return "1 pellet"
	}
	return fmt.Sprintf("%d pellets", n)
}
