package simulate

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/cmd/internal/logs"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/verify/record"
)

var lossy = impair.Profile{Delay: 50 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.05}

func TestAMatchWritesTheSameWholeLogsEachTime(t *testing.T) {
	m := Match{Seed: 1, Duration: 5 * clock.Second, Link: lossy, Level: level.Arena(), Referee: true}
	dirs := [2]string{t.TempDir(), t.TempDir()}
	var written [2][]byte
	for i, dir := range dirs {
		err := m.WriteLogs(dir)
		if err == nil {
			written[i], err = os.ReadFile(filepath.Join(dir, "referee.jsonl"))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(written[0], written[1]) {
		t.Error("one seed gave two logs")
	}
	settled, refereed := map[string]bool{}, 0
	warnings, err := logs.Read(dirs[0], func(h record.Header) func(*record.Record) {
		return func(r *record.Record) {
			if r.Settled {
				settled[h.Name] = true
			}
			if r.As == record.Authority && h.Name == "referee" {
				refereed++
			}
		}
	})
	if err != nil || len(warnings) > 0 || len(settled) != 5 || refereed == 0 {
		t.Errorf("error %v, warnings %q, settled at %v, %d rulings by the referee", err, warnings, settled, refereed)
	}
}

func TestABadMatchIsRefused(t *testing.T) {
	for _, m := range []Match{
		{Peers: 1}, {Peers: 1000}, {Cheat: "no such cheat"}, {Link: impair.Profile{Loss: 2}}, {Enemies: 257}, {Enemies: -1},
		{Duration: clock.Second, KillHost: clock.Second},
	} {
		if m.Play(func(int, *record.Record) {}) == nil {
			t.Errorf("%+v was played", m)
		}
	}
}

func BenchmarkMinute(b *testing.B) {
	m := Match{Duration: 60 * clock.Second, Link: lossy, Level: level.Arena()}
	for b.Loop() {
		m.Seed++
		if err := m.Play(func(int, *record.Record) {}); err != nil {
			b.Fatal(err)
		}
	}
}
