// Package cheat makes a bot a modified client, to show in local matches that verification holds.
//
// A cheat has only what a game has: the calls on its Game, and the filter over its outgoing messages. Its Engine
// claims whatever it is given.
package cheat

import (
	"fmt"
	"slices"
	"strings"
)

// Kind names one way of cheating. The empty Kind is honest play.
type Kind string

// The kinds.
const (
	Phantom   Kind = "phantom"    // claims with no announced shot
	Inflate   Kind = "inflate"    // pellets or parts that did not hit
	RapidFire Kind = "rapid-fire" // more shots than the interval allows
	FarOrigin Kind = "far-origin" // shots that start near the target
	Wallshot  Kind = "wallshot"   // claims on targets behind walls
	Through   Kind = "through"    // claims on targets behind other bodies
	Fold      Kind = "fold"       // hides its hurtboxes inside one another
	Nudge     Kind = "nudge"      // cites poses moved towards its aim, inside the tolerance
	Backtrack Kind = "backtrack"  // cites older poses than it is drawing
	Replay    Kind = "replay"     // sends its claims again
	LagSwitch Kind = "lag-switch" // holds back what it sends while it attacks
	Speed     Kind = "speed"      // moves faster than a dash
	Blink     Kind = "blink"      // appears beside its target, fires, and is back before anyone has drawn it
	Noclip    Kind = "noclip"     // walks through walls at a legal speed, and shoots
	Backstab  Kind = "backstab"   // claims a blade's hits on targets behind it
	Overpower Kind = "overpower"  // shots with more power, or a tighter cone, than the weapon has
	Deny      Kind = "deny"       // refuses valid claims
	Silent    Kind = "silent"     // sends no verdicts
	Aimbot    Kind = "aimbot"     // true hits, with inhuman aim
)

// Kinds returns them all.
func Kinds() []Kind {
	return []Kind{
		Phantom, Inflate, RapidFire, FarOrigin, Wallshot, Nudge, Backtrack, Replay,
		LagSwitch, Speed, Blink, Noclip, Backstab, Overpower, Through, Fold, Deny, Silent, Aimbot,
	}
}

// Parse returns the kind of that name.
func Parse(text string) (Kind, error) {
	if slices.Contains(Kinds(), Kind(text)) {
		return Kind(text), nil
	}
	var names []string
	for _, kind := range Kinds() {
		names = append(names, string(kind))
	}
	return "", fmt.Errorf("%q is not a cheat; the kinds are %s", text, strings.Join(names, ", "))
}
