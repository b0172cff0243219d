package terminal

import (
	"strings"
	"text/tabwriter"
)

// Table aligns the columns of rows whose cells are separated by tabs.
func Table(rows string) string {
	var b strings.Builder
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	_, _ = table.Write([]byte(rows)) // a Builder never fails
	_ = table.Flush()
	return b.String()
}
