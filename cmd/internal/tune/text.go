package tune

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hitclaim/hitclaim/cmd/internal/terminal"
)

// Text returns the result in plain words, ending with the command. It is safe for a terminal.
func (r *Result) Text() string {
	var b strings.Builder
	r.Comparison.write(&b)
	r.writeClaims(&b)
	r.writeReplays(&b)
	for _, advice := range r.Advice {
		paragraph(&b, advice)
	}
	for _, warning := range r.Warnings {
		paragraph(&b, "Warning: "+terminal.Escape(warning)+".")
	}
	paragraph(&b, r.promise())
	fmt.Fprintf(&b, "%s\n", r.Command)
	return b.String()
}

func (c *Comparison) write(b *strings.Builder) {
	baseline := "the targets' own judgement"
	if c.Baseline == Reported {
		baseline = "the game's reports"
	}
	fmt.Fprintf(b, "Verdicts on claims, against %s, in %s:\n", baseline, counted(c.Hits, "hit"))
	row := func(n int, words string) {
		fmt.Fprintf(b, "%7d %6.1f%%  %s\n", n, 100*float64(n)/float64(max(1, c.Hits)), words)
	}
	row(c.Agreed, "agree")
	for _, d := range c.Differences {
		row(d.Hits, c.words(d))
	}
	if c.Near > 0 {
		fmt.Fprintf(b, "Of those that agree, %d differ by what rounding, or falloff over a metre, explains.\n", c.Near)
	}
	if c.Healing > 0 {
		fmt.Fprintf(b, "Left out: %s with a weapon that heals.\n", counted(c.Healing, "hit"))
	}
	if c.Unreported > 0 {
		fmt.Fprintf(b, "Left out: %s with no report from the game.\n", counted(c.Unreported, "hit"))
	}
	if c.Unjudged > 0 {
		fmt.Fprintf(b, "Left out: %s, reported or not, with no verdict in these logs. A verdict is in the log of\n"+
			"the target or the referee, so give every member's log.\n", counted(c.Unjudged, "hit"))
	}
	if c.Unmatched > 0 {
		fmt.Fprintf(b, "Left out: %s of no shadow shot in these logs.\n", counted(c.Unmatched, "report"))
	}
	b.WriteString("\n")
}

func (c *Comparison) words(d Difference) string {
	reason := terminal.Escape(string(d.Reason))
	words := map[Cause]string{
		LifeEnded:    "the target's life ended before one of the two was reached",
		ShotLost:     "the shot was lost, so only its claim was judged",
		OnlyBaseline: "only the " + string(c.Baseline) + " found a hit",
		PastCap:      "the claim was past the cap: " + reason,
		Refused:      "the claim was refused: " + reason,
		Rejudged:     "the claim was rejudged: " + reason,
		GameMissed:   "the game found a miss",
		GameDamage:   "the game found other damage",
		NotRewound:   "the target judged a swing or a flight against its present pose",
		RewindOff:    "the target's rewind was off",
	}[d.Cause]
	if d.Cause == RewindOff && c.RewindOffMs.Max > 0 {
		words += fmt.Sprintf(", by a median of %.0f ms and at most %.0f ms", c.RewindOffMs.P50, c.RewindOffMs.Max)
	}
	return words
}

func (r *Result) writeClaims(b *strings.Builder) {
	fmt.Fprintf(b, "Of %s:\n", counted(r.Claims, "claim"))
	row := func(n int, words string) {
		if n > 0 {
			fmt.Fprintf(b, "%7d  %s\n", n, words)
		}
	}
	row(r.Honest-r.Witnessed, "honest, and would be kept (accepted as claimed) under some limits")
	row(r.Witnessed, "honest, but known only from a witness, which supports no promise")
	row(r.Local, "not counted: between two bodies of one member, with no link to cross")
	row(r.Moot, "not counted: the target's life had ended")
	for _, check := range slices.Sorted(maps.Keys(r.Unkeepable)) {
		row(r.Unkeepable[check], "not counted: no tuned limit could help with "+terminal.Escape(check))
	}
	row(r.Excluded, "not counted: made, taken or judged by a member that is set aside")
	for _, c := range r.Cheats {
		why := "as asked"
		if len(c.Flags) > 0 {
			why = "flagged for " + terminal.Escape(strings.Trim(fmt.Sprint(c.Flags), "[]"))
		} else if c.Custody {
			why = "since its book was in custody"
		}
		fmt.Fprintf(b, "%s is set aside, %s.\n", terminal.Escape(c.Name), why)
	}
	b.WriteString("\n")
}

func (r *Result) writeReplays(b *strings.Builder) {
	b.WriteString("Honest claims kept, by the value of each limit alone:\n")
	var rows string
	for _, replay := range r.Replays {
		var values, shares []string
		for _, t := range replay.Trials {
			if t.Now {
				t.Value += " (now)"
			}
			if t.Tuned {
				t.Value += " (tuned)"
			}
			values, shares = append(values, t.Value), append(shares, pct(t.KeptPct))
		}
		label := ""
		if replay.PastCap == "" { // otherwise it has the values of the row above
			rows += fmt.Sprintf("  %s\t%s\n", replay.Key, strings.Join(values, "\t"))
		} else {
			label = fmt.Sprint("  if ", replay.PastCap)
		}
		rows += fmt.Sprintf("  %s\t%s\n", label, strings.Join(shares, "\t"))
	}
	b.WriteString(terminal.Table(rows))
	fmt.Fprintf(b, "Together, the room's limits keep %s of them, and the tuned ones %s.\n\n",
		pct(r.KeptNowPct), pct(r.KeptTunedPct))
}

func (r *Result) promise() string {
	if r.Enough {
		return fmt.Sprintf("On links like these, the rules below keep at least %g%% of honest claims, "+
			"with %g%% confidence.", r.PromisedPct, r.ConfidencePct)
	}
	promised := fmt.Sprintf("what they promise on links like these is %g%%, with %g%% confidence",
		r.PromisedPct, r.ConfidencePct)
	if r.PromisedPct == 0 {
		promised = "they promise nothing"
	}
	return fmt.Sprintf("The sample is too small to show %g%%: that takes about %d honest claims in their authorities' "+
		"logs, and it has %d. The rules below have a margin to aim at %[1]g%%, but %[4]s.",
		r.KeepPct, r.ClaimsNeeded, r.Honest-r.Witnessed, promised)
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// pct rounds down, so that 100% means all.
func pct(percent float64) string {
	return strconv.FormatFloat(math.Floor(percent*100+1e-6)/100, 'f', -1, 64) + "%"
}

// width is where paragraphs are wrapped, in bytes.
const width = 100

func paragraph(b *strings.Builder, text string) {
	line := ""
	for _, word := range strings.Fields(text) {
		if line != "" && len(line)+len(word) >= width {
			b.WriteString(line + "\n")
			line = ""
		}
		line = strings.TrimSpace(line + " " + word)
	}
	b.WriteString(line + "\n\n")
}
