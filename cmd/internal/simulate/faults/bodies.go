package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// The kinds of body in a room that has any, and the faults that need them.

const (
	grunt = "grunt" // the host's, with a player's limbs and weapons
	pet   = "pet"   // anyone's, with fewer poses
	crate = "crate" // anyone's: one box, which never moves, and of which there can be only one
	door  = "door"
	ferry = "ferry" // a platform, faster than a player

	ferrySpeed = 1000
)

var kinds = map[string]string{
	grunt: `{max=2, health=60}`,
	pet:   `{owner="any", max=2, health=40, armour=0, pose_rate=10}`,
	crate: `{owner="any", max=1, loadout=[], stances={whole={muzzle=[0,50,0], parts={box={from=[0,60,0], size=[60,120,60]}}}}}`,
	door:  `{max=1, mesh="door", pivot=[0,0,0]}`,
	ferry: fmt.Sprintf(`{max=1, mesh="deck", speed=%d}`, ferrySpeed+100),
}

var kindNames = slices.Sorted(maps.Keys(kinds))

func kindSetting(kind string) string { return "bodies." + kind + "=" + kinds[kind] }

// race has every member add a body of one kind at the same instant, after making a place for one.
func (r *room) race() string {
	if !r.bodied {
		return ""
	}
	kind, added := pick(r, pet, crate), 0
	for _, p := range r.players {
		if i := slices.IndexFunc(p.puppets, func(b *puppet) bool { return b.kind == kind }); i >= 0 && p.active() {
			_ = p.RemoveBody(p.puppets[i].id) // new rules may have removed it since the last frame
		}
	}
	// By then some have heard of the free place, and some may not have.
	r.undo(r.milliseconds(0, 400), func() {
		for _, p := range r.players {
			if p.active() && p.add(kind) {
				added++
			}
		}
		if added > 1 {
			r.examined["bodies added in a race"] += uint64(added)
		}
	})
	return "for a " + kind
}

// kindChange drops a kind from the rules or lowers its max, or puts back one that was dropped.
func (r *room) kindChange() string {
	host := r.anyone((*player).hosting)
	if host == nil || !r.bodied {
		return ""
	}
	present, kind := host.terms.Rules, pick(r, kindNames...)
	var did string
	var err error
	switch missing := slices.IndexFunc(kindNames, func(name string) bool { return present.Body(name) == nil }); {
	case missing >= 0:
		did = kindNames[missing] + " put back"
		err = host.Set(kindSetting(kindNames[missing]))
	case present.Body(kind).Max > 1 && r.chance(0.5):
		did = kind + " limited to one"
		err = host.Set("bodies." + kind + ".max=1")
	default:
		next := *present
		next.Bodies = slices.DeleteFunc(slices.Clone(next.Bodies), func(b rules.Body) bool { return b.Name == kind })
		did = kind + " dropped"
		err = host.SetRules(&next)
	}
	if err != nil {
		return ""
	}
	return did + " by " + host.name
}

// doorCheat has a player judge its shots as if there were no door.
func (r *room) doorCheat() string {
	p := r.anyone((*player).fighting)
	if p == nil || !r.bodied {
		return ""
	}
	span := r.milliseconds(500, 2000)
	p.ignoringDoor++
	p.watcher.Cheats(clock.Of(span))
	r.undo(span, func() { p.ignoringDoor-- })
	return fmt.Sprintf("%s for %v", p.name, span)
}
