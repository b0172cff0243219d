package level

import (
	"errors"
	"slices"

	"github.com/hitclaim/hitclaim/claim/geom"
)

const (
	maxCorners = 1 << 16 // of one face
	maxEffort  = 1 << 27 // corners looked at while cutting one file's concave faces, which takes cubic time at worst
)

var errIntricate = errors.New("the concave faces are too intricate to cut up; export the level as triangles")

// A cutter makes triangles of one file's faces. Its choices go into the hash, so they rest only on dot and cross.
type cutter struct{ effort int }

// cut appends len(corners)-2 triangles, and spoils corners. It fans from the first corner, as most tools do, unless
// the fan would spill outside the face and so wall up a doorway. Then it clips ears.
func (c *cutter) cut(out []Triangle, corners []geom.Vec) ([]Triangle, error) {
	if len(corners) > 3 {
		normal := faceNormal(corners)
		if spills(corners, normal) {
			// A face that crosses itself runs out of ears, and what is left of it is fanned.
			for i, misses := 1, 0; len(corners) > 3 && misses < len(corners); i %= len(corners) {
				if c.effort += len(corners); c.effort > maxEffort {
					return nil, errIntricate
				}
				ear := Triangle{corners[(i+len(corners)-1)%len(corners)], corners[i], corners[(i+1)%len(corners)]}
				if isEar(ear, corners, normal) {
					out, corners, misses = append(out, ear), slices.Delete(corners, i, i+1), 0
				} else {
					i, misses = i+1, misses+1
				}
			}
		}
	}
	for i := 2; i < len(corners); i++ {
		out = append(out, Triangle{corners[0], corners[i-1], corners[i]})
	}
	return out, nil
}

func faceNormal(corners []geom.Vec) (sum geom.Vec) {
	for i := 2; i < len(corners); i++ {
		sum = sum.Add((&Triangle{corners[0], corners[i-1], corners[i]}).normal())
	}
	return sum
}

// turn is positive if a, b and c go round the way that the face does.
func turn(a, b, c, normal geom.Vec) float64 { return dot((&Triangle{a, b, c}).normal(), normal) }

func spills(corners []geom.Vec, normal geom.Vec) bool {
	const noise = 1e-6 // of the face's area: corners in a row are never quite in a row
	for i := 2; i < len(corners); i++ {
		if turn(corners[0], corners[i-1], corners[i], normal) < -noise*dot(normal, normal) {
			return true
		}
	}
	return false
}

// isEar lets a corner be repeated, as it is where a face reaches round a hole.
func isEar(t Triangle, corners []geom.Vec, normal geom.Vec) bool {
	return turn(t[0], t[1], t[2], normal) > 0 && !slices.ContainsFunc(corners, func(p geom.Vec) bool {
		return p != t[0] && p != t[1] && p != t[2] &&
			turn(t[2], t[0], p, normal) >= 0 && turn(t[0], t[1], p, normal) >= 0 && turn(t[1], t[2], p, normal) >= 0
	})
}
