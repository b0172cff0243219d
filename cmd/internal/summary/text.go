package summary

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hitclaim/hitclaim/cmd/internal/terminal"
)

// Text returns a scoreboard, and what became of the seen hits in plain words. It is safe for a terminal.
func (s *Summary) Text() string {
	var b strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&b, format+"\n", args...) }
	line("%s", s.scoreboard())

	line("Shooters fired %d shots and saw %d hits:", s.Shots, s.SeenHits)
	for _, fate := range []struct {
		count int
		words string
	}{
		{s.Matched, "matched: applied just as the shooter saw them"},
		{s.Mismatched, "mismatched: applied with other damage, or with none"},
		{s.Lost, "lost: never judged"},
		{s.Moot, "moot: the target had already died, or one of the two had left"},
	} {
		line("%7d %6.1f%%  %s", fate.count, s.percent(fate.count), fate.words)
	}
	line("")
	if live := s.SeenHits - s.Moot; live > 0 {
		line("Of the %d hits that could count, %d were applied as seen.", live, s.Matched)
	}
	if s.UnseenHits > 0 {
		line("%d more hits did damage although their shooters saw a miss.", s.UnseenHits)
	}
	if s.PastCap > 0 {
		line("%d claims were older than the rewind cap when they arrived.", s.PastCap)
	}
	if len(s.Modes) > 1 {
		line("Shots by mode: %s. Lost: %s.", Listed(s.Modes), Listed(s.LostByMode))
	}
	if len(s.Weapons) > 0 {
		line("Hits by weapon: %s.", Listed(s.Weapons))
	}
	line("Links at the end: %s.", Listed(s.Routes))
	if s.VerdictMs.P99 > 0 {
		line("Half of the verdicts reached the shooter within %.0f ms, and 99%% within %.0f ms.",
			s.VerdictMs.P50, s.VerdictMs.P99)
	}
	if t := s.Tick; t.RateHz > 0 && t.SlowestPct < behindPct {
		line("A player fell behind the tick of %d Hz, and sent only %.0f%% of its poses.", t.RateHz, t.SlowestPct)
	}
	if s.AppliedTwice == 0 && s.LedgersAgree {
		line("No hit was applied twice, and all ledgers agree.")
	}
	if s.Cheat != "" {
		line("%s", s.cheatText())
	}
	for _, p := range s.Players {
		if p.Custody != nil {
			line("%s", p.Custody.sentence(p.Name))
		}
		if len(p.Flags) > 0 {
			line("%s is flagged: %s.", terminal.Escape(p.Name), strings.Trim(fmt.Sprint(p.Flags), "[]"))
		}
	}
	for _, warning := range s.Warnings {
		line("Warning: %s.", terminal.Escape(warning))
	}
	return b.String()
}

// cheatText names the modified client, and says what became of its hits and of those on it.
func (s *Summary) cheatText() string {
	text := terminal.Escape(s.Cheat) + " was a modified client."
	if spoiled := s.Mismatched + s.Lost; spoiled > 0 {
		text += fmt.Sprintf(" Of the %d mismatched and lost hits, %d were its own or on it.", spoiled, s.cheatSpoiled)
	}
	if len(s.cheatRefusals) == 0 {
		return text + " None of its claims was refused."
	}
	return text + fmt.Sprintf("\nIts claims that were refused, and did no damage: %s.", Listed(s.cheatRefusals))
}

func (s *Summary) scoreboard() string {
	players := slices.Clone(s.Players)
	slices.SortStableFunc(players, func(a, b Player) int {
		return cmp.Or(
			cmp.Compare(a.Team, b.Team), cmp.Compare(b.Kills, a.Kills), cmp.Compare(b.DamageDealt, a.DamageDealt),
		)
	})
	rows := "PLAYER\tKILLS\tDEATHS\tDAMAGE SHOWN\tDAMAGE DEALT\n"
	for _, p := range players {
		name := terminal.Escape(p.Name)
		if p.Team != 0 {
			name += fmt.Sprintf(" (team %d)", p.Team)
		}
		if p.Left {
			name += " (left)"
		}
		rows += fmt.Sprintf("%s\t%5d\t%6d\t%12.0f\t%12.0f\n", name, p.Kills, p.Deaths, p.DamageShown, p.DamageDealt)
	}
	for _, k := range s.Bodies {
		if k.Deaths > 0 || k.DamageShown+k.DamageDealt > 0 {
			rows += fmt.Sprintf("%s (%d added)\t%5d\t%6d\t%12.0f\t%12.0f\n",
				terminal.Escape(k.Kind), k.Added, k.Kills, k.Deaths, k.DamageShown, k.DamageDealt)
		}
	}
	return terminal.Table(rows)
}

// Listed returns counts in words, in the order of their names.
func Listed[Name ~string](counts map[Name]int) string {
	var items []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		items = append(items, fmt.Sprintf("%s %d", name, counts[name]))
	}
	return cmp.Or(strings.Join(items, ", "), "none")
}
