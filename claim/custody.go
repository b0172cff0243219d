package claim

// Custody says that a member's books, its own and those of the bodies that it has added, are no longer its to keep. Two others
// have found its verdicts false or missing. It lasts for as long as the room knows the member's key.
type Custody struct {
	Member MemberID `json:"member"`
	// Keeper is the longest-standing member that is not in custody. While there is none, it is Member itself.
	Keeper MemberID    `json:"keeper"`
	Since  uint64      `json:"since"` // number of the epoch in which that keeper took over
	By     [2]MemberID `json:"by"`    // the accusers
}

// CustodyOf returns the custody of a member's books, or nil if they are in none or a referee keeps them.
func (t *Terms) CustodyOf(owner MemberID) *Custody {
	for i := range t.Custody {
		if c := &t.Custody[i]; c.Member == owner && t.Referee() == 0 {
			return c
		}
	}
	return nil
}

// Authority returns whose verdict counts for the bodies of an owner: the referee's, a custodian's, or else its own.
func (t *Terms) Authority(owner MemberID) MemberID {
	if c := t.CustodyOf(owner); c != nil {
		return c.Keeper
	}
	if referee := t.Referee(); referee != 0 {
		return referee
	}
	return owner
}

// TenureOf returns the number of the epoch in which the books of an owner's bodies were last cut.
func (t *Terms) TenureOf(owner MemberID) uint64 {
	if c := t.CustodyOf(owner); c != nil {
		return max(t.Tenure, c.Since)
	}
	return t.Tenure
}
