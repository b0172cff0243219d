package picture

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
)

const (
	maxWalls   = 5000 // lines and triangles in one view
	wallColour = "#7a6a55"
)

// view is one camera's picture of a panel.
type view struct {
	*canvas
	camera
	area   box
	labels crowd
	drawn  int // of walls and meshes
}

func (c *canvas) view(p *Panel, cam camera, whole box) {
	area := box{whole.x, whole.y + strip, whole.w, whole.h - 2*strip}
	v := view{canvas: c, camera: cam, area: area}
	v.frame(p, area)
	c.clips++
	shape := fmt.Sprintf(`x="%.0f" y="%.0f" width="%.0f" height="%.0f"`, area.x, area.y, area.w, area.h)
	c.printf(`<rect %s fill="#fafbfc" stroke="#c9ced6"/><clipPath id="v%d"><rect %[1]s/></clipPath>`, shape, c.clips)
	c.printf(`<g clip-path="url(#v%d)">`, c.clips)
	if p.Burst != nil {
		c.ring(v.project(p.Burst.At), min(p.Burst.Reach*v.scale, 100*width))
	}
	caption := cam.name
	complete := v.walls(p)
	for i := range p.Bodies {
		complete = v.mesh(p.Bodies[i].Mesh) && complete
		v.body(&p.Bodies[i])
	}
	if !complete {
		caption += "; not every wall is drawn"
	}
	if p.Burst != nil {
		for _, at := range p.Burst.Bounces {
			c.diamond(v.project(at))
		}
		c.star(v.project(p.Burst.At))
	}
	for tone := range Fault + 1 {
		for _, s := range p.Sweeps {
			if s.Tone == tone {
				v.sweep(s)
			}
		}
		for _, m := range p.Marks {
			if at := v.project(m.At); m.Tone == tone {
				c.dot(at, tone, m.Hollow)
			}
		}
	}
	v.name(p)
	c.printf("</g>")
	c.text(point{area.x, area.y - 7}, colours[Plain], "", caption)
	v.ruler()
}

// walls draws a cut through the level where the attack starts, and reports whether it drew it all.
func (v *view) walls(p *Panel) bool {
	if p.Walls == nil {
		return true
	}
	for t := range p.Walls {
		if ends := v.section(t, p.Sweeps[0].From); len(ends) == 2 && v.area.meets(ends[0], ends[1]) {
			if v.drawn++; v.drawn > maxWalls {
				return false
			}
			v.line(ends[0], ends[1], wallColour, 3, "")
		}
	}
	return true
}

// mesh draws all of a carried mesh, which may be nil, and not only a cut. It reports whether it drew it all.
func (v *view) mesh(m *level.Moved) bool {
	if m == nil {
		return true
	}
	v.printf(`<g class="mesh" opacity="0.45">`)
	defer v.printf("</g>")
	for t := range m.Triangles() {
		if v.drawn++; v.drawn > maxWalls {
			return false
		}
		v.polygon(wallColour, t[:]...)
	}
	return true
}

func (v *view) box(s *geom.Solid, fill string) {
	v.printf(`<g class="box">`)
	for _, side := range [...][4]int{{0, 1, 3, 2}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 3, 7, 5}} {
		v.polygon(fill, s.Corner(side[0]), s.Corner(side[1]), s.Corner(side[2]), s.Corner(side[3]))
	}
	v.printf("</g>")
}

func (v *view) polygon(fill string, corners ...geom.Vec) {
	var points []string
	for _, corner := range corners {
		at := v.project(corner)
		points = append(points, fmt.Sprintf("%.1f,%.1f", at.x, at.y))
	}
	v.printf(`<polygon points="%s" fill="%s" stroke="%[2]s" stroke-linejoin="round"/>`, strings.Join(points, " "), fill)
}

func (b *Body) colours() (fill, ink string) {
	if b.Focus {
		return "#f0a63a", "#94590a"
	}
	return "#aab1bb", "#5d6672"
}

// girth returns how far, in pixels, a label must keep from the middle of the first part.
func (b *Body) girth(c *camera) float64 {
	var radius float64
	for i, s := range b.Shapes {
		if i == 0 || c.down.Y == 0 { // from above, the other parts lie round it
			radius = max(radius, s.Radius+min(s.Half.X, s.Half.Y, s.Half.Z))
		}
	}
	return radius * c.scale
}

func (v *view) body(b *Body) {
	fill, _ := b.colours()
	for i := 1; i < len(b.Path); i++ {
		if from, to := v.project(b.Path[i-1]), v.project(b.Path[i]); from != to && v.area.meets(from, to) {
			v.line(from, to, fill, 1.5, `stroke-dasharray="2 5"`)
		}
	}
	v.printf(`<g opacity="0.55">`)
	for _, s := range b.Shapes {
		if s.IsBox() {
			v.box(&s, fill)
			continue
		}
		from, to := v.project(s.A), v.project(s.B)
		to.x += 0.1 // some viewers draw no caps on a line of no length
		v.line(from, to, fill, max(3, 2*s.Radius*v.scale), "")
	}
	v.printf("</g>")
}

func (v *view) sweep(s Sweep) {
	// Viewers lose their precision on a line that ends very far outside the picture.
	from, to := v.project(s.From), v.project(s.cut(100*width/v.scale))
	if !v.area.meets(from, to) {
		return
	}
	thickness := 1.5
	if s.Tone == Fault {
		thickness = 2.5
	}
	if s.Splash {
		v.line(from, to, colours[s.Tone], thickness, dashed)
		return
	}
	v.line(from, to, colours[s.Tone], thickness, "")
	if math.Hypot(to.x-from.x, to.y-from.y) > 12 {
		v.printf(`<path d="M0 0l-7 -3v6z" fill="%s" transform="translate(%.1f %.1f) rotate(%.0f)"/>`,
			colours[s.Tone], to.x, to.y, math.Atan2(to.y-from.y, to.x-from.x)*180/math.Pi)
	}
}

// name labels what there is room for, the most important first.
func (v *view) name(p *Panel) {
	for _, m := range p.Marks {
		at := v.project(m.At)
		v.labels = append(v.labels, box{at.x - 6, at.y - 6, 12, 12})
	}
	if p.Burst != nil {
		at := v.project(p.Burst.At)
		v.labels = append(v.labels, box{at.x - 10, at.y - 10, 20, 20})
	}
	for _, tone := range []Tone{Fault, Fine} {
		for _, m := range p.Marks {
			if m.Tone == tone {
				v.label(v.project(m.At), 6, colours[tone], m.Label, v.markSides)
			}
		}
	}
	for _, b := range p.Bodies {
		if _, ink := b.colours(); len(b.Shapes) > 0 {
			v.label(v.project(b.Shapes[0].A), b.girth(&v.camera), ink, b.Label, v.bodySides)
		} else if b.Mesh != nil {
			v.label(v.project(b.Mesh.Position), 6, wallColour, b.Label, v.markSides)
		}
	}
	for i, s := range p.Sweeps {
		if !s.Splash && (i+1 == len(p.Sweeps) || p.Sweeps[i+1].Frame != s.Frame || p.Sweeps[i+1].Splash) {
			s = longest(p.Sweeps[:i+1])
			from, to, side := v.project(s.From), v.project(s.To), over
			if math.Abs(to.y-from.y) > 2*math.Abs(to.x-from.x) {
				side = left
			}
			middle := point{(from.x + to.x) / 2, (from.y + to.y) / 2}
			v.label(middle, 2, colours[s.Tone], strconv.Itoa(s.Frame), []point{side})
		}
	}
}

// longest returns one sweep of the last frame. For a blade it is the tip's, unless another was drawn out by a target.
func longest(sweeps []Sweep) Sweep {
	best := sweeps[len(sweeps)-1]
	for i := len(sweeps) - 1; i >= 0 && sweeps[i].Frame == best.Frame; i-- {
		if s := sweeps[i]; s.From.Dist(s.To) > best.From.Dist(best.To) {
			best = s
		}
	}
	return best
}

// label puts text on the first free side of a circle, and leads a line to a place that is more than one line off.
func (v *view) label(of point, radius float64, colour, text string, sides []point) {
	half := letter * float64(len(text)) / 2
	for _, side := range sides {
		at := point{of.x + side.x*(radius+half+6), of.y + 4 + side.y*16}
		if side.y != 0 {
			at.x = min(max(at.x, v.area.x+half+4), v.area.x+v.area.w-half-4)
			at.y += math.Copysign(radius-4, side.y)
		}
		inside := v.area.holds(point{at.x - half, at.y - 11}) && v.area.holds(point{at.x + half, at.y})
		if inside && v.area.holds(of) && v.labels.admits(at, text) {
			if math.Abs(side.y) > 1 {
				v.line(of, point{at.x, at.y - 4 - math.Copysign(7, side.y)}, colour, 0.6, "")
			}
			const style = `text-anchor="middle" font-weight="bold"`
			v.text(at, "white", style+` stroke="white" stroke-width="3"`, text)
			v.text(at, colour, style, text)
			return
		}
	}
}

func (v *view) ruler() {
	units := math.Pow(10, math.Floor(math.Log10(150/v.scale)))
	from := point{v.area.x + 1, v.area.y + v.area.h + 13}
	v.line(from, point{from.x + units*v.scale, from.y}, colours[Plain], 2, "")
	v.text(point{from.x + units*v.scale + 6, from.y + 4}, colours[Plain], "", fmt.Sprintf("%g units", units))
}
