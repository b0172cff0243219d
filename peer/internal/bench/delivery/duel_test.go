package delivery

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/tamper"
)

// duelRules are the default rules, in shooter mode, with a target that stays alive and a rifle that stays loaded.
func duelRules(tb testing.TB) *rules.Rules {
	r, err := rules.Default().With("mode=shooter", "health=1000000", "loadout=rifle", "weapons.rifle.magazine=0")
	must(tb, err)
	return r
}

// duel is the games of hitclaim's pair, in real or virtual time. Both strafe, and every shot hits.
type duel struct {
	games [2]*peer.Game
	view  claim.View
	fired peer.Fired
}

// newDuel has the shooter claim even while the target's poses have stalled, as the other carriers do.
func newDuel(shooting, targeted *peer.Game) *duel {
	tamper.Install(shooting, tamper.Hooks{Reckless: true})
	return &duel{games: [2]*peer.Game{shooting, targeted}}
}

func (d *duel) pose(end int) error {
	const sway, apart = 200, 1000
	game := d.games[end]
	sin, cos := math.Sincos(game.Now().Duration().Seconds())
	return game.Pose(claim.Pose{
		Body:     claim.Body{Position: geom.Vec{X: sway * sin, Z: -apart * float64(end)}},
		Velocity: geom.Vec{X: sway * cos},
	})
}

func (d *duel) inSight() bool {
	d.view = d.games[shooter].View(d.view[:0])
	return len(d.view) > 0
}

func (d *duel) fire(number uint64) error {
	if !d.inSight() {
		return errors.New("the shooter does not see the target")
	}
	chest := d.view[0].Position.Add(geom.Vec{Y: 130})
	if err := d.games[shooter].Fire(peer.Fire{At: &chest, View: d.view}, &d.fired); err != nil {
		return err
	}
	if hits := d.fired.Hits; len(hits) != 1 || hits[0].Number != number {
		return fmt.Errorf("shot %d made %d hits, or a claim with another number", number, len(hits))
	}
	return nil
}

// read drains an end's events, and passes on the target's verdicts.
func (d *duel) read(end int, events []peer.Event, judged func(*claim.Verdict)) []peer.Event {
	events = d.games[end].Events(events[:0])
	for i := range events {
		if e := &events[i]; end == target && e.Kind == peer.EventVerdict {
			judged(&e.Entry.Verdict)
		}
	}
	return events
}
