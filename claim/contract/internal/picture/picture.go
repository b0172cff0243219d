// Package picture draws sweeps and the bodies round them as SVG. It knows nothing of why they matter.
package picture

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
)

// Tone is how much a thing matters. Later ones are drawn over earlier.
type Tone int

// The tones.
const (
	Plain  Tone = iota
	Wanted      // in the window
	Fine        // a hit that is not at fault
	Fault
)

var colours = [...]string{Plain: "#8a929e", Wanted: "#2b6fd4", Fine: "#1f2733", Fault: "#d62718"}

// Panel is one attack.
type Panel struct {
	Title  string
	Lines  []string // under the title
	Sweeps []Sweep  // in the order of their frames
	Marks  []Mark
	Bodies []Body
	Walls  iter.Seq[level.Triangle] // may be nil
	Aim    geom.Vec                 // the side view looks across it
	Window *Window
	Burst  *Burst
}

// Sweep is a path that was tested.
type Sweep struct {
	Frame    int
	From, To geom.Vec
	Tone     Tone
	Splash   bool // from a burst to a body
}

// Mark is what happened at a point of a sweep.
type Mark struct {
	Frame  int
	At     geom.Vec
	Label  string
	Tone   Tone
	Hollow bool // a touch that was suppressed
}

// Body is somebody's hurtboxes in one frame.
type Body struct {
	Label  string
	Shapes []geom.Solid
	Mesh   *level.Moved // that it carries; may be nil
	Path   []geom.Vec   // through the attack
	Focus  bool         // the contract names it
	Framed bool         // the views must show it
}

// Window is a run of frames, ends included.
type Window struct {
	First, Last int
	Label       string
}

// Sizes, in pixels.
const (
	width      = 1000
	margin     = 20
	lineHeight = 20
	viewHeight = 410
	strip      = 25  // above and below a view, for its caption and its ruler
	letter     = 7.2 // about the width of one, in a label
	lineLength = 120 // letters
)

// canvas is a document being written.
type canvas struct {
	bytes.Buffer
	clips int
}

func (c *canvas) printf(format string, args ...any) { _, _ = fmt.Fprintf(c, format+"\n", args...) }

func (c *canvas) text(at point, colour, attributes, text string) {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a Builder cannot fail
	c.printf(`<text x="%.1f" y="%.1f" fill="%s" %s>%s</text>`, at.x, at.y, colour, attributes, &escaped)
}

func (c *canvas) line(from, to point, colour string, thickness float64, attributes string) {
	c.printf(`<path d="M%.1f %.1fL%.1f %.1f" stroke="%s" stroke-width="%.1f" %s/>`,
		from.x, from.y, to.x, to.y, colour, thickness, attributes)
}

func (c *canvas) dot(at point, tone Tone, hollow bool) {
	fill, edge, radius := colours[tone], "white", 6
	if hollow {
		fill, edge, radius = edge, fill, 4
	}
	c.printf(`<circle cx="%.1f" cy="%.1f" r="%d" fill="%s" stroke="%s" stroke-width="1.5"/>`,
		at.x, at.y, radius, fill, edge)
}

// Write draws the panels one below another, and then a note, which may be empty.
func Write(w io.Writer, panels []Panel, note string) error {
	var c canvas
	y := 0.0
	for i := range panels {
		y = c.panel(&panels[i], y)
	}
	if note != "" {
		c.text(point{margin, y + 30}, colours[Fine], `font-size="16"`, note)
		y += 50
	}
	_, err := fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%.0f"`+
		` viewBox="0 0 %[1]d %.0[2]f" font-family="sans-serif" font-size="12" stroke-linecap="round">`+"\n"+
		`<rect width="100%%" height="100%%" fill="white"/>`+"\n%s</svg>\n", width, y, c.Bytes())
	return err
}

// panel draws from y down, and returns where it ended.
func (c *canvas) panel(p *Panel, y float64) float64 {
	y += 34
	c.text(point{margin, y}, colours[Fault], `font-size="20" font-weight="bold"`, p.Title)
	for _, text := range p.Lines {
		for _, line := range wrap(text) {
			y += lineHeight
			c.text(point{margin, y + 4}, colours[Fine], `font-size="14"`, line)
		}
	}
	y += lineHeight
	if len(p.Sweeps) > 0 {
		y = c.timeline(p, y)
		const half = (width - 3*margin) / 2
		c.view(p, above(), box{margin, y, half, viewHeight})
		c.view(p, aside(p.Aim), box{2*margin + half, y, half, viewHeight})
		y = c.legend(p, y+viewHeight)
	}
	c.line(point{0, y}, point{width, y}, "#c9ced6", 1, "")
	return y
}

func (c *canvas) legend(p *Panel, y float64) float64 {
	at := point{margin + 8, y + 20}
	entry := func(name string) {
		c.text(point{at.x + 16, at.y + 4}, colours[Fine], "", name)
		at.x += 44 + letter*float64(len(name))
	}
	stroke := func(tone Tone, name string) {
		c.line(point{at.x - 8, at.y}, point{at.x + 8, at.y}, colours[tone], 2.5, "")
		entry(name)
	}
	stroke(Plain, "sweep")
	if p.Window != nil {
		stroke(Wanted, "sweep in the window")
	}
	stroke(Fault, "sweep at fault")
	c.dot(at, Fine, false)
	entry("hit")
	c.dot(at, Fault, false)
	entry("at fault")
	c.dot(at, Plain, true)
	entry("suppressed touch")
	c.text(point{width - margin, at.y + 4}, colours[Plain], `text-anchor="end"`, "bare numbers are frames")
	if p.Burst != nil {
		y += lineHeight + 4
		at = point{margin + 8, y + 20}
		c.star(at)
		entry("burst")
		c.ring(at, 8)
		entry("its reach")
		c.line(point{at.x - 8, at.y}, point{at.x + 8, at.y}, colours[Plain], 1.5, dashed)
		entry("splash")
		if p.Burst.Bounces != nil {
			c.diamond(at)
			entry("bounce")
		}
	}
	return y + 40
}

func wrap(text string) (lines []string) {
	for _, word := range strings.Fields(text) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < lineLength {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
