// Package explain tells the story of one shot from a room's logs, and lists the shots that are worth asking about.
//
// In reading order: gather keeps a dossier on one shot as the logs stream past, reconcile settles where they differ,
// events and endings put it in words, and checks lays each ruling's figures beside their limits. list and reports make
// the list.
package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/logs"
	"github.com/hitclaim/hitclaim/verify/record"
)

// Story is what the logs say about one shot. Names in its sentences are escaped for a terminal; other fields are not.
type Story struct {
	Shooter   string         `json:"shooter"`
	ShooterID claim.MemberID `json:"shooter_id"`
	Number    uint64         `json:"number"`
	Tag       uint32         `json:"tag,omitempty"`
	Weapon    string         `json:"weapon"` // empty if the logs do not say, as Mode is
	Mode      rules.Mode     `json:"mode"`
	Epoch     claim.Epoch    `json:"epoch"`
	Endings   []string       `json:"endings"` // what came of it, for each member that it concerned
	Events    []Event        `json:"events"`
	Rulings   []Ruling       `json:"rulings"`
	Absent    []string       `json:"absent_logs"` // members of its epoch whose logs were not given
	Warnings  []string       `json:"warnings"`
	// Discrepancies says where a log differs from what was received, and what was left out for that.
	Discrepancies []string `json:"discrepancies"`
}

// Event is one thing that happened to the shot.
type Event struct {
	// AtMs is the time since the shot, on the shooter's clock. It is nil if the log has no link to the shooter.
	AtMs      *float64    `json:"at_ms"`
	Estimated bool        `json:"estimated"` // it was taken on another clock
	Log       string      `json:"log"`       // the name of the member that wrote it
	Type      record.Type `json:"type"`
	Text      string      `json:"text"`
}

// Ruling is one member's checks, in the verifier's order.
type Ruling struct {
	By      string          `json:"by"`
	As      record.Standing `json:"as,omitempty"` // with Outcome, empty if it only checked the shot as it arrived
	Target  string          `json:"target,omitempty"`
	Claim   uint64          `json:"claim"` // 0 if it is about the shot
	Outcome claim.Outcome   `json:"outcome,omitempty"`
	Reason  claim.Reason    `json:"reason,omitempty"`
	Damage  float64         `json:"damage"`
	Checks  []Check         `json:"checks"`
}

// Read tells the story of the shot that is named NAME:NUMBER, ID:NUMBER or NUMBER. Every error is one of bad input.
func Read(path, shot string) (*Story, error) {
	cut := strings.LastIndex(shot, ":") // a name may hold colons
	number, err := strconv.ParseUint(shot[cut+1:], 10, 64)
	if err != nil || number == 0 {
		return nil, fmt.Errorf("%q names no shot; write NAME:NUMBER, as in alice:12, or omit it for a list", shot)
	}
	g := newGathering(number)
	warnings, err := logs.Read(path, g.open)
	if err != nil {
		return nil, err
	}
	d, err := g.choose(shot[:max(0, cut)])
	if err != nil {
		return nil, err
	}
	return d.tell(warnings), nil
}

// choose finds the one shooter that is meant. An ID wins over a name that looks like it, so that each can be named.
func (g *gathering) choose(who string) (*dossier, error) {
	var matches []*dossier
	for id, d := range g.dossiers {
		if who == fmt.Sprint(id) {
			return d, nil
		}
		if who == "" || who == g.names[id] {
			matches = append(matches, d)
		}
	}
	if len(matches) == 1 {
		return matches[0], nil
	}
	var choices []string
	for _, d := range matches {
		choices = append(choices, g.names.handle(d.shot.Shooter, g.number))
	}
	if slices.Sort(choices); len(choices) > 0 {
		return nil, fmt.Errorf("more than one shot has that number; choose from %s", strings.Join(choices, ", "))
	}
	for id, last := range g.lastShot {
		choices = append(choices, g.names.handle(id, last))
	}
	slices.Sort(choices)
	return nil, fmt.Errorf("these logs have no such shot; the last of each shooter are: %s",
		cmp.Or(strings.Join(choices, ", "), "none"))
}
