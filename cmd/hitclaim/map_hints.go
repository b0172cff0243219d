package main

import (
	"fmt"
	"math"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/terminal"
)

// A level that is narrower or wider than these, in metres, is more likely to be in other units.
const (
	narrowestLevel = 3
	widestLevel    = 1000
)

// levelHints says what looks wrong with a level as the rules stand it, in sentences that are safe for a terminal. A nil
// level has none.
func levelHints(l *level.Level, r *rules.Rules) (hints []string) {
	if l == nil {
		return nil
	}
	set := r.Level
	if set.Hash != "" && set.Hash != l.Hash() {
		hints = append(hints, "the rules pin another level: their level.hash is "+terminal.Escape(set.Hash))
	}
	scene, err := l.Place(rules.Level{Scale: set.Scale, Up: set.Up}) // an open door changes no hint
	if err != nil {
		return append(hints, terminal.Escape(err.Error()))
	}
	lo, hi := scene.Bounds()
	size := hi.Sub(lo).Scale(1 / r.UnitsPerMetre)
	if across := max(size.X, size.Y, size.Z); across < narrowestLevel || across > widestLevel {
		hints = append(hints, fmt.Sprintf("the level is %.4g m across; if that is wrong, change level.scale from %g "+
			"(%g suits a file in metres, and %g one in centimetres)",
			across, set.Scale, r.UnitsPerMetre, r.UnitsPerMetre/100))
	}
	if liesOnItsSide(scene, size) {
		other := rules.ZUp
		if set.Up == rules.ZUp {
			other = rules.YUp
		}
		hints = append(hints, fmt.Sprintf("the level seems to lie on its side; if so, use --set level.up=%s", other))
	}
	return hints
}

// liesOnItsSide rests on levels being wider than they are high, and having more floor than wall facing any one way.
func liesOnItsSide(s *level.Scene, size geom.Vec) bool {
	var facingY, facingZ float64
	for t := range s.Triangles() {
		normal := t[1].Sub(t[0]).Cross(t[2].Sub(t[0]))
		facingY, facingZ = facingY+math.Abs(normal.Y), facingZ+math.Abs(normal.Z)
	}
	return size.Y > 2*size.Z && facingZ > facingY
}
