package combat

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/verify"
)

// blows is the shots that earlier authorities have entered in a book, in modes without claims. A shot that is under way
// at a change of authority reaches both the old and the new one, and a book's totals do not name the shots.
type blows struct {
	shots []blow
	// blindBefore is the latest tenure that began at a cut with entries which this member never had. Any shot from before
	// it may be among those.
	blindBefore uint64
}

type blow struct {
	shooter claim.MemberID
	shot    uint64
}

// blowsUpTo returns those of an account that is cut for a new tenure.
func (a *account) blowsUpTo(cut, tenure uint64) blows {
	b := a.blows
	if cut > a.book.Entries {
		b.blindBefore = tenure
	}
	for n := cut; a.entry(n) != nil; n-- {
		if v := &a.entry(n).Verdict; v.Claim == 0 && v.Damage > 0 {
			b.shots = append(b.shots, blow{v.Shooter, v.Shot})
		}
	}
	b.shots = b.shots[max(0, len(b.shots)-2*recentEntries):]
	return b
}

// mayHave reports whether a shot from an earlier tenure may have done its damage already.
func (b *blows) mayHave(k *verify.KnownShot) bool {
	return k.Terms.Tenure < b.blindBefore || slices.Contains(b.shots, blow{k.Shooter, k.Number})
}
