package explain

import (
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/cmd/internal/recorded/script"
	"github.com/hitclaim/hitclaim/peer"
)

func TestARefusedGrenadeIsToldByItsFault(t *testing.T) {
	turn := func(flight clock.Micros, x, y, z float64) claim.Turn {
		return claim.Turn{Flight: flight * clock.Millisecond, Origin: geom.Vec{X: x, Y: y, Z: z}}
	}
	cases := []struct {
		aim   float64 // level, along Z, from [0, 130, 700]
		turns []claim.Turn
		end   claim.Turn
		fault string
	}{
		{-1, []claim.Turn{turn(200, 0, 110, 500), turn(700, 200, 1, 400)}, turn(2000, 200, 1, 400), "leg 1 turns where nothing could turn it"},
		{-1, []claim.Turn{turn(508, 0, 1, 192), turn(600, 0, 1, -250)}, turn(2000, 0, 1, -250), "leg 1 gains speed"},
		{1, nil, turn(400, 0, 50, 1100), "leg 0 passes through a wall"},
		{-1, nil, turn(400, 0, 130, 300), "units to one side"},
		{-1, nil, turn(400, 0, 50, 300), "nothing there could set it off"},
		{-1, nil, turn(2000, 0, 1, 100), "units ahead of or behind"},
	}
	s, a, b, _ := script.Armoury(t)
	for _, c := range cases {
		var fired peer.Fired
		s.Must(a.Fire(peer.Fire{Slot: script.Grenade, Direction: geom.Vec{Z: c.aim}, GameJudges: true}, &fired))
		s.Run(2 * clock.Second)
		for _, d := range a.View(nil) {
			if d.Target() == b.ID.Field() {
				cited := claim.Cite(&d, claim.Parts{3})
				cited.Origin, cited.Flight = c.end.Origin, c.end.Flight
				cited.Legs = claim.NewLegs(c.turns)
				_, err := a.Claim(fired.Shot.Number, []claim.Claim{cited}, nil)
				s.Must(err)
			}
		}
		s.Run(clock.Second)
	}
	l := matchLogs(s.Finish())
	for i, c := range cases {
		story := l.story(t, "a", uint64(i+1))
		t.Log(story.Endings, story.Details)
		wantPhrases(t, story.Endings[0], "b took no damage: claim", "was refused because", c.fault)
		for _, wrong := range []string{"FAILED 0 units", "as the shooter saw", "having dropped"} {
			if strings.Contains(strings.Join(strings.Fields(story.Text()), " "), wrong) {
				t.Errorf("the story has %q:\n%s", wrong, story.Text())
			}
		}
	}
	wantPhrases(t, l.story(t, "a", 4).Text(), "By claim 4, it left", "the shot's own flight is at [0, 50, 300] after 400 ms.")
	if list := l.fold(0).list(); len(list.Shots) != len(cases) {
		t.Error(list.Text())
	}
}
