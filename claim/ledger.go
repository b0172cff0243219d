package claim

// EntryKind says what a ledger entry records.
type EntryKind string

// The kinds of entry.
const (
	EntryVerdict EntryKind = "verdict"
	EntrySpawn   EntryKind = "spawn"
	EntryAdjust  EntryKind = "adjust"
)

// Entry is one line of the ledger: something that happened to one body, according to its authority.
type Entry struct {
	Target    MemberID  `json:"target"`
	Number    uint64    `json:"number"` // counts the entries about Target, from 1, whoever is the authority
	Authority MemberID  `json:"authority"`
	Tenure    uint64    `json:"tenure,omitempty"` // see Terms.TenureOf
	Kind      EntryKind `json:"kind"`
	Life      uint32    `json:"life"`
	Vitals              // after it
	Died      bool      `json:"died,omitempty"`
	Verdict   Verdict   `json:"verdict,omitzero"` // of a death that a game has declared, only the killer's Shooter and Shot
	Cause     string    `json:"cause,omitempty"`  // of an adjustment, in the game's words
}

// Tally is a member's totals. Damage is counted before armour and overkill.
type Tally struct {
	Kills  uint64  `json:"kills"`
	Deaths uint64  `json:"deaths"`
	Dealt  float64 `json:"damage_dealt"`
	Taken  float64 `json:"damage_taken"`
}

// Add returns the sum of two tallies.
func (t Tally) Add(u Tally) Tally {
	return Tally{t.Kills + u.Kills, t.Deaths + u.Deaths, Points(t.Dealt + u.Dealt), Points(t.Taken + u.Taken)}
}

// BodyScore is an added body's line in the ledger.
type BodyScore struct {
	Identity
	Entries uint64 `json:"entries"` // how many have been folded
	Life    uint32 `json:"life"`
	Vitals
	Tally
}

// Score is one daemon's line in the folded ledger. The tally covers all its incarnations in the room, and the rest is
// about the latest.
type Score struct {
	Member  MemberID `json:"member"`
	Key     Key      `json:"key"`
	Name    string   `json:"name"`
	Left    bool     `json:"left,omitempty"`
	Entries uint64   `json:"entries"` // how many have been folded
	Life    uint32   `json:"life"`
	Vitals
	Tally
}
