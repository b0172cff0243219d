package claim

import "encoding/binary"

// spread is the generator behind pellet directions: SplitMix64 (Steele, Lea and Flood, 2014), which needs only 64-bit
// integer arithmetic and so gives the same numbers in any language.
type spread uint64

func newSpread(room RoomID, shooter MemberID, shot uint64) spread {
	s := spread(binary.BigEndian.Uint64(room[:]) + uint64(shooter))
	s = spread(s.next() + shot)
	return spread(s.next())
}

func (s *spread) next() uint64 {
	*s += 0x9e3779b97f4a7c15
	z := uint64(*s)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// inDisc returns a point of the unit disc, uniform by area. Points are drawn from a square grid until one is inside,
// so the choice involves no floating point.
func (s *spread) inDisc() (x, y float64) {
	const radius = 1 << 15
	for {
		bits := s.next()
		i, j := int64(int16(bits>>48)), int64(int16(bits>>32))
		if i*i+j*j <= radius*radius {
			return float64(i) / radius, float64(j) / radius
		}
	}
}

// tangent is math.Tan for angles up to 1.5, but gives the same last bit on every CPU: Lambert's continued fraction has
// no product that could be fused with a sum.
func tangent(angle float64) float64 {
	square, tail := angle*angle, 25.0
	for odd := 23.0; odd > 0; odd -= 2 {
		tail = odd - square/tail
	}
	return angle / tail
}
