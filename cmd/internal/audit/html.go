package audit

import (
	_ "embed" // the page's template
	"html/template"
	"io"
	"math"
	"slices"

	"github.com/hitclaim/hitclaim/cmd/internal/terminal"
)

//go:embed page.html
var pageText string

// Names go through terminal.Escape as well, which shows up characters that are invisible or turn the text round.
var pageTemplate = template.Must(template.New("page").Funcs(template.FuncMap{
	"plain": terminal.Escape, "percent": percent, "thresholdAt": thresholdAt,
}).Parse(pageText))

// The plots' sizes, in the units of page.html's view boxes.
const (
	plotLeft, plotWidth   = 44, 330
	plotBottom, plotTall  = 190, 175
	labelHeight, maxLabel = 13, 14 // the second in characters
	labelWidth            = 70
	binWidth, binTall     = 10, 26
)

type page struct {
	*Report
	Rows  []row
	Plots []plot
}

type row struct {
	Player
	Label string
	Bars  []bar
}

// bar is one bin of a player's ages.
type bar struct {
	X, Y, Height float64
	Class        string
	Claims       uint64
}

// plot sets a percentage against ping.
type plot struct {
	Title       string
	Pings, Pcts []tick
	Dots        []dot
}

type tick struct{ At, Value float64 }

type dot struct {
	X, Y, LabelY float64
	Label        string
	Flagged      bool
}

// WriteHTML writes a page that needs no script and fetches nothing.
func (r *Report) WriteHTML(w io.Writer) error {
	p := page{Report: r}
	for _, player := range r.Players {
		p.Rows = append(p.Rows, row{Player: player, Label: terminal.Escape(r.Label(player)), Bars: bars(player.Ages)})
	}
	p.Plots = []plot{
		plotOf("Accuracy against ping", p.Rows, func(r *row) *float64 { return known(r.Shots > 0, r.AccuracyPct) }),
		plotOf("Headshots against ping", p.Rows, func(r *row) *float64 {
			return known(r.HitscanHits > 0, r.HeadshotPct)
		}),
	}
	return pageTemplate.Execute(w, p)
}

func bars(ages [ageBins]uint64) (all []bar) {
	most := float64(slices.Max(ages[:]))
	for i, claims := range ages {
		if claims == 0 {
			continue
		}
		b := bar{X: float64(i * binWidth), Height: max(1.5, tenths(binTall*float64(claims)/most)), Claims: claims}
		if b.Y = tenths(binTall - b.Height); i >= binsPerCap {
			b.Class = "past"
		} else if i >= nearEdge*binsPerCap {
			b.Class = "near"
		}
		all = append(all, b)
	}
	return all
}

func plotOf(title string, rows []row, pct func(*row) *float64) plot {
	const ticks, roundTo = 4, 10.0
	step := roundTo // milliseconds between ticks
	for i := range rows {
		step = max(step, roundTo*math.Ceil(rows[i].PingMs/ticks/roundTo))
	}
	p := plot{Title: title}
	for i := range ticks + 1 {
		share := float64(i) / ticks
		p.Pings = append(p.Pings, tick{plotLeft + share*plotWidth, float64(i) * step})
		p.Pcts = append(p.Pcts, tick{plotBottom - share*plotTall, 100 * share})
	}
	for i := range rows {
		r := &rows[i]
		if r.unpinged || pct(r) == nil {
			continue
		}
		label := []rune(r.Label)
		if len(label) > maxLabel {
			label = append(label[:maxLabel-1], '…')
		}
		p.Dots = append(p.Dots, dot{
			X: tenths(plotLeft + plotWidth*r.PingMs/(ticks*step)), Y: tenths(plotBottom - *pct(r)*plotTall/100),
			Label: string(label), Flagged: len(r.Flags) > 0,
		})
	}
	spreadLabels(p.Dots)
	return p
}

// spreadLabels moves each label up until it is clear of those below. One with no room left is dropped, unless flagged.
func spreadLabels(dots []dot) {
	slices.SortStableFunc(dots, func(a, b dot) int { return int(10 * (b.Y - a.Y)) })
	for i := range dots {
		d := &dots[i]
		d.LabelY = d.Y
		for _, below := range dots[:i] {
			if math.Abs(below.X-d.X) < labelWidth {
				d.LabelY = tenths(min(d.LabelY, below.LabelY-labelHeight))
			}
		}
		if d.LabelY < 0 && d.Flagged {
			d.LabelY = d.Y
		}
	}
}

func thresholdAt(t Threshold) float64 { return percent(t.Bad, t.Among) }
