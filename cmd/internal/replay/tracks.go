package replay

import (
	"cmp"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
)

// firstGap is the first step of thinning: it keeps every other pose at 60 a second.
const firstGap = 25 * clock.Millisecond

// pose is as much of a claim.Pose as is drawn, in 56 bytes.
type pose struct {
	time        clock.Micros // on its member's clock
	position    [3]float32
	orientation [4]float32
	yaw, pitch  float32
	breaks      uint32
	stance      uint8
	alive       bool
}

// Pose is a member at a time of the match.
type Pose struct {
	At clock.Micros `json:"at_us"`
	claim.Body
	Yaw    float32 `json:"yaw"`
	Pitch  float32 `json:"pitch"`
	Breaks uint32  `json:"breaks"` // nothing is blended across a change in this
	Alive  bool    `json:"alive"`
}

func (r *reading) addPose(m *Member, now clock.Micros, p *claim.Pose) {
	at, q := p.Position, p.Orientation.Unit()
	if !claim.InRange(at.X, at.Y, at.Z, q.X, q.Y, q.Z, q.W, p.Yaw, p.Pitch) {
		r.warnOfNumber(m.Name)
		return
	}
	if p.Time < now-leap || p.Time > now+leap {
		r.warnOfTime(m.Name)
		return
	}
	if n := len(m.poses); n > 0 && p.Time < m.poses[n-1].time {
		r.warnOfTime(m.Name)
		if n == 1 || p.Time > m.poses[n-2].time { // the last was dated too late, and would shut out those after it
			m.poses, r.poses = m.poses[:n-1], r.poses-1
		}
	}
	if n := len(m.poses); n > 0 && p.Time <= m.poses[n-1].time+r.poseGap {
		return
	}
	m.poses = append(m.poses, pose{
		time: p.Time, position: [...]float32{float32(at.X), float32(at.Y), float32(at.Z)},
		orientation: [...]float32{float32(q.X), float32(q.Y), float32(q.Z), float32(q.W)},
		yaw:         float32(p.Yaw), pitch: float32(p.Pitch), breaks: p.Breaks, stance: p.Stance, alive: p.Alive,
	})
	for r.poses++; r.poses > r.maxPoses; {
		r.thin()
	}
}

// thin doubles the least time between poses. Logs are read one after another, so dropping those past the limit would
// lose whole players.
func (r *reading) thin() {
	r.poses, r.poseGap = 0, max(firstGap, 2*r.poseGap)
	for _, m := range r.match.Members {
		var kept []pose
		for _, p := range m.poses {
			if len(kept) == 0 || p.time > kept[len(kept)-1].time+r.poseGap {
				kept = append(kept, p)
			}
		}
		m.poses = kept
		r.poses += len(kept)
	}
}

func (r *reading) warnOfPoses() {
	if r.poseGap > 0 {
		r.fold.Warn("to fit in memory, poses are at least %.0f ms apart, so judged bodies are rough",
			r.poseGap.Millis())
	}
	for _, m := range r.match.Members {
		if !m.logged && m.Role == claim.Player {
			r.fold.Warn("there is no log of %q, so only the poses that claims cite are drawn", m.Name)
		}
	}
}

func (p *pose) body() claim.Body {
	at, q := p.position, p.orientation
	return claim.Body{
		Position:    geom.Vec{X: float64(at[0]), Y: float64(at[1]), Z: float64(at[2])},
		Orientation: geom.Quat{X: float64(q[0]), Y: float64(q[1]), Z: float64(q[2]), W: float64(q[3])},
		Stance:      p.stance,
	}
}

// after returns the index of the first pose later than a time on the member's own clock.
func (m *Member) after(t clock.Micros) int {
	i, _ := slices.BinarySearchFunc(m.poses, t+1, func(p pose, t clock.Micros) int { return cmp.Compare(p.time, t) })
	return i
}

// Poses returns those between two times of the match, and one more at each end to blend with.
func (m *Member) Poses(from, to clock.Micros) []Pose {
	poses := []Pose{}
	for i := max(0, m.after(from-m.shift)-1); i < min(len(m.poses), m.after(to-m.shift)+1); i++ {
		p := &m.poses[i]
		poses = append(poses, Pose{p.time + m.shift, p.body(), p.yaw, p.pitch, p.breaks, p.alive})
	}
	return poses
}

// bodyAt returns the body at a time on the member's own clock, or nil if its log does not cover that.
func (m *Member) bodyAt(t clock.Micros) *claim.Body {
	i := m.after(t)
	if i == 0 || t > m.last {
		return nil
	}
	from := &m.poses[i-1]
	body := from.body()
	if i < len(m.poses) && m.poses[i].breaks == from.breaks {
		to, share := m.poses[i].body(), float64(t-from.time)/float64(m.poses[i].time-from.time)
		body.Position = body.Position.Lerp(to.Position, share)
		body.Orientation = body.Orientation.Lerp(to.Orientation, share)
	}
	return &body
}
