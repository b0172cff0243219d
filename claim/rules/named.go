package rules

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/source"
)

// This file edits the tables that users name: weapons, stances and parts. body.go has the kinds of body.

// eachNamed visits the tables inside t, which may be nil, in the order that they were written.
func eachNamed(path string, t *source.Value, visit func(name string, t *source.Value) error) error {
	if t == nil {
		return nil
	}
	if t.Kind != source.Table {
		return t.At.Errorf("%s cannot be %s; write each one's keys under [%s.NAME]", path, t, path)
	}
	for _, name := range t.Names {
		child := t.Children[name]
		if !validName(name) {
			return child.At.Errorf("%s cannot hold %s; write %s", path, quote(name), wantName)
		}
		if child.Kind != source.Table {
			return child.At.Errorf("%s.%s cannot be %s; write each key under [%s.NAME], or as %s.NAME.KEY",
				path, name, child, path, path)
		}
		if err := visit(name, child); err != nil {
			return err
		}
	}
	return nil
}

func (e *editor) weapon(name string, t *source.Value) error {
	r := e.rules
	if w := r.Weapon(name); w != nil {
		return e.fillWeapon(w, t)
	}
	if len(r.Weapons) == maxWeapons {
		return t.At.Errorf("there can be at most %d weapons, with the built-in ones; remove some", maxWeapons)
	}
	w := newWeapon(name, Hitscan, r.UnitsPerMetre)
	if err := e.fillWeapon(&w, t); err != nil {
		return err
	}
	err := checkNew(w.section(), t, weaponNeeds, name, r.weaponNames())
	r.Weapons = append(r.Weapons, w)
	return err
}

// fillWeapon reads the kind first, since that decides which keys there are. A weapon that changes its kind takes the
// new kind's defaults for those keys, and for its range.
func (e *editor) fillWeapon(w *Weapon, t *source.Value) error {
	if v, old := t.Children["kind"], *w; v != nil {
		if err := e.set(w.section(), "kind", v, nil); err != nil {
			return err
		}
		if w.Kind != old.Kind {
			*w = newWeapon(w.Name, w.Kind, e.rules.UnitsPerMetre)
			w.Damage, w.Interval, w.Pierce, w.HeadPierce = old.Damage, old.Interval, old.Pierce, old.HeadPierce
			w.Magazine, w.Reserve, w.Reload = old.Magazine, old.Reserve, old.Reload
			w.RewindCap, w.Targets, w.Mask = old.RewindCap, old.Targets, old.Mask
			w.Falloff, w.Charge = old.Falloff, old.Charge
			w.MinPower, w.MaxPower = old.MinPower, old.MaxPower
			w.Heals, w.Affects = old.Heals, old.Affects
			w.Volley, w.VolleyInterval = old.Volley, old.VolleyInterval
			w.ReloadRounds, w.Pickup = old.ReloadRounds, old.Pickup
		}
	}
	return e.fill(w.section(), t)
}

// stance edits or adds one of the stances in the table with a path.
func (e *editor) stance(in string, stances *[]Stance, name string, t *source.Value) error {
	others := stanceNames(*stances)
	i := slices.Index(others, name)
	isNew := i < 0
	if isNew {
		if len(others) == maxStances {
			return t.At.Errorf("there can be at most %d stances, with the built-in ones; remove some", maxStances)
		}
		i, *stances = len(others), append(*stances, Stance{Name: name})
	}
	s := &(*stances)[i]
	table := s.section(in)
	e.given[table.path+".parts"] = t.At
	if err := e.fill(table, t, "parts"); err != nil {
		return err
	}
	if isNew {
		if err := checkNew(table, t, stanceNeeds, name, others); err != nil {
			return err
		}
	}
	return e.parts(table, s, t.Children["parts"])
}

// parts replaces a stance's parts with a list, or edits them by name from a table.
func (e *editor) parts(in section, s *Stance, v *source.Value) error {
	path := in.path + ".parts"
	if v == nil {
		return nil
	}
	// A table that holds a part's keys, rather than parts, is a [[header]] that lacks a pair of brackets.
	if name := v.Children["name"]; v.Kind == source.Table && (name == nil || name.Kind == source.Table) {
		return eachNamed(path, v, func(name string, t *source.Value) error { return e.part(in, s, name, t) })
	}
	if v.Kind != source.Array {
		return v.At.Errorf("%s cannot be %s; start each part with [[%s]]", path, v, path)
	}
	s.Parts = nil
	for _, t := range v.Items {
		var name string
		switch v := t.Children["name"]; {
		case v == nil:
			return t.At.Errorf(`each of %s needs a name; add one, as in name = "torso"`, path)
		case !(label{&name}).read(v) || !validName(name):
			return v.At.Errorf("a part's name cannot be %s; write %s", v, wantName)
		case slices.Contains(s.partNames(), name):
			return v.At.Errorf("%s already has a part %s; rename one of the two", path, quote(name))
		}
		if err := e.part(in, s, name, t); err != nil {
			return err
		}
	}
	return nil
}

func (e *editor) part(in section, s *Stance, name string, t *source.Value) error {
	others := s.partNames()
	i := slices.Index(others, name)
	isNew := i < 0
	if isNew {
		if len(s.Parts) == MaxParts {
			return t.At.Errorf("a stance can have at most %d parts; remove some", MaxParts)
		}
		i, s.Parts = len(s.Parts), append(s.Parts, newPart(name))
		scale(s.Parts[i].keys(), centimetres, e.rules.UnitsPerMetre)
	}
	p := &s.Parts[i]
	sphere := p.Shape.A == p.Shape.B
	if err := e.fill(p.section(in), t); err != nil {
		return err
	}
	if sphere && t.Children["to"] == nil {
		p.Shape.B = p.Shape.A
	}
	needs := partNeeds
	if p.Size != (geom.Vec{}) {
		if radius := t.Children["radius"]; radius != nil {
			return radius.At.Errorf("%s has a size, so it is a box and takes no radius; remove one of the two",
				p.section(in).path)
		}
		needs, p.Shape.Radius = boxNeeds, 0
	}
	if isNew {
		return checkNew(p.section(in), t, needs, name, others)
	}
	return nil
}

// checkNew sees that something new has the keys it needs. One that lacks them is often a misspelt old one.
func checkNew(s section, t *source.Value, needs []string, name string, others []string) error {
	missing := slices.DeleteFunc(slices.Clone(needs), func(need string) bool { return t.Children[need] != nil })
	if len(missing) == 0 {
		return nil
	}
	fix := series(missing, "and")
	if near, ok := nearest(name, others); ok {
		fix += "; or did you mean " + quote(near) + "?"
	}
	return t.At.Errorf("%s is new, so it needs %s", s.path, fix)
}

func (r *Rules) weaponNames() []string {
	return namesOf(r.Weapons, func(w Weapon) string { return w.Name })
}
func stanceNames(stances []Stance) []string {
	return namesOf(stances, func(s Stance) string { return s.Name })
}
func (s *Stance) partNames() []string { return namesOf(s.Parts, func(p Part) string { return p.Name }) }

func namesOf[T Weapon | Stance | Part | Body](items []T, name func(T) string) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = name(item)
	}
	return names
}
