package bot

import (
	"fmt"

	"github.com/hitclaim/hitclaim/claim/rules"
)

// The kinds of body that a Crew drives.
const (
	EnemyKind = "enemy"
	DoorKind  = "door"
)

// Lively returns the default rules with arms and legs that move. With door, the arena's door is a body.
func Lively(door bool) *rules.Rules {
	var settings []string
	for _, s := range []struct {
		stance        string
		hip, shoulder int // heights
	}{{"stand", 100, 150}, {crouch, 58, 90}, {guard, 100, 150}} {
		parts := "stances." + s.stance + ".parts."
		// What is left of the part named legs is the hips.
		settings = append(settings, fmt.Sprintf("%slegs={from=[0,%d,0], to=[0,%d,0], radius=27}", parts, s.hip, s.hip+7))
		for _, side := range []struct {
			name string
			x    int
		}{{"left", -1}, {"right", 1}} {
			settings = append(settings,
				fmt.Sprintf("%s%s_leg={from=[%d,%d,0], to=[%[3]d,14,0], radius=14, reach=60}", parts, side.name, 15*side.x, s.hip),
				fmt.Sprintf("%s%s_arm={from=[%d,%d,0], to=[%d,%d,0], radius=8, reach=40}",
					parts, side.name, 36*side.x, s.shoulder, 42*side.x, s.shoulder-55))
		}
	}
	if door {
		settings = append(settings, "bodies."+DoorKind+`={mesh="door", max=1}`)
	}
	r, err := rules.Default().With(settings...)
	if err != nil {
		panic(err) // the settings are constant, and tested
	}
	return r
}

// WithEnemyKind returns rules that have the kind EnemyKind. Unless they describe it already, it is a slow, weak and rigid
// body with a weapon of its own, so that a hundred leave the players alive and fit in a packet.
func WithEnemyKind(r *rules.Rules) (*rules.Rules, error) {
	if r.Body(EnemyKind) != nil {
		return r, nil
	}
	m := r.UnitsPerMetre
	kind, stance := "bodies."+EnemyKind+".", "bodies."+EnemyKind+".stances.prowl."
	return r.With(
		fmt.Sprintf(`weapons.dart={damage=2, interval="2s", range=%g}`, 15*m),
		kind+"health=40", kind+"armour=0", kind+"loadout=dart", kind+"pose_rate=20", fmt.Sprint(kind, "speed=", 3*m),
		fmt.Sprintf("%smuzzle=[0,%g,0]", stance, 1.25*m),
		fmt.Sprintf("%sparts.head={from=[0,%g,0], radius=%g, head=true}", stance, 1.25*m, 0.16*m),
		fmt.Sprintf("%sparts.trunk={from=[0,%g,0], size=[%g,%g,%g]}", stance, 0.55*m, 0.5*m, 1.1*m, 0.35*m),
	)
}

// CheckEnemies reports whether a room under some rules has places for so many enemies.
func CheckEnemies(r *rules.Rules, enemies int) error {
	most, why := rules.MaxBodies, "the most bodies that a room can add"
	if r.Body(DoorKind) != nil {
		most, why = most-1, fmt.Sprintf("since a room can add %d bodies and the door is one", rules.MaxBodies)
	}
	if kind := r.Body(EnemyKind); kind != nil && kind.Max < most {
		most, why = kind.Max, "which is bodies."+EnemyKind+".max"
	}
	if enemies < 0 || enemies > most {
		return fmt.Errorf("there cannot be %d enemies; give 0 to %d, %s", enemies, most, why)
	}
	return nil
}
