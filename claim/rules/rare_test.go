package rules

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const sampleArsenal = `[movement]
impulse = 900
impulse_interval = "250ms"
impulse_time = "1.5s"

[weapons.rifle]
falloff = [[1000, 1], [3000, 0.5]]
min_power = 0
max_power = 2
charge = "1s"
heals = true
affects = ["team", "self"]
volley = 3
volley_interval = "30ms"
reload_rounds = 2
pickup = true
max_cone = 0.25
wall_depth = 60

[weapons.rocket]
gravity = 980
bounces = 4
bounciness = 0
fuse = "2.5s"
passes = true
`

func TestTheRareKeysAreReadFromAFileOrFromSettings(t *testing.T) {
	want := Default()
	m, rifle, rocket := &want.Movement, want.Weapon("rifle"), want.Weapon("rocket")
	m.Impulse = 900
	m.ImpulseInterval, m.ImpulseTime = 250*ms, 1500*ms
	rifle.Falloff = [][2]float64{{1000, 1}, {3000, 0.5}}
	rifle.MinPower, rifle.MaxPower = new(0.0), new(2.0)
	rifle.Charge = 1000 * ms
	rifle.Heals, rifle.Affects = true, []Side{Team, Self}
	rifle.Volley, rifle.VolleyInterval = 3, 30*ms
	rifle.ReloadRounds, rifle.Pickup = 2, true
	rifle.MaxCone, rifle.WallDepth = 0.25, 60
	rocket.Gravity, rocket.Fuse = 980, 2500*ms
	rocket.Bounces, rocket.Bounciness = 4, new(0.0)
	rocket.Passes = true
	same(t, parse(t, sampleArsenal), want)

	// As a shell hands them over, with no quotes.
	var table string
	var settings []string
	for line := range strings.Lines(strings.NewReplacer(`"`, "", " ", "").Replace(sampleArsenal)) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") {
			table = strings.Trim(line, "[]")
		} else if line != "" {
			settings = append(settings, table+"."+line)
		}
	}
	same(t, with(t, Default(), settings...), want)
	same(t, with(t, want, "weapons.rifle.affects=self").Weapon("rifle").Affects, []Side{Self})
	same(t, with(t, want, "weapons.rifle.affects=self,team").Weapon("rifle").Affects, []Side{Self, Team})
	same(t, with(t, want, "weapons.rifle.falloff=[]").Weapon("rifle").Falloff, nil)
}

func TestTheRareKeysSurviveBeingWrittenOut(t *testing.T) {
	for _, r := range []*Rules{
		parse(t, sampleArsenal),
		with(t, parse(t, sampleArsenal), "units_per_metre=39.37"),
		with(t, Default(), "weapons.rifle.max_power=0"),
		with(t, parse(t, sampleArsenal), "weapons.rifle.kind=melee", "weapons.rocket.kind=hitscan"),
	} {
		roundTrip(t, r)
		same(t, parse(t, r.Text()), r)
	}
}

func TestRulesThatUseNoRareKeyPrintNone(t *testing.T) {
	text, sent := Default().Text(), string(Default().compact())
	keys := regexp.MustCompile(`(?m)^(\w+) =`).FindAllStringSubmatch(sampleArsenal, -1)
	same(t, len(keys), 20)
	for _, key := range keys {
		want := 0
		if key[1] == "gravity" { // movement has one too
			want = 1
		}
		line := regexp.MustCompile(`(?m)^(# )?` + key[1] + ` ?=`)
		if got := len(line.FindAllString(text, -1)); got != want || len(line.FindAllString(sent, -1)) > want {
			t.Errorf("%s is printed %d times, or is sent", key[1], got)
		}
	}
}

func TestOnlyTheLengthsAmongTheRareKeysFollowTheUnits(t *testing.T) {
	before := parse(t, sampleArsenal)
	r := with(t, before, "units_per_metre=1")
	rifle, rocket := r.Weapon("rifle"), r.Weapon("rocket")
	same(t, rifle.Falloff, [][2]float64{{10, 1}, {30, 0.5}})
	same(t, []float64{rifle.WallDepth, rocket.Gravity, r.Movement.Impulse}, []float64{0.6, 9.8, 9})
	same(t, []float64{rifle.MaxCone, *rifle.MaxPower}, []float64{0.25, 2})
	same(t, before, parse(t, sampleArsenal))
	same(t, with(t, r, "units_per_metre=100"), before)
	same(t, parse(t, "units_per_metre = 1\nweapons.rifle.falloff = [[5, 1]]").Weapon("rifle").Falloff, [][2]float64{{5, 1}})
}

func TestAWeaponThatChangesKindKeepsOnlyWhatEveryKindHas(t *testing.T) {
	before := parse(t, sampleArsenal)
	r := with(t, before, "weapons.rifle.kind=projectile", "weapons.rocket.kind=hitscan")
	shared := func(w *Weapon) []any {
		return []any{w.Falloff, w.MinPower, w.MaxPower, w.Charge, w.Heals, w.Affects, w.Volley, w.VolleyInterval, w.ReloadRounds, w.Pickup}
	}
	rifle, rocket := r.Weapon("rifle"), r.Weapon("rocket")
	same(t, shared(rifle), shared(before.Weapon("rifle")))
	same(t, []float64{rifle.MaxCone, rifle.WallDepth, rocket.Gravity, float64(rocket.Bounces), rocket.Fuse.Seconds()}, make([]float64, 5))
	same(t, []bool{rocket.Passes, rocket.Bounciness != nil}, []bool{false, false})
}

func TestEachRareKeyHasItsLimits(t *testing.T) {
	before := with(t, parse(t, sampleArsenal), "weapons.rifle.interval=1s")
	var points []string
	for distance := range maxFalloff + 1 {
		points = append(points, "["+decimal(float64(distance))+",1]")
	}
	curveOf := func(n int) string { return "[" + strings.Join(points[:n], ",") + "]" }
	for key, values := range map[string][]string{ // the first is allowed, and the rest are not
		"movement.impulse":              {"1e7", "-1", "1.1e7"},
		"movement.impulse_interval":     {"1h", "-1ms", "61m"},
		"movement.impulse_time":         {"10s", "10001ms"},
		"weapons.rifle.min_power":       {"0", "-0.1", "25", "nan"},
		"weapons.rifle.max_power":       {"10", "10.1", "100"},
		"weapons.rifle.charge":          {"1h", "61m"},
		"weapons.rifle.heals":           {"false", "25"},
		"weapons.rifle.affects":         {"enemies,team,self", "[]", "friends", "[1]"},
		"weapons.rifle.volley":          {"32", "33", "2.5", "-1"},
		"weapons.rifle.volley_interval": {"1ms", "61m"},
		"weapons.rifle.reload_rounds":   {"10000", "10001", "-1"},
		"weapons.rifle.pickup":          {"false", "rifle"},
		"weapons.rifle.max_cone":        {"1.5", "1.6", "-1"},
		"weapons.rifle.wall_depth":      {"0", "-1"},
		"weapons.rocket.gravity":        {"0", "-980"},
		"weapons.rocket.bounces":        {"16", "17", "true"},
		"weapons.rocket.bounciness":     {"1", "1.1", "-0.1"},
		"weapons.rocket.fuse":           {"10s", "10001ms"},
		"weapons.rocket.passes":         {"false", "2"},
		"weapons.rifle.falloff": {
			curveOf(maxFalloff), curveOf(maxFalloff + 1), "0.5", "[1000,0.5]", "[[1000]]", "[[1,1,1]]", "[[2,1],[1,1]]",
			"[[1,1],[1,0]]", "[[-1,1]]", "[[1,-1]]", "[[1,10.1]]", "[[1,nan]]", "[['far',1]]",
		},
	} {
		roundTrip(t, with(t, before, key+"="+values[0]))
		for _, value := range values[1:] {
			_, err := before.With(key + "=" + value)
			failsWith(t, err, key+" cannot be ")
		}
	}
}

func TestARareKeyThatMakesNoSenseIsNamedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"rifle]\nmin_power = 2\nmax_power = 1":     `:2: weapons.rifle.min_power is more than max_power`,
		"rifle]\ncharge = '1s'":                    `:2: weapons.rifle.charge needs a range of power`,
		"rifle]\nvolley = 3":                       `:2: weapons.rifle.volley needs a volley_interval`,
		"rifle]\ncone = 0.2\nmax_cone = 0.1":       `:3: weapons.rifle.max_cone is less than cone`,
		"rocket]\nsplash = 0\npasses = true":       `:3: weapons.rocket.passes leaves it nothing to hit`,
		"rocket]\nfuse = 3":                        `:2: weapons.rocket.fuse = 3 needs a unit`,
		"rifle]\nfalloff = 0.5":                    `as in [[1000, 1], [3000, 0.5]]`,
		"rifle]\naffects = 'allies'":               `write a list of any of "enemies", "team" and "self"`,
		"rifle]\nfalloff = [[0, 100], [900, 50]]":  `:2: weapons.rifle.falloff cannot be`,
		"rifle]\nfalloff = [[900, 50]]":            `not a percentage`,
		"rifle]\nmax_power = 300":                  `not a percentage`,
		"rifle]\nvolley = 3\nvolley_interval = 34": `:2: weapons.rifle.volley takes 3 × 34ms, which is more than interval (100ms)`,
		"rifle]\nvolley_interval = 60":             `:2: weapons.rifle.volley_interval does nothing without a volley`,
		"sword]\nreload_rounds = 1":                `:2: weapons.sword.reload_rounds does nothing without a magazine`,
		"rocket]\nbounciness = 0":                  `:2: weapons.rocket.bounciness does nothing without bounces`,
		"rocket]\nrange = 900\nfuse = '2s'":        `:2: weapons.rocket.range does nothing with a fuse`,
		"rocket]\n[movement]\nimpulse_time = '1s'": `:3: movement.impulse_time does nothing while there are no impulses`,
		"rifle]\nspread = 0.1":                     `did you mean "cone"?`,
		"rocket]\nspread = 0.1":                    `did you mean "cone", under [weapons.NAME] with kind = "hitscan"?`,
		"rifle]\nfallof = []":                      `did you mean "falloff"?`,
		"rifle]\nbounces = 1":                      `projectile`,
		"rocket]\nwall_depth = 1":                  `hitscan`,
	} {
		_, err := Parse("rules", []byte("[weapons."+text))
		failsWith(t, err, want)
	}
}

func TestWhatAWeaponLeavesOutHasADefault(t *testing.T) {
	for _, c := range []struct {
		weapon      Weapon
		least, most float64
	}{
		{Weapon{}, 1, 1},
		{Weapon{MinPower: new(0.0)}, 0, 1},
		{Weapon{MinPower: new(3.0)}, 3, 3},
		{Weapon{MaxPower: new(3.0)}, 1, 3},
		{Weapon{MaxPower: new(0.5)}, 0.5, 0.5},
	} {
		least, most := c.weapon.Powers()
		same(t, []float64{least, most}, []float64{c.least, c.most})
	}
	reached := func(r Rules, w Weapon) []bool {
		return []bool{r.Reaches(&w, Enemies), r.Reaches(&w, Team), r.Reaches(&w, Self)}
	}
	friendly := Rules{FriendlyFire: true}
	same(t, reached(Rules{}, Weapon{}), []bool{true, false, false})
	same(t, reached(Rules{}, Weapon{Heals: true}), []bool{false, true, false})
	same(t, reached(friendly, Weapon{}), []bool{true, true, false})
	same(t, reached(friendly, Weapon{Affects: []Side{Self}}), []bool{false, false, true})
	same(t, reached(friendly, Weapon{Heals: true, Affects: []Side{Enemies}}), []bool{true, false, false})
}

func TestFalloffFollowsStraightLines(t *testing.T) {
	w := Weapon{Falloff: [][2]float64{{500, 0.5}, {1000, 1.5}, {3000, 0.25}}}
	for distance, want := range map[float64]float64{
		0: 0.5, 500: 0.5, 625: 0.75, 1000: 1.5, 2000: 0.875, 2600: 0.5, 3000: 0.25, math.Inf(1): 0.25,
	} {
		same(t, w.Share(distance), want)
	}
	lone := Weapon{Falloff: [][2]float64{{500, 0.5}}}
	same(t, []float64{lone.Share(0), lone.Share(900), new(Weapon).Share(900)}, []float64{0.5, 0.5, 1})
}

func TestAFeatureCanBeTurnedOffAndOnAgain(t *testing.T) {
	on := parse(t, sampleArsenal)
	off := with(t, on, "weapons.rifle.volley=0", "weapons.rifle.magazine=0", "weapons.rocket.bounces=0", "movement.impulse=0")
	roundTrip(t, off)
	same(t, parse(t, off.Text()).Text(), off.Text())
	same(t, with(t, off, "weapons.rifle.volley=3", "weapons.rifle.magazine=30", "weapons.rocket.bounces=4", "movement.impulse=900"), on)
}

func TestEachSynonymStandsForAKey(t *testing.T) {
	for word, meant := range synonyms {
		if len(homesOf(word)) > 0 || len(homesOf(meant)) == 0 {
			t.Errorf("%s is a key, or %s is none", word, meant)
		}
	}
}

// Rules are sent without their zeros, so no default may take the place of a key that is left out.
func TestAZeroIsSentAsAZero(t *testing.T) {
	before, tried := parse(t, sampleArsenal+"[bodies.turret]\nstances = ['stand']"), 0
	for _, s := range before.sections() {
		for _, k := range s.keys {
			if slices.Contains(firstKeys, k.name) { // always sent
				continue
			}
			for _, zero := range []string{"=0", "=false"} {
				if r, err := before.With(dotted(s.path, k.name) + zero); err == nil {
					roundTrip(t, r)
					tried++
				}
			}
		}
	}
	if tried < 50 {
		t.Errorf("%d keys can be zero", tried)
	}
}
