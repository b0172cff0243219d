package audit

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/cmd/internal/cheat"
	"github.com/hitclaim/hitclaim/verify/record"
)

// room is a match's logs, without their poses, for a test to doctor. Each is under the name of its file.
type room map[string][]record.Record

// The matches are played once. In the second bot1 has an aimbot, and the third has a referee.
var (
	honestRoom   = playedRoom("", false)
	cheatedRoom  = playedRoom(cheat.Aimbot, false)
	refereedRoom = playedRoom(cheat.Aimbot, true)
)

func playedRoom(kind cheat.Kind, referee bool) func() room {
	play := sync.OnceValue(func() room {
		m, played := match(1, kind, rough), room{}
		m.Duration, m.Referee = 10*clock.Second, referee
		var names []string
		if err := m.Play(func(member int, r *record.Record) {
			if r.Type == record.TypeHeader {
				names = append(names, r.Header.Name)
			}
			if r.Type != record.TypePose {
				played[names[member]] = append(played[names[member]], *r)
			}
		}); err != nil {
			panic(err)
		}
		return played
	})
	return func() room {
		copied := room{}
		for name, log := range play() {
			copied[name] = slices.Clone(log)
		}
		return copied
	}
}

func (r room) only(names ...string) room {
	kept := room{}
	for _, name := range names {
		kept[name] = r[name]
	}
	return kept
}

// member finds one by name in a log's terms.
func member(log []record.Record, name string) claim.Member {
	for i := range log {
		if terms := log[i].Terms; terms != nil {
			if j := slices.IndexFunc(terms.Members, func(m claim.Member) bool { return m.Name == name }); j >= 0 {
				return terms.Members[j]
			}
		}
	}
	panic("no member is called " + name)
}

// edited returns a copy of a log. The header and the terms that edit is given are its own to change.
func edited(log []record.Record, edit func(*record.Record)) []record.Record {
	log = slices.Clone(log)
	for i := range log {
		r := &log[i]
		if r.Header != nil {
			r.Header = new(*r.Header)
		}
		if r.Terms != nil {
			r.Terms = new(*r.Terms)
			r.Terms.Members, r.Terms.Rules = slices.Clone(r.Terms.Members), new(*r.Terms.Rules)
		}
		edit(r)
	}
	return log
}

// framing returns a copy of a log in which bot2 forges every shot, and teleports every second.
func framing(log []record.Record) []record.Record {
	victim := member(log, "bot2").ID
	return edited(log, func(r *record.Record) {
		if r.Type == record.TypeShot && r.Shot.Shooter == victim {
			r.Fault = claim.ReasonFireRate
		}
		if r.Type == record.TypeLink && r.Member == victim {
			*r = record.Record{Type: record.TypeDoubt, Member: victim, Doubt: record.Doubt{Flag: claim.FlagTeleport}}
		}
	})
}

func encode(t testing.TB, log []record.Record) []byte {
	t.Helper()
	var text bytes.Buffer
	for i := range log {
		if err := json.NewEncoder(&text).Encode(&log[i]); err != nil {
			t.Fatal(err)
		}
	}
	return text.Bytes()
}

func save(t testing.TB, dir, name string, data []byte) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name+".jsonl"), data, 0o600); err != nil {
		t.Fatal(err)
	}
}

func (r room) write(t testing.TB) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for name, log := range r {
		save(t, dir, name, encode(t, log))
	}
	return dir
}

func audited(t testing.TB, dir string) *Report {
	t.Helper()
	report, err := Dir(dir)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func wantWarning(t *testing.T, r *Report, words string) {
	t.Helper()
	if all := strings.Join(r.Warnings, "\n"); !strings.Contains(all, words) {
		t.Errorf("no warning says %q:\n%s", words, all)
	}
}
