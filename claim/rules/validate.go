package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hitclaim/hitclaim/claim/clock"
)

// maxMarshalled bounds MarshalText's result, so that rules fit in one message to a member.
const maxMarshalled = 48 << 10

// A conflict is an error that no single value shows. Its paths are the keys that could be changed to mend it.
type conflict struct {
	paths   []string
	message string
}

func (c *conflict) Error() string { return c.message }

// Validate returns an error, with the key and the fix, if a room could not use the rules. What this package returns
// is valid already; rules built or changed in Go need the call.
func (r *Rules) Validate() error {
	// Names come first, since the other messages print them.
	for _, check := range []func() error{
		r.checkNames, r.checkBodyNames, r.checkLimits, r.checkCaps, r.checkLasting, r.checkPairs, r.checkLoadouts,
	} {
		if err := check(); err != nil {
			return err
		}
	}
	if size := len(r.compact()); size > maxMarshalled {
		return fmt.Errorf("the rules take %d bytes to send and the limit is %d; use fewer stances, parts, meshes or digits",
			size, maxMarshalled)
	}
	return nil
}

func (r *Rules) checkNames() error {
	if err := checkList("weapons", r.weaponNames(), maxWeapons); err != nil {
		return err
	}
	return checkStances("stances", r.Stances)
}

func checkStances(path string, stances []Stance) error {
	if err := checkList(path, stanceNames(stances), maxStances); err != nil {
		return err
	}
	for _, s := range stances {
		if err := checkList(path+"."+s.Name+".parts", s.partNames(), MaxParts); err != nil {
			return err
		}
	}
	return nil
}

func checkList(path string, names []string, most int) error {
	if len(names) < 1 || len(names) > most {
		return &conflict{[]string{path}, fmt.Sprintf("%s has %d entries; give it 1 to %d", path, len(names), most)}
	}
	for i, name := range names {
		if !validName(name) {
			return fmt.Errorf("%s cannot hold %s; write %s", path, quote(name), wantName)
		}
		if slices.Contains(names[:i], name) {
			return &conflict{[]string{path}, fmt.Sprintf("%s has %s twice; rename one of the two", path, quote(name))}
		}
	}
	return nil
}

func (r *Rules) checkLimits() error {
	for _, s := range r.sections() {
		for _, k := range s.keys {
			if !k.field.valid() {
				path := dotted(s.path, k.name)
				message := fmt.Sprintf("%s cannot be %s; write %s", path, k.field, k.field.want())
				return &conflict{[]string{path, "units_per_metre"}, message}
			}
		}
	}
	return nil
}

func (r *Rules) checkCaps() error {
	tooLong := func(path, value string) error {
		return &conflict{[]string{path, "max_rewind"}, fmt.Sprintf(
			"%s (%s) is more than max_rewind (%s); lower it, or raise max_rewind", path, value, spanText(r.MaxRewind))}
	}
	if r.RewindCap > r.MaxRewind {
		return tooLong("rewind_cap", spanText(r.RewindCap))
	}
	for _, w := range r.Weapons {
		if w.RewindCap > r.MaxRewind {
			return tooLong("weapons."+w.Name+".rewind_cap", spanText(w.RewindCap))
		}
	}
	return nil
}

func (r *Rules) checkLasting() error {
	for i := range r.Weapons {
		w := &r.Weapons[i]
		path := "weapons." + w.Name + "."
		switch lasts := r.Lasts(w); {
		case w.Kind != Hitscan && w.Pellets != 1:
			return fmt.Errorf("%spellets must be 1 for a %s weapon", path, w.Kind)
		case w.Kind == Melee && w.FirstFrame > w.LastFrame:
			return &conflict{[]string{path + "first_frame", path + "last_frame"}, fmt.Sprintf(
				"%sfirst_frame (%d) is after last_frame (%d); change one of the two", path, w.FirstFrame, w.LastFrame)}
		case lasts > maxLasting && w.Kind == Melee:
			return &conflict{[]string{path + "last_frame", "frame_rate"}, fmt.Sprintf(
				"%slast_frame comes after %v, and the limit is %v; lower it, or raise frame_rate", path, lasts, maxLasting)}
		case lasts > maxLasting:
			return &conflict{[]string{path + "speed", path + "range"}, fmt.Sprintf(
				"%srange takes %v to fly, and the limit is %v; lower it, or raise speed", path, lasts, maxLasting)}
		}
	}
	return nil
}

// checkPairs finds a weapon's key that makes no sense beside another.
func (r *Rules) checkPairs() error {
	for i := range r.Weapons {
		w := &r.Weapons[i]
		path := "weapons." + w.Name + "."
		clash := func(key, other, message string) error {
			return &conflict{[]string{path + key, path + other}, path + key + " " + message}
		}
		switch least, most := w.Powers(); {
		case w.MinPower != nil && w.MaxPower != nil && *w.MinPower > *w.MaxPower:
			return clash("min_power", "max_power", "is more than max_power; change one of the two")
		case w.Charge > 0 && least == most:
			return clash("charge", "max_power", "needs a range of power; set min_power or max_power")
		case w.Volley > 1 && w.VolleyInterval < ms:
			return clash("volley", "volley_interval", `needs a volley_interval of at least "1ms"`)
		case w.Volley > 1 && clock.Micros(w.Volley)*w.VolleyInterval > w.Interval:
			return &conflict{[]string{path + "volley", path + "volley_interval", path + "interval"}, fmt.Sprintf(
				"%svolley takes %d × %v, which is more than interval (%v), the time from the start of one volley to the start of the next; "+
					"raise interval, or shorten the volley", path, w.Volley, w.VolleyInterval, w.Interval)}
		case w.Kind == Hitscan && w.MaxCone != 0 && w.MaxCone < w.Cone:
			return clash("max_cone", "cone", "is less than cone, which is the least; change one of the two")
		case w.Kind == Projectile && w.Passes && w.Splash == 0:
			return clash("passes", "splash", "leaves it nothing to hit; give it a splash")
		}
	}
	return nil
}

func (r *Rules) checkLoadouts() error {
	err := r.checkLoadout("loadout", r.Loadout)
	for _, b := range r.Bodies {
		err = cmp.Or(err, r.checkLoadout("bodies."+b.Name+".loadout", b.Loadout))
	}
	return err
}

func (r *Rules) checkLoadout(path string, loadout []string) error {
	for _, name := range loadout {
		if r.Weapon(name) != nil {
			continue
		}
		fix := "use " + series(r.weaponNames(), "or") + ", or define it under [weapons.NAME]"
		if near, ok := nearest(name, r.weaponNames()); ok {
			fix = "did you mean " + quote(near) + "?"
		}
		return &conflict{[]string{path}, path + " has the unknown weapon " + quote(name) + "; " + fix}
	}
	return nil
}
