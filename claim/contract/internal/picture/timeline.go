package picture

import (
	"math"
	"strconv"
)

// timeline draws a cell for each frame, from y down, and returns where it ended.
func (c *canvas) timeline(p *Panel, y float64) float64 {
	first, last := p.Sweeps[0].Frame, p.Sweeps[len(p.Sweeps)-1].Frame
	if w := p.Window; w != nil {
		first, last = min(first, w.First), max(last, w.Last)
	}
	const start, top, high = margin + 50, 22, 26
	cell := min(90, (width-margin-start)/(float64(last)-float64(first)+1))
	edge := func(frame int) float64 { return start + cell*(float64(frame)-float64(first)) }
	c.text(point{margin, y + top + high + 20}, colours[Plain], "", "frame")

	if w := p.Window; w != nil {
		from, wide := edge(w.First), max(2, edge(w.Last)+cell-edge(w.First))
		c.printf(`<rect x="%.1f" y="%.1f" width="%.1f" height="%d" fill="#dce9fc" stroke="%s"/>`,
			from, y, wide, top+high+4, colours[Wanted])
		c.text(point{placeLabel(w.Label, from, wide), y + 15}, colours[Wanted], `font-weight="bold"`, w.Label)
	}
	for i, s := range p.Sweeps {
		if i == 0 || s.Frame != p.Sweeps[i-1].Frame {
			c.printf(`<rect x="%.1f" y="%.1f" width="%.1f" height="%d" rx="3" fill="%s" opacity="0.3"/>`,
				edge(s.Frame)+cell*0.05, y+top, max(1, cell*0.9), high, colours[Plain])
		}
	}
	var labels crowd
	number := func(frame int, tone Tone, attributes string) {
		at, text := point{edge(frame) + cell/2, y + top + high + 20}, strconv.Itoa(frame)
		if labels.admits(at, text) {
			c.text(at, colours[tone], `text-anchor="middle" `+attributes, text)
		}
	}
	for _, group := range byFrame(p.Marks) {
		frame, gap := group[0].Frame, min(15, cell*0.8/float64(len(group)))
		for i, m := range group {
			x := edge(frame) + cell/2 + gap*(float64(i)-float64(len(group)-1)/2)
			c.dot(point{x, y + top + high/2}, m.Tone, m.Hollow)
			if m.Tone == Fault {
				number(frame, Fault, `font-weight="bold"`)
			}
		}
	}
	for i := range 101 {
		number(first+int(math.Round((float64(last)-float64(first))*float64(i)/100)), Fine, "")
	}
	return y + top + high + 34
}

// placeLabel returns where a box's bold label starts: inside if it fits, or else beside it.
func placeLabel(label string, from, wide float64) float64 {
	const gap, boldLetter = 5, 9
	switch needs := boldLetter*float64(len(label)) + gap; {
	case needs+gap <= wide:
		return from + gap
	case from+wide+needs <= width-margin:
		return from + wide + gap
	default:
		return from - needs
	}
}

func byFrame(marks []Mark) (groups [][]Mark) {
	for i, m := range marks {
		if i == 0 || m.Frame != marks[i-1].Frame {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], m)
	}
	return groups
}

// crowd is the labels placed so far. The first to ask for a place keeps it.
type crowd []box

// admits takes the place of a centred label, if it is free.
func (c *crowd) admits(at point, text string) bool {
	w := letter*float64(len(text)) + 8
	b := box{at.x - w/2, at.y - 11, w, 14}
	for _, o := range *c {
		if b.x < o.x+o.w && o.x < b.x+b.w && b.y < o.y+o.h && o.y < b.y+b.h {
			return false
		}
	}
	*c = append(*c, b)
	return true
}
