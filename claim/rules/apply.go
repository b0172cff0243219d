package rules

import (
	"errors"
	"slices"
	"strings"

	"github.com/hitclaim/hitclaim/claim/source"
)

// version is the newest format that this package reads, and the one that it writes.
const version = 1

// An editor lays the values of a file, or of some settings, over rules.
type editor struct {
	rules    *Rules
	complete bool                    // nothing has a default: every key must be given
	given    map[string]source.Place // by dotted path
}

// apply changes r, which is of no use after an error.
func apply(r *Rules, root *source.Value, complete bool) error {
	e := editor{r, complete, map[string]source.Place{}}
	if err := checkVersion(root.Children["version"]); err != nil {
		return err
	}
	if err := e.rescale(root.Children["units_per_metre"]); err != nil {
		return err
	}
	if err := e.tables(root); err != nil {
		return err
	}
	if err := r.Validate(); err != nil {
		return e.locate(err, root.At)
	}
	if err := e.checkIdle(); err != nil {
		return err
	}
	r.derive()
	return nil
}

func checkVersion(v *source.Value) error {
	if v == nil {
		return nil
	}
	switch n, ok := v.Float(); {
	case ok && n == version:
		return nil
	case ok && n > version:
		return v.At.Errorf("these rules are version %s and this hitclaim reads up to version %d; upgrade hitclaim",
			v, version)
	default:
		return v.At.Errorf("version cannot be %s; write %d, or leave it out", v, version)
	}
}

// rescale comes before any other value is stored, so that it changes none of them.
func (e *editor) rescale(v *source.Value) error {
	if v == nil || e.complete {
		return nil
	}
	r, from := e.rules, e.rules.UnitsPerMetre
	if err := e.set(r.section(), "units_per_metre", v, nil); err != nil {
		return err
	}
	for _, s := range r.sections() {
		scale(s.keys, from, r.UnitsPerMetre)
	}
	return nil
}

func (e *editor) tables(root *source.Value) error {
	r := e.rules
	if err := e.fill(r.section(), root, "version", "level", "movement", "adjust", "weapons", "stances", "bodies"); err != nil {
		return err
	}
	for _, s := range []section{r.Level.section(), r.Movement.section(), r.Adjust.section()} {
		t := root.Children[s.path]
		if t == nil {
			t = &source.Value{At: root.At}
		}
		if err := e.fill(s, t); err != nil {
			return err
		}
	}
	if err := eachNamed("weapons", root.Children["weapons"], e.weapon); err != nil {
		return err
	}
	stance := func(name string, t *source.Value) error { return e.stance("", &r.Stances, name, t) }
	if err := eachNamed("stances", root.Children["stances"], stance); err != nil {
		return err
	}
	return eachNamed("bodies", root.Children["bodies"], e.body)
}

// fill stores a table's values. The nested names are left to the caller.
func (e *editor) fill(s section, t *source.Value, nested ...string) error {
	if t.Kind != source.Table {
		return t.At.Errorf("%s cannot be %s; write its keys under %s", s.path, t, s.header)
	}
	for _, name := range t.Names {
		if slices.Contains(nested, name) {
			continue
		}
		if err := e.set(s, name, t.Children[name], nested); err != nil {
			return err
		}
	}
	for _, k := range s.keys {
		_, given := e.given[dotted(s.path, k.name)]
		if _, mayLack := k.field.(optional); e.complete && !given && !mayLack && slices.Contains(firstKeys, k.name) {
			return t.At.Errorf("%s is missing", dotted(s.path, k.name))
		}
	}
	return nil
}

func (e *editor) set(s section, name string, v *source.Value, nested []string) error {
	k, ok := s.key(name)
	if ok {
		path := dotted(s.path, name)
		e.given[path] = v.At
		if time, isTime := unwrapped(k.field).(span); isTime && time.ambiguous(v) {
			n, _ := unitless(v)
			return v.At.Errorf(`%s = %s needs a unit; write "%[2]ss" for seconds, or "%[2]sms" for milliseconds`,
				path, decimal(n))
		}
		if !k.field.read(v) || !k.field.valid() {
			return v.At.Errorf("%s cannot be %s; write %s%s", path, v, k.field.want(), advice(k.field, v))
		}
		return nil
	}
	// TOML makes a table of the first half of a dotted name, such as multiplier.hitscan.
	group := slices.IndexFunc(s.keys, func(k key) bool { return strings.HasPrefix(k.name, name+".") })
	if group < 0 && e.complete { // a program wrote it, so it is no slip
		return v.At.Errorf("unknown key %s", quote(dotted(s.path, name)))
	}
	if group < 0 {
		return unknownKey(s, name, append(s.names(), nested...), v.At)
	}
	if v.Kind != source.Table {
		return v.At.Errorf("%s cannot be %s; set %s", dotted(s.path, name), v, s.keys[group].name)
	}
	for _, child := range v.Names {
		if err := e.set(s, name+"."+child, v.Children[child], nested); err != nil {
			return err
		}
	}
	return nil
}

// advice adds what a field's limits do not make plain.
func advice(f field, v *source.Value) string {
	if _, isTime := unwrapped(f).(span); isTime {
		return " (a number with no unit is milliseconds)"
	}
	_, isNumber := source.ParseNumber(v.Text)
	if v.Kind == source.String && (isNumber || v.Text == "true" || v.Text == "false") && !f.read(v) {
		return ", without quotes"
	}
	return ""
}

// locate gives a conflict the place of the first of its keys that the user wrote.
func (e *editor) locate(err error, whole source.Place) error {
	var c *conflict
	if errors.As(err, &c) {
		for _, path := range c.paths {
			if at, ok := e.given[path]; ok {
				return at.Errorf("%w", err)
			}
		}
	}
	return whole.Errorf("%w", err)
}
