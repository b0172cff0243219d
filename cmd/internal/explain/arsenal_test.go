package explain

import (
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/cmd/internal/recorded/script"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/record"
)

func TestStoriesOfAnArsenal(t *testing.T) {
	l := matchLogs(script.Skirmish(t, "weapons.rifle.volley=3", "weapons.rifle.volley_interval=20ms").Finish())
	for number, phrases := range map[uint64][]string{
		1: {
			"b took 45 damage",
			"Its power was 1.5; the weapon allows 1 to 2.", "Its cone was 0.1 mrad; the weapon allows 0 to 50.",
			"The weapon fires 3 shots 20 ms apart", "The hit on b was at 970 units, where falloff leaves 75%.",
		},
		2: {"b was healed by 10, as the shooter saw.", "sees 10 healing to b", "accepted, 10 healing (torso)"},
		3: {
			"of a: rail", "2300 ms before the shot, a picked up the rail in slot 4.",
			"200 ms before the shot, a cancelled any reload or swing.",
			"100 ms before the shot, a took an impulse of [0, 500, 0] units a second.",
			"On its way to c it met 1 wall, 50 units thick in all; the weapon passes through 60.",
		},
		4: {
			"a took 45 damage", "It left [0, 130, 700]; leg 1 began at [0, 1, 192] after 508 ms; leg 2 began",
			"after 2000 ms, and its fuse is 2000 ms.", "The game of b declared it killed by a, with this shot (shrapnel).",
		},
		5: {"a was healed by 25"},
	} {
		wantPhrases(t, l.story(t, "a", number).Text(), phrases...)
	}
	if details := l.story(t, "a", 2).Details; len(details) > 0 {
		t.Errorf("a plain shot has details: %q", details)
	}
	if list := l.fold(0).list(); len(list.Shots) > 0 {
		t.Error(list.Text())
	}

	for _, records := range l {
		for i := range records {
			switch r := &records[i]; {
			case r.Type == record.TypeShot && r.Shot.Number == 1:
				r.Shot.Power = 3
			case r.Type == record.TypeShot && r.Shot.Number == 2:
				r.Shot.Cone = 0.5
			case r.Type == record.TypeRuling:
				r.Ruling.Outcome = claim.Refused
				r.Ruling.Reason = map[uint64]claim.Reason{1: "power", 2: "cone", 4: "path"}[r.Ruling.Shot]
				r.Ruling.Figures.Leg = 2
				r.Ruling.Figures.LegFault = verify.GainsSpeed
			}
		}
	}
	for number, phrases := range map[uint64][]string{
		1: {"refused for power", "Its power was 3; the weapon allows 1 to 2."},
		2: {"refused for cone", "Its cone was 500 mrad; the weapon allows only 0."},
		4: {"refused for path", "leg 2 gains speed"},
	} {
		wantPhrases(t, l.story(t, "a", number).Text(), phrases...)
	}
	if text := l.story(t, "a", 3).Text(); strings.Contains(text, "declared") {
		t.Error(text)
	}
}
