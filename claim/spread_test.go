package claim

import (
	"crypto/sha256"
	"fmt"
	"math"
	"testing"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

func TestTangent(t *testing.T) {
	for angle := 0.0; angle <= 1.5; angle += 0x1p-10 {
		if got, want := tangent(angle), math.Tan(angle); math.Abs(got-want) > 1e-14*want {
			t.Fatalf("the tangent of %v is %v, want %v", angle, got, want)
		}
	}
}

// A CPU that fused a multiplication with an addition would get other last bits.
func TestPelletBitsArePinned(t *testing.T) {
	var pellets []geom.Vec
	for n := range 1000 {
		shot := Shot{Number: uint64(n), Direction: geom.Vec{X: float64(n) / 700, Y: 0.3, Z: -0.7}}
		pellets = AppendPellets(pellets, RoomID{1}, &shot, &rules.Weapon{Pellets: 2, Cone: float64(n) / 1000})
	}
	if sum := sha256.Sum256(fmt.Append(nil, pellets)); fmt.Sprintf("%x", sum[:8]) != "3f7b4f4fc4d49cc8" {
		t.Errorf("%x", sum[:8])
	}
}
