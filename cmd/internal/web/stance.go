package web

import (
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// Stance is a shape of the body, as body.js draws it.
type Stance struct {
	Name   string   `json:"name"`
	Muzzle geom.Vec `json:"muzzle"`
	Parts  []Part   `json:"parts"`
}

// Part is one capsule of a Stance.
type Part struct {
	Name   string   `json:"name"`
	A      geom.Vec `json:"a"`
	B      geom.Vec `json:"b"`
	Radius float64  `json:"radius"`
	Head   bool     `json:"head"`
}

// Stances returns the stances of the rules, in their order.
func Stances(r *rules.Rules) []Stance {
	stances := make([]Stance, len(r.Stances))
	for i, s := range r.Stances {
		stances[i] = Stance{Name: s.Name, Muzzle: s.Muzzle, Parts: make([]Part, len(s.Parts))}
		for j, p := range s.Parts {
			stances[i].Parts[j] = Part{p.Name, p.Shape.A, p.Shape.B, p.Shape.Radius, p.Head}
		}
	}
	return stances
}
