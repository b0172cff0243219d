// Package script makes the logs of a small room, for tests of what reads logs. A Room writes them record by record, and a
// Scene plays them.
package script

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/verify/record"
)

// The members. A is the host and the shooter, and B the target.
const (
	A claim.MemberID = iota + 1
	B
	C
)

// Room is the logs of A, B and C, which share a clock.
type Room struct {
	Now  clock.Micros
	Logs [3][]record.Record

	terms claim.Terms
}

// New returns a room in its first epoch.
func New() *Room {
	s := &Room{Now: clock.Second, terms: claim.Terms{Rules: rules.Default()}}
	for i, name := range []string{"a", "b", "c"} {
		m := claim.Member{ID: claim.MemberID(i + 1), Name: name, Role: claim.Player, Joined: uint64(i)}
		m.Key = claim.Key{byte(m.ID)}
		s.terms.Members = append(s.terms.Members, m)
		s.Log(record.Record{Type: record.TypeHeader, Header: &record.Header{Version: 1, Key: m.Key, Name: name}}, m.ID)
	}
	s.publish()
	return s
}

// Log adds a record to some members' logs.
func (s *Room) Log(r record.Record, writers ...claim.MemberID) {
	r.At = s.Now
	for _, id := range writers {
		s.Logs[id-1] = append(s.Logs[id-1], r)
	}
}

func (s *Room) publish() {
	s.terms.Epoch = claim.Epoch{Number: s.terms.Epoch.Number + 1, Host: A}
	for _, m := range s.terms.Members {
		s.Log(record.Record{Type: record.TypeTerms, Member: m.ID, Terms: new(s.terms)}, m.ID)
	}
}

// Hit has A fire a shot that all receive, and see it do 14 damage to B. Its claim has the same number.
func (s *Room) Hit(number uint64) {
	shot := claim.Shot{Shooter: A, Number: number, Time: s.Now, Epoch: s.terms.Epoch}
	s.Log(record.Record{Type: record.TypeShot, Shot: shot}, A, B, C)
	seen := claim.Claim{Number: number, Shot: number, Target: B}
	s.Log(record.Record{Type: record.TypeHit, Claim: seen, Damage: 14}, A)
}

// Entry returns a keeper's verdict on a Hit, as the entry with the same number.
func Entry(number uint64, keeper claim.MemberID, damage float64) claim.Entry {
	v := claim.Verdict{Shooter: A, Shot: number, Claim: number, Outcome: claim.Accepted, Damage: damage}
	return claim.Entry{Target: B, Number: number, Authority: keeper, Kind: claim.EntryVerdict, Verdict: v}
}

// Enter adds an entry to some members' logs.
func (s *Room) Enter(e claim.Entry, writers ...claim.MemberID) {
	s.Log(record.Record{Type: record.TypeEntry, Entry: e}, writers...)
}

// Remove has the others drop a member for its silence.
func (s *Room) Remove(id claim.MemberID, cut uint64) {
	s.terms.Members = slices.DeleteFunc(slices.Clone(s.terms.Members), func(m claim.Member) bool { return m.ID == id })
	for _, m := range s.terms.Members {
		s.Log(record.Record{Type: record.TypeLeft, Member: id, Why: "silent", Cut: cut}, m.ID)
	}
	s.publish()
}

// HandOver makes C the referee, and cuts B's book.
func (s *Room) HandOver(cut uint64) {
	s.terms.Members = slices.Clone(s.terms.Members)
	s.terms.Members[C-1].Role = claim.Referee
	s.terms.Rules = rules.Default()
	s.terms.Rules.Referee = s.terms.Members[C-1].Key.String()
	s.terms.Tenure = s.terms.Epoch.Number + 1
	s.Log(record.Record{Type: record.TypeHandover, Member: B, Authority: C, Tenure: s.terms.Tenure, Cut: cut}, A, B, C)
	s.publish()
}

// TakeCustody gives A the custody of B's book, on its own accusation and C's, and has A cut it.
func (s *Room) TakeCustody(cut uint64) {
	since := s.terms.Epoch.Number + 1
	s.Log(record.Record{Type: record.TypeAccusation, Member: B, Doubt: record.Doubt{Flag: claim.FlagFalseVerdicts}}, A, C)
	s.terms.Custody = []claim.Custody{{Member: B, Keeper: A, Since: since, By: [2]claim.MemberID{A, C}}}
	s.publish()
	s.Log(record.Record{Type: record.TypeCustody, Member: B, Authority: A, Tenure: since}, A, B, C)
	s.Log(record.Record{Type: record.TypeHandover, Member: B, Authority: A, Tenure: since, Cut: cut}, A, B, C)
}

// Write returns a directory that holds the logs.
func (s *Room) Write(t testing.TB) (dir string) {
	t.Helper()
	return Write(t, s.Logs[:])
}

// Write returns a directory that holds some logs.
func Write(t testing.TB, logs [][]record.Record) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for i, records := range logs {
		var text bytes.Buffer
		for j := range records {
			if err := json.NewEncoder(&text).Encode(&records[j]); err != nil {
				t.Fatal(err)
			}
		}
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".jsonl")), text.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}
