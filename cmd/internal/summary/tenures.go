package summary

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
)

// tenures says who kept which book when, by the word of the members that stayed.
type tenures struct {
	referees map[uint64]claim.MemberID // 0: each target kept its own
	cuts     map[claim.MemberID][]handover
}

func (e *evidence) tenures(b *books) tenures {
	t := tenures{referees: map[uint64]claim.MemberID{}, cuts: map[claim.MemberID][]handover{}}
	// What came before all of those is on no side of a partition.
	stands := func(witness claim.MemberID, epoch uint64) bool {
		wasThere := func(m claim.Member) bool { return m.Joined <= epoch }
		return b.remains(witness) || !slices.ContainsFunc(b.remaining, wasThere)
	}
	for _, h := range e.handovers {
		if stands(h.witness, h.tenure) {
			t.cuts[h.member] = append(t.cuts[h.member], h)
		}
	}
	for _, terms := range e.terms {
		if terms.Tenure == 0 || slices.ContainsFunc(e.handovers, func(h handover) bool {
			return h.tenure == terms.Tenure && h.authority == terms.Authority(h.member) && stands(h.witness, h.tenure)
		}) {
			t.referees[terms.Tenure] = terms.Referee()
		}
	}
	return t
}

// authority returns whose entry this must be, and false if it is void whoever made it.
func (t tenures) authority(en *claim.Entry) (claim.MemberID, bool) {
	referee, known := t.referees[en.Tenure]
	void := slices.ContainsFunc(t.cuts[en.Target], func(h handover) bool {
		return h.tenure > en.Tenure && h.cut < en.Number
	})
	if referee == 0 {
		referee = en.Target
	}
	return referee, known && !void
}
