package rules

import (
	"slices"
	"strings"

	"github.com/hitclaim/hitclaim/claim/source"
)

// With returns a validated copy of the rules that shares nothing with them, changed by settings of the form
// KEY=VALUE:
//
//	mode=victim
//	rewind_cap=300ms
//	loadout=rifle,revolver
//	weapons.rifle.damage=10
//	stances.stand.parts.head.radius=20
//
// The settings apply together, so their order matters only where two have the same key: the last wins. Setting
// units_per_metre converts every length and speed that the rules already have, so that bodies keep their size in
// metres. Lengths in the same call are taken to be in the new units.
func (r *Rules) With(settings ...string) (*Rules, error) {
	root := &source.Value{At: source.Place{File: "settings"}}
	for _, setting := range settings {
		if err := addSetting(root, setting); err != nil {
			return nil, err
		}
	}
	changed := r.clone()
	if err := apply(changed, root, false); err != nil {
		return nil, err
	}
	return changed, nil
}

func addSetting(root *source.Value, setting string) error {
	at := source.Place{File: "setting " + quote(setting)}
	path, text, ok := strings.Cut(setting, "=")
	if !ok {
		return at.Errorf("write KEY=VALUE, as in mode=victim")
	}
	v, err := settingValue(strings.TrimSpace(text), at)
	if err != nil {
		return err
	}
	names := strings.Split(strings.TrimSpace(path), ".")
	parent, last := root, len(names)-1
	for _, name := range names[:last] {
		if parent.Children[name] == nil {
			parent.Put(name, &source.Value{At: at})
		}
		if parent = parent.Children[name]; parent.Kind != source.Table {
			return at.Errorf("%s already gives the whole of %s; keep one of the two", parent.At.File, quote(name))
		}
	}
	if old := parent.Children[names[last]]; old != nil && old.Kind == source.Table && !old.Declared {
		return at.Errorf("%s already gives a part of %s; keep one of the two", old.At.File, quote(names[last]))
	}
	parent.Put(names[last], v)
	return nil
}

// settingValue reads what follows the equals sign: TOML if it starts with a quote or a bracket, and otherwise text.
func settingValue(text string, at source.Place) (*source.Value, error) {
	if strings.IndexAny(text, `"'[{`) != 0 {
		return &source.Value{Kind: source.Bare, At: at, Text: text}, nil
	}
	doc, err := format.Read(at.File, strings.NewReader("value="+text))
	if err == nil && len(doc.Names) == 1 {
		v := doc.Children["value"]
		moveTo(v, at)
		return v, nil
	}
	// Shells strip the quotes from ["rifle","revolver"].
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") && !strings.ContainsAny(text, `"'{`) {
		list := source.Value{Kind: source.Bare, At: at, Text: text[1 : len(text)-1]}
		return &source.Value{Kind: source.Array, At: at, Items: list.List()}, nil
	}
	return nil, at.Errorf("the value is not valid TOML; check its quotes, brackets and commas")
}

// moveTo gives one place to a value and all that it holds, since a setting has no lines.
func moveTo(v *source.Value, at source.Place) {
	v.At = at
	for _, item := range v.Items {
		moveTo(item, at)
	}
	for _, child := range v.Children {
		moveTo(child, at)
	}
}

func (r *Rules) clone() *Rules {
	c := *r
	c.Loadout = slices.Clone(r.Loadout)
	c.Level.Off = slices.Clone(r.Level.Off)
	c.Weapons = slices.Clone(r.Weapons)
	for i := range c.Weapons {
		w := &c.Weapons[i]
		w.Falloff, w.Affects = slices.Clone(w.Falloff), slices.Clone(w.Affects)
		w.MinPower, w.MaxPower = cloned(w.MinPower), cloned(w.MaxPower)
		w.Bounciness = cloned(w.Bounciness)
	}
	c.Stances = cloneStances(r.Stances)
	c.Bodies = slices.Clone(r.Bodies)
	for i := range c.Bodies {
		c.Bodies[i] = r.Bodies[i].clone()
	}
	return &c
}

func cloneStances(stances []Stance) []Stance {
	stances = slices.Clone(stances)
	for i := range stances {
		parts := slices.Clone(stances[i].Parts)
		for j := range parts {
			parts[j].Pierce = cloned(parts[j].Pierce)
		}
		stances[i].Parts = parts
	}
	return stances
}

func cloned[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}
