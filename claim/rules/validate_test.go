package rules

import (
	"math"
	"strconv"
	"testing"
)

func TestValidateRulesBuiltInGo(t *testing.T) {
	for want, spoil := range map[string]func(r *Rules){
		"weapons has 0 entries":                       func(r *Rules) { *r = Rules{} },
		"pose_rate cannot be 0":                       func(r *Rules) { r.PoseRate = 0 },
		"tolerance cannot be NaN":                     func(r *Rules) { r.Tolerance = math.NaN() },
		`respawn cannot be "-1ms"`:                    func(r *Rules) { r.Respawn = -ms },
		`weapons has "rifle" twice`:                   func(r *Rules) { r.Weapons[0].Name = "rifle" },
		`stances cannot hold "a.b"`:                   func(r *Rules) { r.Stances[0].Name = "a.b" },
		"stances.stand.parts.head.pierce cannot be 2": func(r *Rules) { r.Stances[0].Parts[0].Pierce = new(2.0) },
		"the limit is 49152":                          fillStances,
	} {
		r := Default()
		spoil(r)
		failsWith(t, r.Validate(), want)
		_, err := r.MarshalText()
		failsWith(t, err, want)
	}
}

func fillStances(r *Rules) {
	torso := r.Stances[0].Parts[1]
	torso.Shape.Radius = 100.0 / 3
	r.Stances = make([]Stance, maxStances)
	for i := range r.Stances {
		r.Stances[i].Name = "stance" + strconv.Itoa(i)
		for j := range MaxParts {
			torso.Name = "part" + strconv.Itoa(j)
			r.Stances[i].Parts = append(r.Stances[i].Parts, torso)
		}
	}
}
