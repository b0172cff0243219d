package lab

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// column is one field of a Row, as a table shows it.
type column struct {
	name string
	text func(Row) string
	show func(Row) bool // nil: always; otherwise, if any row says so
}

var tableColumns = []column{
	{"mode", func(r Row) string { return string(r.Mode) }, nil},
	{"view", func(r Row) string { return string(r.View) }, nil},
	{"aim", func(r Row) string { return string(r.Aim) }, func(r Row) bool { return r.Aim != Alternate }},
	{"frame", func(r Row) string { return fmt.Sprintf("%.3g ms", r.FrameMS) }, Row.oddFrame},
	{"shooter's frame", func(r Row) string { return fmt.Sprintf("%.3g ms", r.ShooterFrameMS) }, Row.firesInFrames},
	{"loss", func(r Row) string { return number(r.LossPct) + "%" }, func(r Row) bool { return r.LossPct > 0 }},
	{"movement", func(r Row) string { return string(r.Movement) }, nil},
	{"ping", func(r Row) string { return fmt.Sprintf("%3s ms", number(r.PingMS)) }, nil},
	{"jitter", func(r Row) string { return fmt.Sprintf("%3s ms", number(r.JitterMS)) }, nil},
	{"mismatch", func(r Row) string { return fmt.Sprintf("%7.2f%%", r.MismatchPct) }, nil},
	{"in the open", func(r Row) string { return fmt.Sprintf("%10.2f%%", r.OpenPct) }, Row.walled},
	{"mismatch there", func(r Row) string { return fmt.Sprintf("%13.2f%%", r.OpenMismatchPct) }, Row.walled},
	{"vanished", func(r Row) string { return fmt.Sprintf("%7.2f%%", r.VanishedPct) }, nil},
	{"   lost", func(r Row) string { return fmt.Sprintf("%6.2f%%", r.LostPct) }, Row.lostAny},
	{"p95 time error", func(r Row) string { return fmt.Sprintf("%14s", r.timeError()) }, nil},
	{"commonest reason", Row.commonestReason, Row.mismatched},
}

// The words that the table and the picture share.
const (
	mismatchMeans = "a shot whose pellet count or damage is not what the shooter was shown"
	pastCapNote   = "In shooter mode, claims that arrived past rewind_cap were judged as in victim mode; " +
		"try --map arena, or --set past_cap=exposed."
)

func (r Row) mismatched() bool { return r.MismatchPct > 0 }

// commonestReason says why a row mismatches. Where the authority judges every shot itself, every ruling gives the mode
// as its reason, so that is credited only with the mismatches that nothing else accounts for.
func (r Row) commonestReason() string {
	if !r.mismatched() {
		return "-"
	}
	best, most, rest := "lost", r.LostPct, r.MismatchPct-r.LostPct
	for _, reason := range slices.Sorted(maps.Keys(r.Reasons)) {
		if reason == claim.ReasonMode {
			continue
		}
		share := 100 * float64(r.Reasons[reason]) / float64(r.Shots)
		if rest -= share; share > most {
			best, most = string(reason), share
		}
	}
	if rest > most {
		return string(claim.ReasonMode)
	}
	return best
}

func (r Row) oddFrame() bool { return r.FrameMS != defaultFrame.Millis() }

func (r Row) firesInFrames() bool { return r.ShooterFrameMS > 0 }

func (r Row) walled() bool { return r.OpenPct < 100 }

func (r Row) lostAny() bool { return r.LostPct > 0 }

func (r Row) timeError() string {
	if r.Timed == 0 {
		return "none"
	}
	return fmt.Sprintf("%.1f ms", r.TimeErrorP95MS)
}

// Text returns the rows as a table. It leaves out the columns that say nothing.
func (r *Result) Text() string {
	if len(r.Rows) == 0 {
		return ""
	}
	shown := slices.DeleteFunc(slices.Clone(tableColumns), func(c column) bool {
		return c.show != nil && !slices.ContainsFunc(r.Rows, c.show)
	})
	var b strings.Builder
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	_, _ = table.Write([]byte(lines(r.Rows, shown, "\t"))) // a Builder never fails
	_ = table.Flush()

	fmt.Fprintf(&b, "\n%d shots a row, seed %d.\n", r.Rows[0].Shots, r.Seed)
	b.WriteString("mismatch: " + mismatchMeans + ".\n")
	if slices.ContainsFunc(r.Rows, Row.walled) {
		b.WriteString("in the open: no wall hid the target, from when it was drawn until the shot reached it.\n")
	}
	b.WriteString("vanished: the shot hit on that screen, and did nothing.\n")
	if slices.ContainsFunc(r.Rows, Row.mismatched) {
		b.WriteString("commonest reason: the check that failed; or mode, if the authority chose the pose; or lost.\n")
	}
	if slices.ContainsFunc(r.Rows, Row.oftenPastCap) {
		b.WriteString(pastCapNote + "\n")
	}
	return b.String()
}

func (r Row) oftenPastCap() bool {
	return r.Mode == rules.Shooter && 100*r.Reasons[claim.ReasonRewindCap] > r.Shots
}

// The names are those of the JSON keys. No value holds a comma or a quote.
var csvColumns = []column{
	{name: "mode", text: func(r Row) string { return string(r.Mode) }},
	{name: "ping_ms", text: func(r Row) string { return number(r.PingMS) }},
	{name: "jitter_ms", text: func(r Row) string { return number(r.JitterMS) }},
	{name: "movement", text: func(r Row) string { return string(r.Movement) }},
	{name: "view", text: func(r Row) string { return string(r.View) }},
	{name: "aim", text: func(r Row) string { return string(r.Aim) }},
	{name: "loss_pct", text: func(r Row) string { return number(r.LossPct) }},
	{name: "frame_ms", text: func(r Row) string { return number(r.FrameMS) }},
	{name: "shots", text: func(r Row) string { return strconv.Itoa(r.Shots) }},
	{name: "mismatch_pct", text: func(r Row) string { return number(r.MismatchPct) }},
	{name: "pellet_mismatch_pct", text: func(r Row) string { return number(r.PelletMismatchPct) }},
	{name: "seen_pct", text: func(r Row) string { return number(r.SeenPct) }},
	{name: "vanished_pct", text: func(r Row) string { return number(r.VanishedPct) }},
	{name: "phantom_pct", text: func(r Row) string { return number(r.PhantomPct) }},
	{name: "lost_pct", text: func(r Row) string { return number(r.LostPct) }},
	{name: "time_error_p95_ms", text: func(r Row) string { return number(r.TimeErrorP95MS) }},
	{name: "timed", text: func(r Row) string { return strconv.Itoa(r.Timed) }},
	{name: "shooter_frame_ms", text: func(r Row) string { return number(r.ShooterFrameMS) }},
	{name: "open_pct", text: func(r Row) string { return number(r.OpenPct) }},
	{name: "open_mismatch_pct", text: func(r Row) string { return number(r.OpenMismatchPct) }},
}

// CSV returns the rows under a line of names. It has every field but Reasons.
func (r *Result) CSV() string { return lines(r.Rows, csvColumns, ",") }

// lines returns a line of the columns' names, and then one for each row.
func lines(rows []Row, columns []column, separator string) string {
	var b strings.Builder
	cells := make([]string, len(columns))
	line := func(text func(column) string) {
		for i, c := range columns {
			cells[i] = text(c)
		}
		b.WriteString(strings.Join(cells, separator) + "\n")
	}
	line(func(c column) string { return c.name })
	for _, row := range rows {
		line(func(c column) string { return c.text(row) })
	}
	return b.String()
}

func number(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) }
