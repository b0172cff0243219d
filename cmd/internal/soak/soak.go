// Package soak plays a match through real NATs and relays, breaks things on a schedule, and checks the guarantees all
// the while. It needs Linux. Each box is a network namespace, and each line a pair of veth devices:
//
//	┌──────────┐   ┌────────────┐   ┌──────────┐   ┌────────────┐
//	│ bot1     ├───┤ NAT        ├───┤          ├───┤ relay1     │
//	│ 10.0.1.2 │   │ 198.18.1.2 │   │          │   │ 198.19.1.2 │
//	└──────────┘   └────────────┘   │  router  │   └────────────┘
//	┌──────────┐   ┌────────────┐   │          │   ┌────────────┐
//	│ bot2     ├───┤ NAT        ├───┤          ├───┤ relay2     │
//	│ 10.0.2.2 │   │ 198.18.2.2 │   │          │   │ 198.19.2.2 │
//	└──────────┘   └────────────┘   └──────────┘   └────────────┘
//
// None has a link to the host. Run starts this program again as the first process of fresh user, network, mount and PID
// namespaces, where Inside builds the rest; when that process ends, the kernel takes everything down. The match itself
// is package match's, and this package is its stage.
package soak

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/cmd/internal/match"
	"github.com/hitclaim/hitclaim/peer/impair"
)

// InsideCommand is the hidden command that must call Inside.
const InsideCommand = "soak-inside"

// NAT is a kind of NAT.
type NAT string

// The kinds.
const (
	Cone      NAT = "cone"      // keeps ports, so holes can be punched
	Symmetric NAT = "symmetric" // takes a random port for each destination
	Blocked   NAT = "blocked"   // passes no UDP
	Mixed     NAT = "mixed"     // the other three in turn
)

// Config describes a soak. The match's stage is left empty.
type Config struct {
	match.Config
	NAT    NAT
	OneNAT bool // all members share one NAT address and one relay
	Chaos  bool
	Link   impair.Profile // of each member's sends
}

// Result is that of the match, with what was done to it and what it used.
type Result struct {
	match.Result
	NAT    NAT     `json:"nat"`
	Faults []Fault `json:"faults"` // as they happened
	// RelayFailoverMs has, for each kill of a relay, the longest silence on any link until the relay was restarted.
	RelayFailoverMs []float64 `json:"relay_failover_ms"`
	Resources       []Usage   `json:"resources"`
}

func (c *Config) relays() int {
	if c.OneNAT {
		return 1
	}
	return 2
}

func (c *Config) natOf(member int) NAT {
	if c.NAT == Mixed {
		return []NAT{Cone, Symmetric, Blocked}[member%3]
	}
	return c.NAT
}

// Route returns the best route between two members.
func (c *Config) Route(from, to int) claim.Route {
	switch a, b := c.natOf(from), c.natOf(to); {
	case a == Blocked || b == Blocked:
		return claim.Circuit
	case a == Cone && b == Cone && !c.OneNAT:
		return claim.Direct
	}
	return claim.Relay
}
