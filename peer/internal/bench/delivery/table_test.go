package delivery

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/peer/impair"
)

const (
	leastClaims    = 2000 // in a cell, for its p99 to be judged
	relayAllowance = 5 * time.Millisecond
	// Against KCP with parity, which sends every packet four times over.
	parityAllowance = 2 * time.Millisecond
	largestShare    = 0.5 // of its bytes
)

// table sets out the results, with one virtual-time sample for each link.
func (r results) table(virtual []sample) string {
	var out strings.Builder
	row := func(name string, cell func(l int) string) {
		fmt.Fprintf(&out, "%-38s", name)
		for l := range r.links {
			fmt.Fprintf(&out, "%26s", cell(l))
		}
		out.WriteString("\n")
	}
	out.WriteString("\n")
	row("Claim delivery in ms", func(l int) string { return r.links[l].name })
	row("", func(int) string { return fmt.Sprintf("%7s %7s %6s", "p50", "p99", "claims") })
	for c := range carriers {
		row(carriers[c].name, func(l int) string { return r.cells[c][l].figures() })
	}
	row("(hitclaim, direct, in virtual time)", func(l int) string { return virtual[l].figures() })

	out.WriteString("\nkbit/s of one pair, both ways\n")
	for c := range carriers {
		row(carriers[c].name, func(l int) string { return fmt.Sprintf("%.0f", r.kbits[c][l]) })
	}

	out.WriteString("\nTargets\n")
	row("direct's p99, against the best peer's", func(l int) string {
		best := min(r.best(quicPeer, l), r.best(kcpPeer, l), r.best(parity, l), never-parityAllowance)
		if r.links[l].Bursts == (impair.Bursts{}) {
			best += parityAllowance
		}
		return r.within(direct, l, best)
	})
	row("direct's bytes / those with parity", func(l int) string {
		share := r.kbits[0][l] / r.kbits[len(carriers)-1][l]
		return fmt.Sprintf("%.2f <= %.2f %s", share, largestShare, r.judge(l, share <= largestShare))
	})
	row("relay's p99, against direct's + 5", func(l int) string {
		return r.within(relayed, l, min(r.best(direct, l), never-relayAllowance)+relayAllowance)
	})

	out.WriteString("\nRows in brackets are part of no target.\n")
	fmt.Fprintf(&out, "Bytes: shot and claim %d, verdict %d, pose %d.\n", r.sizes.claim, r.sizes.verdict, r.sizes.pose)
	fmt.Fprintf(&out, "The machine's timers were late by %s ms at p50 and %s ms at p99.\n",
		millis(r.lateness.percentile(50)), millis(r.lateness.percentile(99)))
	for c, cells := range r.cells {
		if all := slices.Concat(cells...); all.missing() > 0 {
			fmt.Fprintf(&out, "%s: %d of %d never arrived.\n", carriers[c].name, all.missing(), len(all))
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(r.refusals)) {
		fmt.Fprintf(&out, "hitclaim: %d arrived and were refused as %s.\n", r.refusals[reason], reason)
	}
	return out.String()
}

func (s sample) figures() string {
	return fmt.Sprintf("%7s %7s %6d", millis(s.percentile(50)), millis(s.percentile(99)), len(s))
}

func millis(d time.Duration) string {
	if d == never {
		return "never"
	}
	return fmt.Sprintf("%.1f", d.Seconds()*1000)
}

// best returns the lowest p99 in a family.
func (r results) best(f family, l int) time.Duration {
	best := never
	for c := range carriers {
		if carriers[c].family == f {
			best = min(best, r.cells[c][l].percentile(99))
		}
	}
	return best
}

func (r results) within(f family, l int, bound time.Duration) string {
	p99 := r.best(f, l)
	return fmt.Sprintf("%s <= %s %s", millis(p99), millis(bound), r.judge(l, p99 <= bound && p99 != never))
}

func (r results) judge(l int, met bool) string {
	switch {
	case slices.ContainsFunc(r.cells, func(cells []sample) bool { return len(cells[l]) < leastClaims }):
		return "too few"
	case met:
		return "   met"
	}
	return "MISSED"
}

func TestTargetsAreJudgedAgainstEachPeersBest(t *testing.T) {
	filled := func(claims int) results {
		r := results{links: []link{independent[0], bursty[0]}}
		for c, ms := range []time.Duration{70, 76, 900, 140, 139, 900, 68} {
			cell := slices.Repeat(sample{ms * time.Millisecond}, claims)
			r.cells = append(r.cells, []sample{cell, cell})
			r.kbits = append(r.kbits, []float64{100 + 20*float64(c), 100 + float64(c)})
		}
		return r
	}
	table := strings.Join(strings.Fields(filled(leastClaims).table([]sample{nil, nil})), " ")
	for _, want := range []string{
		"peer's 70.0 <= 70.0 met 70.0 <= 68.0 MISSED", "parity 0.45 <= 0.50 met 0.94 <= 0.50 MISSED", "+ 5 76.0 <= 75.0 MISSED",
	} {
		if !strings.Contains(table, want) {
			t.Errorf("no %q in %s", want, table)
		}
	}
	if table := filled(leastClaims - 1).table([]sample{nil, nil}); strings.Count(table, "too few") != 6 {
		t.Errorf("too few claims were judged: %s", table)
	}
}
