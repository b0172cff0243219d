package rules

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim/source"
)

// synonyms has the key for each of the words that other games use.
var synonyms = map[string]string{
	"spread": "cone", "min_spread": "cone", "min_cone": "cone", "max_spread": "max_cone", "bloom": "max_cone",
	"clip": "magazine", "clip_size": "magazine", "ammo": "reserve", "reload_time": "reload",
	"fire_rate": "interval", "cooldown": "interval", "burst": "volley", "burst_interval": "volley_interval",
	"penetration": "targets", "velocity": "speed", "drop": "gravity", "blast_radius": "splash", "splash_radius": "splash",
	"lifetime": "fuse", "restitution": "bounciness", "charge_time": "charge", "knockback": "impulse",
}

// unknownKey says what to write instead of a name that the section lacks. known is all that the section may hold.
func unknownKey(s section, name string, known []string, at source.Place) error {
	fix := "the keys here are " + series(known, "and") + "; if it is from a newer hitclaim, upgrade"
	near, isNear := nearest(name, known)
	if meant, ok := synonyms[name]; ok && slices.Contains(known, meant) {
		fix = "did you mean " + quote(meant) + "?"
	} else if ok {
		fix = "did you mean " + quote(meant) + ", " + series(homesOf(meant), "or") + "?"
	} else if homes := homesOf(name); len(homes) > 0 && (!isNear || distance(name, near) > 1) {
		fix = "it belongs " + series(homes, "or")
	} else if isNear {
		fix = "did you mean " + quote(near) + "?"
	} else if elsewhere, ok := nearest(name, allNames()); ok {
		fix = "did you mean " + quote(elsewhere) + ", " + series(homesOf(elsewhere), "or") + "?"
	}
	return at.Errorf("unknown key %s; %s", quote(dotted(s.path, name)), fix)
}

// outline returns one section of each sort.
func outline() []section {
	r := Rules{
		Weapons: []Weapon{{Name: "NAME"}}, Stances: []Stance{{Name: "NAME", Parts: []Part{{Name: "NAME"}}}},
		Bodies: []Body{{Name: "KIND"}},
	}
	sections := r.sections()
	for i := range sections {
		if s := &sections[i]; s.path == "weapons.NAME" {
			s.keys = s.keys[:len(s.keys)-len(r.Weapons[0].keysOfKind())]
		}
	}
	for _, kind := range kinds {
		w := Weapon{Kind: kind}
		header := "[weapons.NAME] with kind = " + quote(string(kind))
		sections = append(sections, section{header: header, keys: w.keysOfKind()})
	}
	return sections
}

// homesOf says where a key of that name may stand.
func homesOf(name string) (homes []string) {
	for _, s := range outline() {
		switch _, ok := s.key(name); {
		case ok && s.header == "":
			homes = append(homes, "at the top level (above the first [table])")
		case ok:
			homes = append(homes, "under "+s.header)
		}
	}
	return homes
}

func allNames() (names []string) {
	for _, s := range outline() {
		names = append(names, s.names()...)
	}
	return names
}
