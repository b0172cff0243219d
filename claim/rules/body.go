package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/source"
)

// MaxBodies is how many bodies a room may have besides its members' own.
const MaxBodies = 256

const maxKinds = 32

// Owner says who may add a body of some kind.
type Owner string

// The owners.
const (
	Host Owner = "host"
	Any  Owner = "any"
)

// Body describes a kind of body that members may add to a room: an enemy, a turret, a door. What is nil is as for a
// player, except that a kind with a mesh and no stances is scenery: it has no hurtboxes, by default no weapons,
// and may teleport.
type Body struct {
	Name     string
	Owner    Owner
	Max      int // that may exist at once
	Health   *float64
	Armour   *float64
	Loadout  []string
	Speed    *float64 // in place of movement.run and movement.dash
	PoseRate int      // 0: the room's, which it never exceeds
	Stances  []Stance

	Mesh  string    // of the level, which the body carries; may be empty
	Pivot *geom.Vec // the point of the level that is at the body's position; nil: under the middle of the mesh
}

// Scenery reports whether the kind is only a mesh, which nothing can hurt.
func (b *Body) Scenery() bool { return b != nil && b.Mesh != "" && b.Stances == nil }

// Body returns the kind of body with that name, or nil.
func (r *Rules) Body(kind string) *Body {
	for i := range r.Bodies {
		if r.Bodies[i].Name == kind {
			return &r.Bodies[i]
		}
	}
	return nil
}

// Of returns the rules as they hold for a body of some kind: with its stances, vitals, loadout, speed and pose rate in
// place of a player's. For a player, whose kind is empty, and for a kind that the rules lack, it returns r.
func (r *Rules) Of(kind string) *Rules {
	if kind == "" {
		return r
	}
	for i := range r.Bodies {
		switch {
		case r.Bodies[i].Name != kind:
		case len(r.ofKind) == len(r.Bodies):
			return r.ofKind[i]
		default: // the rules were built in Go
			return r.with(&r.Bodies[i])
		}
	}
	return r
}

// derive works out what Of returns, once the rules are complete.
func (r *Rules) derive() {
	r.ofKind = nil
	for i := range r.Bodies {
		r.ofKind = append(r.ofKind, r.with(&r.Bodies[i]))
	}
}

func (r *Rules) with(b *Body) *Rules {
	of := *r
	of.Bodies, of.ofKind = nil, nil
	of.Health = *cmp.Or(b.Health, &r.Health)
	of.Armour = *cmp.Or(b.Armour, &r.Armour)
	of.PoseRate = min(cmp.Or(b.PoseRate, r.PoseRate), r.PoseRate)
	if b.Speed != nil {
		of.Movement.Run, of.Movement.Dash = *b.Speed, *b.Speed
		of.Movement.Fall = max(r.Movement.Fall, *b.Speed)
	}
	if b.Loadout != nil || b.Scenery() {
		of.Loadout = b.Loadout
	}
	if b.Stances != nil {
		of.Stances = b.Stances
	} else if b.Scenery() {
		of.Stances = []Stance{{Name: r.Stances[0].Name}}
		of.Movement.Teleport = true
		of.Movement.TeleportRange, of.Movement.TeleportInterval = 0, 0
	}
	return &of
}

// Fastest returns the greatest speed at which any body may move along one axis, if it rides the fastest of the others.
func (r *Rules) Fastest() float64 {
	most := max(r.Movement.Ground(), r.Movement.Fall)
	for i := range r.Bodies {
		most = max(most, *cmp.Or(r.Bodies[i].Speed, &most))
	}
	return 2*most + r.Movement.Impulse
}

func (b *Body) keys() []key {
	return []key{
		{"owner", choice[Owner]{&b.Owner, []Owner{Host, Any}}, "Who may add a body of this kind."},
		{"max", count{&b.Max, 0, MaxBodies}, "How many may exist at once."},
		{"health", override{&b.Health, 0.001, maxAmount}, "Its health at each spawn, if not a player's."},
		{"armour", override{&b.Armour, 0, maxAmount}, "Its armour at each spawn, if not a player's."},
		{"loadout", armament{slots{&b.Loadout}}, "Its weapons, if not a player's."},
		{"speed", pace{override{&b.Speed, 0, maxLength}}, "Its greatest speed, a second, if not a player's."},
		{"pose_rate", count{&b.PoseRate, 0, 128}, "Poses that it sends a second while it moves. With 0, the room's."},
		{"mesh", mesh{&b.Mesh}, "A mesh of the level that it carries. The mesh stops attacks where the body is."},
		{"pivot", pivot{&b.Pivot}, "The point of the level that is at the body's position, if not under the mesh's middle."},
	}
}

func (b *Body) section() section { return plainSection("bodies."+b.Name, b.keys()) }

func (r *Rules) bodyNames() []string { return namesOf(r.Bodies, func(b Body) string { return b.Name }) }

func (e *editor) body(name string, t *source.Value) error {
	r := e.rules
	if r.Body(name) == nil {
		if len(r.Bodies) == maxKinds {
			return t.At.Errorf("there can be at most %d kinds of body; remove some", maxKinds)
		}
		added := Body{Name: name, Owner: Host}
		if !e.complete { // complete rules leave out a max of 0
			added.Max = MaxBodies
		}
		r.Bodies = append(r.Bodies, added)
	}
	b := r.Body(name)
	s := b.section()
	if err := e.fill(s, t, "stances"); err != nil {
		return err
	}
	stances := t.Children["stances"]
	if stances != nil && stances.Kind != source.Table {
		return e.borrowStances(b, stances)
	}
	return eachNamed(s.path+".stances", stances, func(name string, t *source.Value) error {
		// One that has the name of a player's starts as a copy of it.
		if i, known := r.StanceIndex(name); known && !e.complete && !slices.Contains(stanceNames(b.Stances), name) {
			b.Stances = append(b.Stances, cloneStances(r.Stances[i:i+1])...)
		}
		return e.stance(s.path, &b.Stances, name, t)
	})
}

// borrowStances gives a kind copies of the players' stances that a list names.
func (e *editor) borrowStances(b *Body, list *source.Value) error {
	path := "bodies." + b.Name + ".stances"
	e.given[path] = list.At
	var names []string
	if !(slots{&names}).read(list) || len(names) == 0 {
		return list.At.Errorf("%s cannot be %s; write a list of stances' names, or each stance's keys under [%[1]s.NAME]",
			path, list)
	}
	b.Stances = nil
	for _, name := range names {
		i, known := e.rules.StanceIndex(name)
		if !known {
			return list.At.Errorf("%s has the unknown stance %s; use %s, or define it under [%[1]s.NAME]",
				path, quote(name), series(stanceNames(e.rules.Stances), "or"))
		}
		b.Stances = append(b.Stances, cloneStances(e.rules.Stances[i:i+1])...)
	}
	return nil
}

func (r *Rules) checkBodyNames() error {
	if len(r.Bodies) == 0 {
		return nil
	}
	if err := checkList("bodies", r.bodyNames(), maxKinds); err != nil {
		return err
	}
	for _, b := range r.Bodies {
		if path := "bodies." + b.Name + ".pivot"; b.Pivot != nil && b.Mesh == "" {
			return &conflict{[]string{path}, path + " is a point of a mesh; give the kind a mesh, or take it out"}
		}
		if b.Stances == nil {
			continue
		}
		if err := checkStances("bodies."+b.Name+".stances", b.Stances); err != nil {
			return err
		}
	}
	return nil
}

func (b *Body) clone() Body {
	c := *b
	c.Health, c.Armour = cloned(b.Health), cloned(b.Armour)
	c.Speed, c.Pivot = cloned(b.Speed), cloned(b.Pivot)
	c.Loadout = slices.Clone(b.Loadout)
	c.Stances = cloneStances(b.Stances)
	return c
}

// An armament is a loadout that may be empty, or unset.
type armament struct{ slots }

func (f armament) absent() bool { return *f.at == nil }
func (f armament) valid() bool  { return len(*f.at) <= MaxSlots }
func (f armament) want() string { return fmt.Sprintf("a list of up to %d weapons' names", MaxSlots) }

func (f armament) read(v *source.Value) bool {
	ok := meshes(f.slots).read(v)
	*f.at = append([]string{}, *f.at...)
	return ok
}

// A pace is a speed that may be unset.
type pace struct{ override }

func (f pace) want() string { return f.override.want() + " units" }

func (f pace) scale(by float64) {
	if !f.absent() {
		length{at: *f.at}.scale(by)
	}
}

// A pivot is a point that may be unset.
type pivot struct{ at **geom.Vec }

func (f pivot) point() point     { return point{cmp.Or(*f.at, new(geom.Vec))} }
func (f pivot) absent() bool     { return *f.at == nil }
func (f pivot) valid() bool      { return f.point().valid() }
func (f pivot) want() string     { return f.point().want() }
func (f pivot) String() string   { return f.point().String() }
func (f pivot) scale(by float64) { f.point().scale(by) }

func (f pivot) read(v *source.Value) bool {
	*f.at = new(geom.Vec)
	return f.point().read(v)
}
