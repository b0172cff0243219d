package delivery

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	leastClaims    = 2000 // in a cell, for its p99 to be judged
	relayAllowance = 5 * time.Millisecond
	largestShare   = 0.5 // of a peer's p99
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
	row("Claim delivery in ms, by ping / loss", func(l int) string {
		return fmt.Sprintf("%v / %.0f%%", 2*r.links[l].Delay, 100*r.links[l].Loss)
	})
	row("", func(int) string { return fmt.Sprintf("%7s %7s %6s", "p50", "p99", "claims") })
	for c := range carriers {
		row(carriers[c].name, func(l int) string { return r.cells[c][l].figures() })
	}
	row("(hitclaim, direct, in virtual time)", func(l int) string { return virtual[l].figures() })

	out.WriteString("\nTargets, on p99\n")
	row("direct / best QUIC", func(l int) string { return r.share(quicPeer, l) })
	row("direct / best KCP", func(l int) string { return r.share(kcpPeer, l) })
	row("direct, against its bound", func(l int) string { return r.within(direct, l, r.links[l].bound()) })
	row("relay, against that bound + 5", func(l int) string {
		return r.within(relayed, l, r.links[l].bound()+relayAllowance)
	})
	row("relay, against direct + 5", func(l int) string {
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

func (l link) bound() time.Duration { return l.Delay + l.allowance }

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

func (r results) share(of family, l int) string {
	share := float64(r.best(direct, l)) / float64(r.best(of, l))
	return fmt.Sprintf("%.2f <= %.2f %s", share, largestShare, r.judge(l, share <= largestShare))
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
		r := results{links: links[:1]}
		for _, ms := range []time.Duration{70, 76, 900, 140, 139, 900, 51} {
			r.cells = append(r.cells, []sample{slices.Repeat(sample{ms * time.Millisecond}, claims)})
		}
		return r
	}
	table := strings.Join(strings.Fields(filled(leastClaims).table([]sample{nil})), " ")
	for _, want := range []string{
		"QUIC 0.50 <= 0.50 met", "KCP 0.50 <= 0.50 MISSED", "bound 70.0 <= 70.0 met", "bound + 5 76.0 <= 75.0 MISSED",
	} {
		if !strings.Contains(table, want) {
			t.Errorf("no %q in %s", want, table)
		}
	}
	if table := filled(leastClaims - 1).table([]sample{nil}); strings.Count(table, "too few") != 5 {
		t.Errorf("too few claims were judged: %s", table)
	}
}
