package home

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/audit"
	"github.com/hitclaim/hitclaim/cmd/internal/percentile"
	"github.com/hitclaim/hitclaim/cmd/internal/simulate"
	"github.com/hitclaim/hitclaim/cmd/internal/summary"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/peer/sim"
)

var (
	seed    = flag.Uint64("seed", 1, "of each match")
	seconds = flag.Int("seconds", 20, "of play in each match")
	trace   = flag.Bool("trace", false, "print the watched member's queue and upstream ten times a second")
)

const (
	ms      = clock.Millisecond
	poll    = 100 * ms
	watched = 3 // a guest
	// overhead is what sealing, UDP and IPv4 add to a packet.
	overhead = 18 + 28
)

func kbit(rate int64, queue time.Duration) impair.Uplink {
	return impair.Uplink{Rate: 1000 * rate, Queue: queue}
}

// eight is a match of eight bots on the arena, at 60 ms of ping. They seldom die, since the dead send next to nothing.
func eight(t *testing.T) simulate.Match {
	t.Helper()
	r, err := rules.Default().With("health=600", "respawn=200ms")
	if err != nil {
		t.Fatal(err)
	}
	return simulate.Match{
		Seed: *seed, Peers: 8, Duration: clock.Micros(*seconds) * clock.Second, Level: level.Arena(), Rules: r,
		Link: impair.Profile{Delay: 30 * time.Millisecond},
	}
}

// outcome is a match, and what became of the watched member's traffic. Its series have a value for each poll.
type outcome struct {
	*summary.Summary
	queue   []clock.Micros
	kbits   []int
	sent    []int               // packets
	packets map[*sim.Member]int // by receiver
}

// play plays a match that must keep every guarantee, with nobody suspected. change, if set, is called at each poll.
func play(t *testing.T, m simulate.Match, change func(played clock.Micros, w *sim.World, members []*sim.Member)) *outcome {
	t.Helper()
	o, sent, packets := &outcome{packets: map[*sim.Member]int{}}, 0, 0
	m.Sent = func(member int, packet []byte) {
		if member == watched {
			sent += len(packet) + overhead
			packets++
		}
	}
	m.Begun = func(w *sim.World, members []*sim.Member) {
		w.Fault = func(from, to *sim.Member, _ []byte) int {
			if from == members[watched] {
				o.packets[to]++
			}
			return 1
		}
		for played := clock.Micros(0); played < m.Duration; played += poll {
			w.After(played, func() {
				if change != nil {
					change(played, w, members)
				}
				o.queue = append(o.queue, members[watched].Connection().Backlog(w.Now()))
				o.kbits = append(o.kbits, 8*sent/int(poll/ms))
				o.sent = append(o.sent, packets)
				sent, packets = 0, 0
			})
		}
	}
	o.judge(t, m)
	return o
}

func (o *outcome) judge(t *testing.T, m simulate.Match) {
	t.Helper()
	dir := t.TempDir()
	defer func() {
		for _, accusation := range accusations(t, dir) {
			t.Errorf("%.400s", accusation)
		}
	}()
	err := m.WriteLogs(dir)
	if err == nil {
		o.Summary, err = summary.Dir(dir, "")
	}
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; *trace && i < len(o.queue); i++ {
		t.Logf("%v: queue %v, %d kbit/s", clock.Micros(i)*poll, o.queue[i], o.kbits[i])
	}
	t.Logf("%d hits, %d lost, %d mismatched (%.1f%%) %v; verdicts %v ms; queue %v at the median, %v at p95; %d kbit/s", o.SeenHits,
		o.Lost, o.Mismatched, o.MismatchedPct, o.Reasons, o.VerdictMs, o.queueAt(0.5), o.queueAt(0.95), o.meanKbits(0))
	if len(o.Broken) > 0 || o.SeenHits < 3**seconds {
		t.Errorf("of %d hits: %q", o.SeenHits, o.Broken)
	}
	report, err := audit.Dir(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range report.Players {
		if against := slices.Concat(p.Evidence, p.Uncorroborated); len(against) > 0 {
			t.Errorf("%s is suspected: %+v", p.Name, against)
		}
	}
}

func (o *outcome) queueAt(share float64) clock.Micros {
	return percentile.Of(slices.Clone(o.queue), percentile.Above(share))
}

// meanKbits returns the watched member's upstream from a time on.
func (o *outcome) meanKbits(from clock.Micros) int {
	sum, later := 0, o.kbits[from/poll:]
	for _, k := range later {
		sum += k
	}
	return sum / len(later)
}

func (o *outcome) wantMismatchedUnder(t *testing.T, percent float64) {
	t.Helper()
	if o.MismatchedPct >= percent {
		t.Errorf("%.1f%% of hits were mismatched: %v", o.MismatchedPct, o.Reasons)
	}
}

// accusations returns the records in which one member calls for another's custody.
func accusations(t *testing.T, dir string) (found []string) {
	t.Helper()
	names, _ := filepath.Glob(filepath.Join(dir, "*.jsonl"))
	for _, name := range names {
		log, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for line := range bytes.Lines(log) {
			if bytes.Contains(line, []byte(`"accusation"`)) {
				found = append(found, string(line))
			}
		}
	}
	return found
}
