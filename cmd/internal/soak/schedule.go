package soak

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/hitclaim/hitclaim/claim/rules"
)

// Kind is a kind of fault.
type Kind string

// The kinds.
const (
	KillRelay   Kind = "kill_relay"
	FlushNAT    Kind = "flush_nat"
	CutLink     Kind = "cut_link"
	BurstLoss   Kind = "burst_loss"
	PauseMember Kind = "pause_member"
	KillMember  Kind = "kill_member"
	ChangeRule  Kind = "change_rule"
)

// Fault is one thing done to a soak. In a result its times are those measured, and include the mending.
type Fault struct {
	Kind    Kind    `json:"kind"`
	At      float64 `json:"at_s"`
	For     float64 `json:"for_s"`
	Target  string  `json:"target,omitempty"`
	LossPct int     `json:"loss_pct,omitempty"`
	Setting string  `json:"setting,omitempty"`

	index int // of the member or relay
}

// lengths are the least and most seconds that a fault lasts. A member may stay away long enough to be removed.
var lengths = map[Kind][2]float64{
	KillRelay: {3, 6}, CutLink: {1, 5}, BurstLoss: {1, 5}, PauseMember: {0.5, 5}, KillMember: {0.5, 13},
}

// settings returns changes that are valid under any rules, in the units of these. They leave the mode to --swap.
func settings(r *rules.Rules) []string {
	tolerance := func(cm float64) string { return fmt.Sprintf("tolerance=%g", cm*r.UnitsPerMetre/100) }
	return []string{
		"respawn=1s", "respawn=3s", "view_delay=35ms", "view_delay=50ms", tolerance(30), tolerance(40),
		"pose_rate=45", "pose_rate=60",
	}
}

// calmFrom returns the second after which nothing is broken, so that routes can recover before they are counted.
func calmFrom(duration time.Duration) float64 {
	return (duration - min(20*time.Second, duration/3)).Seconds()
}

// schedule returns the faults of a soak, which follow from its seed, its length and its size. They never overlap. The
// kinds are dealt like cards, so each has its turn before any has another.
func schedule(c *Config) (faults []Fault) {
	random := rand.New(rand.NewPCG(c.Seed, 0))
	between := func(least, most float64) float64 { return tenths(least + random.Float64()*(most-least)) }
	kinds := []Kind{FlushNAT, CutLink, BurstLoss, PauseMember, KillMember, ChangeRule}
	if c.relays() > 1 {
		kinds = append(kinds, KillRelay)
	}
	// A short soak is hurried, to have several faults.
	pace, calm := min(1, max(0.25, c.Duration.Minutes()/1.5)), calmFrom(c.Duration)
	var deck []Kind
	for at := between(3*pace, 7*pace); ; {
		if len(deck) == 0 {
			deck = slices.Clone(kinds)
			random.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
		}
		f := Fault{Kind: deck[0], At: at, index: random.IntN(c.Peers)}
		least, most := lengths[f.Kind][0], lengths[f.Kind][1]
		if f.For = between(least, max(least, most*pace)); at+f.For > calm {
			return faults
		}
		switch f.Kind {
		case KillRelay:
			f.index = random.IntN(c.relays())
		case KillMember:
			// The first to go is the host. The last member is spared: restarts would hide a leak in all of them.
			if f.index = 0; len(faults) >= len(kinds) {
				f.index = random.IntN(c.Peers - 1)
			}
		case BurstLoss:
			f.LossPct = 20 + random.IntN(41)
		case ChangeRule:
			choices := settings(c.Rules)
			f.Setting = choices[random.IntN(len(choices))]
		default:
		}
		if f.Kind == KillRelay {
			f.Target = relayName(f.index)
		} else if f.Kind != ChangeRule {
			f.Target = c.Name(f.index)
		}
		faults, deck, at = append(faults, f), deck[1:], tenths(at+f.For+between(3*pace, 7*pace))
	}
}

func relayName(index int) string { return "relay" + strconv.Itoa(index+1) }

func (f Fault) String() string {
	switch f.Kind {
	case FlushNAT:
		return "flushing the NAT of " + f.Target
	case CutLink:
		return fmt.Sprintf("cutting the link of %s for %gs", f.Target, f.For)
	case BurstLoss:
		return fmt.Sprintf("losing %d%% of the packets of %s for %gs", f.LossPct, f.Target, f.For)
	case PauseMember:
		return fmt.Sprintf("pausing %s for %gs", f.Target, f.For)
	case ChangeRule:
		return "setting " + f.Setting
	default:
		return fmt.Sprintf("killing %s for %gs", f.Target, f.For)
	}
}
