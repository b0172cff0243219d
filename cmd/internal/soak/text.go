package soak

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/hitclaim/hitclaim/cmd/internal/summary"
)

// Text returns the summary, and after it the routes, the faults and the resources.
func (r *Result) Text() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\nThe NATs were %s.\n", r.Summary.Text(), r.NAT)
	kinds := map[Kind]int{}
	for _, f := range r.Faults {
		kinds[f.Kind]++
	}
	fmt.Fprintf(&b, "Faults, from seed %d: %s.\n", r.Seed, summary.Listed(kinds))
	if silences := slices.Sorted(slices.Values(r.RelayFailoverMs)); len(silences) > 0 {
		fmt.Fprintf(&b, "After a relay was killed, the longest silence on any link was %.0f ms at the median, "+
			"and %.0f ms at worst.\n", silences[len(silences)/2], silences[len(silences)-1])
	}

	const mib = 1 << 20
	rows := "PROCESS\tRSS MiB\tHEAP MiB\tGOROUTINES\tDESCRIPTORS\tRESTARTS\n"
	for _, u := range r.Resources {
		rows += fmt.Sprintf("%s\t%.1f to %.1f\t%.1f to %.1f\t%d to %d\t%d to %d\t%d\n", u.Name,
			float64(u.Warm.RSS)/mib, float64(u.End.RSS)/mib, float64(u.Warm.Heap)/mib, float64(u.End.Heap)/mib,
			u.Warm.Goroutines, u.End.Goroutines, u.Warm.Descriptors, u.End.Descriptors, u.Restarts)
	}
	b.WriteString("\nFrom the level after warm-up to the level at the end:\n")
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	_, _ = table.Write([]byte(rows)) // a Builder never fails
	_ = table.Flush()
	return b.String()
}
