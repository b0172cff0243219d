package evidence

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
)

// Jury counts members' suspicions of one member. The zero value has heard none.
type Jury struct{ votes []vote }

// vote goes by key, so that a member that leaves and comes back has only the one.
type vote struct {
	claim.Suspicion
	key     claim.Key
	referee bool
}

// Hear takes the suspicion of the daemon with that key. If that raises its flag, it returns the suspicions behind it.
func (j *Jury) Hear(s claim.Suspicion, key claim.Key, referee bool) (raised []claim.Suspicion) {
	repeats := func(v vote) bool { return v.Flag == s.Flag && v.key == key }
	if j.Grounds(s.Flag) != nil || slices.ContainsFunc(j.votes, repeats) {
		return nil
	}
	j.votes = append(j.votes, vote{s, key, referee})
	return j.Grounds(s.Flag)
}

// Grounds returns the suspicions that raised a flag, or nil if it has not been raised.
func (j *Jury) Grounds(flag claim.Flag) (grounds []claim.Suspicion) {
	referee := false
	for _, v := range j.votes {
		if v.Flag == flag {
			grounds, referee = append(grounds, v.Suspicion), referee || v.referee
		}
	}
	if len(grounds) < 2 && !referee {
		return nil
	}
	return grounds
}
