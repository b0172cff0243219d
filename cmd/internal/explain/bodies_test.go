package explain

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/cmd/internal/recorded/script"
	"github.com/hitclaim/hitclaim/verify/record"
)

func wantPhrases(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("no %q in:\n%s", phrase, text)
		}
	}
}

func TestStoriesOfAddedBodies(t *testing.T) {
	room := script.NewScene(t, []string{"a", "b", "c"}, append(script.Limbs("grunt"), "bodies.grunt.armour=0")...)
	a, b, c := room.Players[0], room.Players[1], room.Players[2]
	first, second := a.Add("grunt", geom.Vec{X: 300, Z: 900}), a.Add("grunt", geom.Vec{X: 600, Z: -900})
	second.Now.Hurtboxes = script.Wave(1.2)
	room.Run(2 * clock.Second)
	c.Shoot(second.ID, script.Arm)
	first.Shoot(b.ID, 1)
	room.Run(clock.Second)
	a.Crash()
	c.Shoot(second.ID, script.Pack)
	room.Run(13 * clock.Second)
	c.Shoot(first.ID, 1)
	room.Run(clock.Second)
	l := matchLogs(room.Finish())

	wantPhrases(t, l.story(t, "c", 1).Text(), "grunt 2 (a's) took 14 damage, as the shooter saw.",
		"(arm; the arm was from [40, 150, 0] to [62, 206, 0], 68 units from its rest",
		"a's checks of claim 1 on grunt 2 (a's), as the authority")
	wantPhrases(t, l.story(t, "c", 2).Text(), "grunt 2 (a's) took 14 damage", "b enters the verdict", "(pack)")
	wantPhrases(t, l.story(t, "c", 3).Text(), "grunt 1 (b's) took 14 damage")
	for _, who := range []string{"grunt 1", fmt.Sprint(first.ID)} {
		wantPhrases(t, l.story(t, who, 1).Text(), "Shot 1 of grunt 1 (a's): rifle", "a fires for grunt 1", "b took 14")
	}
	if _, err := l.fold(1).choose("a", 1); err == nil {
		t.Error("a's name chose the shot of its grunt")
	}
	if list := l.fold(0).list(); len(list.Shots) > 0 {
		t.Error(list.Text())
	}

	for _, r := range l {
		for i := range r {
			if ruling := &r[i].Ruling; r[i].Type == record.TypeRuling && ruling.Shooter.Body() == c.ID {
				ruling.Outcome, ruling.Reason, ruling.Figures.Mesh = claim.Refused, claim.ReasonMesh, first.ID
			}
		}
	}
	wantPhrases(t, l.story(t, "c", 1).Text(), "refused for mesh, since grunt 1 (a's) was in the way")
}
