package contract

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hitclaim/hitclaim/claim/contract/internal/picture"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// Limits on a picture. It says what it has left out.
const (
	maxPanels = 20
	maxDrawn  = 2000 // samples in one panel
)

// WriteSVG draws each of the first 20 failures: its frames on a line, and its sweeps from above and from the side.
func (list Failures) WriteSVG(w io.Writer) error {
	var panels []picture.Panel
	for _, f := range list[:min(len(list), maxPanels)] {
		panels = append(panels, f.panel())
	}
	var note string
	if len(list) == 0 {
		note = "Every contract holds."
	} else if len(list) > maxPanels {
		note = fmt.Sprintf("%d more failures are not drawn.", len(list)-maxPanels)
	}
	return picture.Write(w, panels, note)
}

func (f Failure) panel() picture.Panel {
	p := picture.Panel{
		Title: capital(f.Class.words()),
		Lines: []string{capital(f.Message) + ".", f.place() + f.Contract.String() + f.origin()},
	}
	if f.evidence == nil || len(f.evidence.samples) == 0 {
		return p
	}
	if c := f.Contract; c.windowed {
		p.Window = &picture.Window{First: c.window.first, Last: c.window.last, Label: "window"}
		if c.most == 0 {
			p.Window.Label = "no hits"
		}
	}
	all := f.evidence.samples
	centre := max(0, slices.IndexFunc(all, f.blames))
	first := max(0, min(centre-maxDrawn/2, len(all)-maxDrawn))
	drawn := all[first:min(len(all), first+maxDrawn)]
	if len(drawn) < len(all) {
		p.Lines = append(p.Lines, fmt.Sprintf("Of %d samples, %d near the fault are drawn.", len(all), len(drawn)))
	}
	var flight int
	p.Burst, flight = f.evidence.burst()
	for i, s := range drawn {
		f.draw(&p, s, first+i >= flight)
	}
	p.Aim = drawn[0].Direction
	if s := f.evidence.stage; s != nil {
		f.dress(&p, s)
	}
	return p
}

func capital(text string) string {
	first := min(1, len(text))
	return strings.ToUpper(text[:first]) + text[first:]
}

// blames reports whether a sample is one that the failure is about.
func (f Failure) blames(s Sample) bool {
	switch {
	case f.Class == Overflow:
		return s.Overflow
	case !s.hit() || !slices.Contains(f.Frames, s.Frame):
		return false
	case f.Class == WrongOrder:
		return s.Target == f.Target || s.Target == f.overtaken
	default:
		return s.Target == f.Target && (f.Class != MissedHit || f.Contract.needsScenario())
	}
}

func (f Failure) draw(p *picture.Panel, s Sample, splash bool) {
	ray := geom.Ray{Origin: s.Origin, Direction: s.Direction.Unit()}
	sweep := picture.Sweep{Frame: s.Frame, From: s.Origin, To: ray.At(s.Distance)}
	mark := picture.Mark{
		Frame: s.Frame, At: ray.At(s.HitDistance), Tone: picture.Fine, Hollow: s.Duplicate,
		Label: fmt.Sprintf("%d: hit %s", s.Frame, id(s.Target)),
	}
	if splash {
		sweep.To, sweep.Splash = mark.At, true
	}
	switch {
	case f.blames(s):
		sweep.Tone, mark.Tone = picture.Fault, picture.Fault
	case f.Contract.windowed && f.Contract.window.holds(s.Frame):
		sweep.Tone = picture.Wanted
	}
	if s.Overflow {
		mark.Label = fmt.Sprintf("%d: overflow", s.Frame)
	} else if s.Duplicate {
		mark.Tone = picture.Plain
	}
	p.Sweeps = append(p.Sweeps, sweep)
	if s.Target != 0 || s.Overflow {
		p.Marks = append(p.Marks, mark)
	}
}

// dress adds what only a scenario knows: the walls, and where the bodies were.
func (f Failure) dress(p *picture.Panel, s *stage) {
	attack, swept := s.attack(f.Attack), f.evidence.swept()
	p.Aim = attack.aim
	if s.scene != nil {
		p.Walls = s.scene.Triangles()
	}
	var moving bool
	for i := range s.targets {
		target := &s.targets[i]
		frame := f.momentOf(target)
		b := s.body(target, frame, swept)
		b.Label = "target " + id(target.id)
		if len(b.Shapes) == 0 {
			b.Label = target.kind() + " " + id(target.id)
		}
		if b.Path[0] != b.Path[len(b.Path)-1] || target.animated() {
			b.Label += fmt.Sprintf(" in frame %d", frame)
			moving = true
		}
		b.Focus = slices.Contains(f.Contract.targets, target.id)
		b.Framed = b.Focus || target.id == attack.attacker
		p.Bodies = append(p.Bodies, b)
	}
	if moving && attack.weapon.Kind == rules.Melee && p.Marks != nil {
		p.Lines = append(p.Lines, "A sweep that touches a moving target is drawn as that target saw it.")
	}
	if attack.attacker != 0 {
		return
	}
	b := s.body(&attack.actor, attack.frame, swept)
	b.Label, b.Framed = "attacker", true
	p.Bodies = append(p.Bodies, b)
}

// momentOf returns the frame in which to draw a target: that of a hit at fault, or else the one in which a sweep came
// nearest to it.
func (f Failure) momentOf(target *actor) int {
	samples, r := f.evidence.samples, f.evidence.stage.rules
	if i := slices.IndexFunc(samples, func(s Sample) bool { return s.Target == target.id && f.blames(s) }); i >= 0 {
		return samples[i].Frame
	}
	gap := func(s Sample) float64 {
		body := target.at(s.Frame).Body
		path := geom.Capsule{A: s.Origin, B: s.Origin.Add(s.Direction.Scale(s.Distance))}
		nearest := path.Gap(body.Chest(r))
		for i := range body.Hurtboxes.Len() {
			part := body.Solid(r, i)
			nearest = min(nearest, path.Gap(part.Centre()))
		}
		return nearest
	}
	return slices.MinFunc(samples, func(a, b Sample) int { return cmp.Compare(gap(a), gap(b)) }).Frame
}

func (s *stage) body(a *actor, frame int, swept span) (b picture.Body) {
	k := a.at(frame)
	for i := range k.StanceIn(s.rules).Parts {
		b.Shapes = append(b.Shapes, k.Solid(s.rules, i))
	}
	if carried := s.scene.Carried(k.Kind); carried != nil {
		b.Mesh = &level.Moved{Carried: carried, Position: k.Position, Orientation: k.Orientation}
	}
	const steps = 16
	for i := range steps + 1 {
		b.Path = append(b.Path, a.at(swept.first+(swept.last-swept.first)*i/steps).Position)
	}
	return b
}
