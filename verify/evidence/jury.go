package evidence

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
)

// Jury counts members' suspicions of one member. The zero value has heard none.
type Jury struct{ votes []vote }

// Decisive reports whether one member's suspicion raises its flag alone. The referee's does, and so does a custodian's of what
// only a keeper can see.
func Decisive(terms *claim.Terms, s *claim.Suspicion) bool {
	return s.By != 0 && (s.By == terms.Referee() || (s.Flag == claim.FlagUndead && s.By == terms.Authority(s.Member)))
}

// vote goes by key, so that a member that leaves and comes back has only the one.
type vote struct {
	claim.Suspicion
	key      claim.Key
	decisive bool
}

// Hear takes the suspicion of the daemon with that key. If that raises its flag, it returns the suspicions behind it.
func (j *Jury) Hear(s claim.Suspicion, key claim.Key, decisive bool) (raised []claim.Suspicion) {
	repeats := func(v vote) bool { return v.Flag == s.Flag && v.key == key }
	if j.Grounds(s.Flag) != nil || slices.ContainsFunc(j.votes, repeats) {
		return nil
	}
	j.votes = append(j.votes, vote{s, key, decisive})
	return j.Grounds(s.Flag)
}

// Grounds returns the suspicions that raised a flag, or nil if it has not been raised.
func (j *Jury) Grounds(flag claim.Flag) (grounds []claim.Suspicion) {
	decisive := false
	for _, v := range j.votes {
		if v.Flag == flag {
			grounds, decisive = append(grounds, v.Suspicion), decisive || v.decisive
		}
	}
	if len(grounds) < 2 && !decisive {
		return nil
	}
	return grounds
}
