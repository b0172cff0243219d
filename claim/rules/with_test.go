package rules

import (
	"testing"

	"github.com/hitclaim/hitclaim/claim/geom"
)

func with(t *testing.T, r *Rules, settings ...string) *Rules {
	t.Helper()
	changed, err := r.With(settings...)
	if err != nil {
		t.Fatal(err)
	}
	return changed
}

func TestSettingsApplyTogether(t *testing.T) {
	got := with(t, Default(), "mode=lead", "mode = victim", `past_cap="exposed"`, "rewind_cap=0.6s", "max_rewind=700",
		"exact_view=false", "tolerance=90", "weapons.rifle.damage=10", "stances.stand.parts.head.radius=20",
		"stances.stand.parts.head.from=0,190,0", "stances.stand.parts.legs.multiplier.hitscan=0.5")

	want := Default()
	want.Mode, want.PastCap, want.RewindCap, want.MaxRewind = Victim, Exposed, 600*ms, 700*ms
	want.ExactView, want.Tolerance, want.Weapons[2].Damage = false, 90, 10
	want.Stances[0].Parts[0].Shape = geom.Capsule{A: geom.Vec{Y: 190}, B: geom.Vec{Y: 190}, Radius: 20}
	want.Stances[0].Parts[2].Multiplier.Hitscan = 0.5
	same(t, got, want)
}

func TestSpellingsOfAList(t *testing.T) {
	for _, list := range []string{`rifle,357`, `rifle, 357`, `["rifle", '357']`, `[rifle,357]`} {
		r := with(t, Default(), "loadout="+list, "weapons.357.damage=40", "weapons.357.interval=1s")
		same(t, r.Loadout, []string{"rifle", "357"})
	}
}

func TestCopySharesNothing(t *testing.T) {
	r := parse(t, sample)
	c := with(t, r)
	c.Loadout[0], c.Weapons[0].Damage, c.Stances[0].Parts[0].Slack, *c.Stances[2].Parts[0].Pierce = "x", 1, 9, 1
	same(t, r, parse(t, sample))
}

func TestSettingUnitsConvertsEveryLength(t *testing.T) {
	r := with(t, parse(t, "tolerance = 45"), "origin_tolerance=2", "units_per_metre=1")
	same(t, r, parse(t, "units_per_metre = 1\ntolerance = 0.45\norigin_tolerance = 2"))
	same(t, with(t, with(t, Default(), "units_per_metre=39.37"), "units_per_metre=100"), Default())
}

var badSettings = map[string]string{
	"mode":                              "write KEY=VALUE",
	"mode=":                             `mode cannot be ""`,
	"tolerance=1,5":                     `tolerance cannot be "1,5"`,
	"tolerance=inf":                     `tolerance cannot be "inf"`,
	"units_per_metre=0":                 `units_per_metre cannot be "0"`,
	"damage=no":                         `damage cannot be "no"; write true or false`,
	"rewind-cap=1":                      `unknown key "rewind-cap"; did you mean "rewind_cap"?`,
	"rewind_cap=1s":                     `rewind_cap ("1s") is more than max_rewind`,
	"weapons.rifle=1":                   `weapons.rifle cannot be "1"`,
	"loadout=['rifle'":                  "the value is not valid TOML",
	"mode='lead'\nhealth=1":             "the value is not valid TOML",
	"stances.stand.parts.hed.radius=20": `stances.stand.parts.hed is new, so it needs from; or did you mean "head"?`,
}

func TestBadSettingIsNamed(t *testing.T) {
	for setting, want := range badSettings {
		_, err := Default().With("armour=5", setting)
		failsWith(t, err, "setting "+quote(setting)+": "+want)
	}
}

func FuzzWith(f *testing.F) {
	for setting := range badSettings {
		f.Add(setting, "stances.stand.parts.head={radius=3,pierce=1}")
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		r, err := Default().With(first, second)
		if err != nil {
			safe(t, err)
			return
		}
		roundTrip(t, r)
	})
}
