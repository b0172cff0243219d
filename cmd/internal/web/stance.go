package web

import (
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// Stance is a shape of the body, as body.js draws it.
type Stance struct {
	Name   string   `json:"name"`
	Kind   string   `json:"kind,omitempty"` // of added body that has it; empty for a player
	Muzzle geom.Vec `json:"muzzle"`
	Parts  []Part   `json:"parts"`
}

// Part is one capsule or box of a Stance.
type Part struct {
	Name   string   `json:"name"`
	A      geom.Vec `json:"a"`
	B      geom.Vec `json:"b"`
	Radius float64  `json:"radius"`
	Size   geom.Vec `json:"size,omitzero"` // of a box
	Head   bool     `json:"head"`
}

// Stances returns the players' stances in the order of the rules, and then those of each kind of body.
func Stances(r *rules.Rules) []Stance {
	stances := stancesOf(r, "")
	for _, kind := range r.Bodies {
		stances = append(stances, stancesOf(r.Of(kind.Name), kind.Name)...)
	}
	return stances
}

func stancesOf(r *rules.Rules, kind string) []Stance {
	stances := make([]Stance, len(r.Stances))
	for i, s := range r.Stances {
		stances[i] = Stance{Name: s.Name, Kind: kind, Muzzle: s.Muzzle, Parts: make([]Part, len(s.Parts))}
		for j, p := range s.Parts {
			stances[i].Parts[j] = Part{p.Name, p.Shape.A, p.Shape.B, p.Shape.Radius, p.Size, p.Head}
		}
	}
	return stances
}
