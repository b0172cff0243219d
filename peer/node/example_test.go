package node_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/node"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// meet starts two nodes, which would usually be on two machines, and puts them in one room.
func meet() (ada, bo *node.Room, stop func()) {
	here, err := node.New(node.Config{Listen: []string{"127.0.0.1:0"}})
	check(err)
	there, err := node.New(node.Config{Listen: []string{"127.0.0.1:0"}})
	check(err)

	ada, err = here.Create(node.Member{Name: "Ada"}, rules.Default())
	check(err)
	invite, err := ada.Invite()
	check(err)

	pasted, err := peer.ParseInvite(invite.String())
	check(err)
	bo, err = there.Join(context.Background(), node.Member{Name: "Bo"}, pasted)
	check(err)
	return ada, bo, func() {
		check(there.Close())
		check(here.Close())
	}
}

// A game's frame gives its pose, draws the view, fires at what it drew, and reads events.
func Example() {
	ada, bo, stop := meet()
	defer stop()

	var (
		view   claim.View
		fired  peer.Fired
		events []peer.Event
	)
	for range time.Tick(time.Second / 60) {
		check(bo.Pose(claim.Pose{Body: claim.Body{Position: geom.Vec{Z: -1000}}}))
		check(ada.Pose(claim.Pose{}))

		if view = ada.View(view[:0]); len(view) > 0 {
			// From the muzzle, 170 up, to the chest. It fails with claim.ErrTooSoon until the revolver is ready again.
			aim := view[0].Position.Add(geom.Vec{Y: 130 - 170})
			_ = ada.Fire(peer.Fire{Slot: 2, Direction: aim, View: view}, &fired)
		}
		events = ada.Events(events[:0])
		for _, e := range events {
			if e.Kind == peer.EventVerdict && e.Entry.Verdict.Damage > 0 {
				fmt.Println("shown:", fired.Hits[0].Damage, "applied:", e.Entry.Verdict.Damage)
				fmt.Println("health:", e.Entry.Health, "armour:", e.Entry.Armour)
				return
			}
		}
	}
	// Output:
	// shown: 20 applied: 20
	// health: 86 armour: 94
}

// The host swaps the mode of a live room, and every member hears of it.
func ExampleRoom_Ready() {
	ada, bo, stop := meet()
	defer stop()

	fmt.Println("only the host may:", errors.Is(bo.Set("mode=victim"), claim.ErrNotHost))
	check(ada.Set("mode=shadow", "rewind_cap=200ms"))
	for range bo.Ready() {
		for _, e := range bo.Events(nil) {
			if e.Kind == peer.EventTerms && e.Terms.Rules.Mode != rules.Shooter {
				fmt.Println(e.Terms.Rules.Mode, e.Terms.Rules.RewindCap)
				return
			}
		}
	}
	// Output:
	// only the host may: true
	// shadow 200ms
}

// A game sends bytes of its own, such as chat, over the same links.
func Example_send() {
	ada, bo, stop := meet()
	defer stop()

	check(bo.Send(0, []byte("ready")))
	for range ada.Ready() {
		for _, e := range ada.Events(nil) {
			if e.Kind == peer.EventMessage {
				fmt.Printf("%s\n", e.Data)
				return
			}
		}
	}
	// Output: ready
}

// The host adds an enemy, poses it along with its own player, and fires for it.
func Example_enemy() {
	ada, bo, stop := meet()
	defer stop()

	check(ada.Set("bodies.grunt.health=60", "bodies.grunt.loadout=revolver"))
	id, err := ada.AddBody("grunt", 2)
	check(err)
	grunt := ada.As(id)
	at := func(x, z float64) claim.Pose { return claim.Pose{Body: claim.Body{Position: geom.Vec{X: x, Z: z}}} }

	var (
		view  claim.View
		fired peer.Fired
	)
	for range time.Tick(time.Second / 60) {
		check(bo.Pose(at(0, -1000)))
		check(ada.Poses([]peer.BodyPose{{Pose: at(500, 0)}, {ID: id, Pose: at(0, 0)}}))

		view = ada.View(view[:0])
		for _, drawn := range view {
			if drawn.Kind == "" { // a player
				chest := drawn.Position.Add(geom.Vec{Y: 130})
				_ = grunt.Fire(peer.Fire{At: &chest, View: view}, &fired) // claim.ErrTooSoon is part of play
			}
		}
		for _, e := range ada.Events(nil) {
			if e.Kind == peer.EventVerdict && e.Entry.Verdict.Damage > 0 {
				scores, err := ada.Bodies()
				check(err)
				fmt.Println("a", scores[0].Kind, "with", scores[0].Health, "health has dealt", scores[0].Dealt)
				check(ada.RemoveBody(id))
				return
			}
		}
	}
	// Output: a grunt with 60 health has dealt 20
}
