package mesh

import (
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
)

func TestOneQuietLinkIsGivenTimeWhileAnotherWorks(t *testing.T) {
	now := time.Now()
	for name, c := range map[string]struct {
		own, other choice
		want       bool
	}{
		"it alone is quiet":   {choice{active: firstRelay, activeAt: now.Add(-2 * time.Second)}, choice{active: firstRelay, activeAt: now}, true},
		"it has long been":    {choice{active: firstRelay, activeAt: now.Add(-4 * time.Second)}, choice{active: firstRelay, activeAt: now}, false},
		"both are":            {choice{active: directPath, activeAt: now.Add(-time.Second)}, choice{active: directPath, activeAt: now.Add(-time.Second)}, false},
		"it never worked":     {choice{}, choice{active: directPath, activeAt: now}, false},
		"it was on a circuit": {choice{active: firstCircuit, activeAt: now.Add(-time.Second)}, choice{active: directPath, activeAt: now}, false},
		"the other is on one": {choice{active: firstRelay, activeAt: now.Add(-time.Second)}, choice{active: firstCircuit, activeAt: now}, false},
	} {
		g := new(Group)
		own := &link{group: g, choice: c.own}
		g.links = map[claim.Key]*link{{1}: own, {2}: {group: g, choice: c.other}}
		if got := own.mayBeBusy(now); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
