package bot

import (
	"math"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/cmd/internal/bot/nav"
	"github.com/hitclaim/hitclaim/peer"
)

const (
	doorPeriod = 4 * clock.Second // from the start of one move to the start of the next
	doorSpeed  = 4.0              // metres a second
	// doorClearance is the metres round an open door in which a body keeps it from shutting.
	doorClearance = 0.5
	// doorSill is the metres by which the top of an open door is below the floor.
	doorSill = 0.05
)

// door is a body whose mesh sinks into the floor and rises again.
type door struct {
	id     claim.BodyID // 0 until it has been added
	body   *peer.Game
	status peer.Status
	view   claim.View

	mesh          *level.Carried
	height, width float64 // of the mesh; the width is from its middle

	open   bool    // or opening
	y      float64 // of its position
	placed bool    // whether y is known
	moved  clock.Micros
	turnAt clock.Micros
}

// takeOver carries on with a door that another host added. at is where it stands, or nil.
func (d *door) takeOver(id claim.BodyID, at *claim.Drawn, now clock.Micros) {
	*d = door{id: id, open: true, moved: now, turnAt: now + doorPeriod}
	if at != nil {
		d.y, d.placed = at.Position.Y, true
	}
}

func (d *door) frame(game *peer.Game, terms *claim.Terms, now clock.Micros) {
	mesh, metre := terms.Level.Carried(DoorKind), terms.Rules.UnitsPerMetre
	if mesh == nil || !d.exists(game, now) {
		return
	}
	if mesh != d.mesh {
		d.measure(mesh)
	}
	home := mesh.Home()
	if now >= d.turnAt {
		d.turnAt = now + doorPeriod
		if d.open && d.obstructed(doorClearance*metre) {
			d.turnAt = now + doorPeriod/16
		} else {
			d.open = !d.open
		}
	}
	goal := home.Y
	if d.open {
		goal -= d.height + doorSill*metre
	}
	if !d.placed {
		d.y, d.placed = goal, true
	}
	speed := min(doorSpeed*metre, margin*terms.Rules.Of(DoorKind).Movement.Fall)
	step := speed * min(now-d.moved, longestFrame).Seconds()
	d.moved = now
	pose := claim.Pose{Time: now}
	if left := goal - d.y; math.Abs(left) > step {
		d.y += math.Copysign(step, left)
		pose.Velocity.Y = math.Copysign(speed, left)
	} else {
		d.y = goal
	}
	pose.Position = geom.Vec{X: home.X, Y: d.y, Z: home.Z}
	if d.status.Alive {
		_ = d.body.Pose(pose)
	} else {
		_ = d.body.Spawn(pose) // this works under manual_respawn too
	}
}

// exists adds the door if there is none, and reports whether there is one now.
func (d *door) exists(game *peer.Game, now clock.Micros) bool {
	if d.id == 0 {
		id, err := game.AddBody(DoorKind, 0)
		if err != nil {
			return false
		}
		*d = door{id: id, moved: now, turnAt: now + doorPeriod}
	}
	if d.body == nil {
		d.body = game.As(d.id)
	}
	if d.body.Status(&d.status) != nil {
		d.id = 0
	}
	return d.id != 0
}

func (d *door) measure(mesh *level.Carried) {
	d.mesh = mesh
	low, high := math.Inf(1), math.Inf(-1)
	d.width = 0
	for triangle := range (&level.Moved{Carried: mesh, Orientation: geom.Yaw(0)}).Triangles() {
		for _, corner := range triangle {
			low, high = min(low, corner.Y), max(high, corner.Y)
			d.width = max(d.width, nav.Flat(corner).Len())
		}
	}
	d.height = max(0, high-low)
}

// obstructed reports whether a living body is in the doorway.
func (d *door) obstructed(clearance float64) bool {
	d.view = d.body.View(d.view[:0])
	return slices.ContainsFunc(d.view, func(other claim.Drawn) bool {
		return other.Alive && nav.Flat(other.Position.Sub(d.mesh.Home())).Len() < d.width+clearance
	})
}
