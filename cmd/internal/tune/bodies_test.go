package tune

import (
	"testing"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/cmd/internal/recorded/script"
	"github.com/hitclaim/hitclaim/verify/record"
)

func TestAHostsHitsOnItsOwnEnemiesTuneNothing(t *testing.T) {
	room := script.NewScene(t, []string{"a", "b", "c"}, "mode=shadow", "health=100000", "bodies.grunt.health=1000")
	stop := room.Horde(12)
	room.Run(5 * clock.Second)
	stop()
	logs, local := room.Finish(), 0
	for _, r := range logs[0] {
		if r.Type == record.TypeHit && !r.Body.Added() && r.Claim.Kind != "" {
			local++
		}
	}
	r, err := Read([]string{script.Write(t, logs)}, Options{Keep: DefaultKeep})
	if err != nil {
		t.Fatal(err)
	}
	if local == 0 || r.Local < local || r.Honest < 60 || r.Honest+r.Local != r.Claims || r.Witnessed > 0 {
		t.Errorf("the host hit its grunts %d times:\n%s", local, r.Text())
	}
	if c := r.Comparison; c.Unjudged > 0 || c.Agreed < r.Honest*3/4 || c.Agreed > r.Honest {
		t.Error(r.Text())
	}
	// A grunt fires from its own muzzle, which is far from its owner's.
	if reach := readReach(logs[0]); reach > 0.1 {
		t.Errorf("a shot began %g m from its muzzle", reach)
	}
}

func readReach(records []record.Record) (furthest float64) {
	g := newReading()
	add := g.open(*records[0].Header)
	for i := range records {
		add(&records[i])
	}
	for _, reach := range g.reach {
		furthest = max(furthest, reach)
	}
	return furthest
}
