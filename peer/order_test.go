package peer_test

import (
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer"
)

// story returns the kinds of a player's events about its own attacks, in order.
func (p *player) story() (kinds []peer.EventKind) {
	p.events = p.Events(p.events)
	for _, e := range p.events {
		if slices.Contains([]peer.EventKind{peer.EventBurst, peer.EventHit, peer.EventVerdict}, e.Kind) {
			kinds = append(kinds, e.Kind)
		}
	}
	return kinds
}

func TestAHitInTheFirstFrameOfASwingIsAnEvent(t *testing.T) {
	for _, keys := range []string{"last_frame=0", "last_frame=4", `last_frame=0, affects=["self"]`} {
		settings := []string{"weapons.sword={first_frame=0, arc=0, range=1100, points=16, radius=40, " + keys + "}"}
		s, shooter, _ := duel(t, steady, settings...)
		fired, err := shooter.fireAt(geom.Vec{Y: 130, Z: -1000}, peer.Fire{Slot: sword})
		must(t, err)
		equal(t, keys+": hits in the reply", len(fired.Hits), 0)
		s.Run(second)
		equal(t, keys, shooter.story(), []peer.EventKind{peer.EventHit, peer.EventVerdict})
		equal(t, keys+": the frame", shooter.eventsOf(peer.EventHit)[0].Hit.Frame, 0)
	}
}

func TestABurstAndItsHitsComeBeforeAnyVerdict(t *testing.T) {
	s, shooter, _ := duel(t, steady, `weapons.rocket={affects=["enemies","self"], range=300, splash=1000, splash_edge=1}`)
	for _, frozen := range []bool{false, true} { // in the game's frames, and in frames that it misses
		shooter.events = nil
		_, err := shooter.fireAt(geom.Vec{Y: 170, Z: -1000}, peer.Fire{Slot: rocket})
		must(t, err)
		shooter.frozen = frozen
		s.Run(second)
		want := []peer.EventKind{peer.EventBurst, peer.EventHit, peer.EventHit, peer.EventVerdict, peer.EventVerdict}
		equal(t, "the events", shooter.story(), want)
	}
}
