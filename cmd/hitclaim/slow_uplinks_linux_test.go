package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/child"
	"github.com/hitclaim/hitclaim/cmd/internal/match"
	"github.com/hitclaim/hitclaim/cmd/internal/percentile"
	"github.com/hitclaim/hitclaim/cmd/internal/testenv"
)

const (
	// uplinkTimeVariable, if set to a time of 10s to 45s, gives each bottleneck a match of its own that lasts so long.
	uplinkTimeVariable = "HITCLAIM_UPLINK_TIME"

	uplinkPlayers = 8
	// A dip is to dipKbit, between two times.
	dipKbit           = 100
	dipFrom, dipUntil = time.Second, 3 * time.Second
)

// bottleneck is a token bucket in the kernel, on one member's way out.
type bottleneck struct {
	kbit  int
	queue time.Duration
	dips  bool
	thins bool // it is too slow for every pose
}

func (b bottleneck) String() string { return fmt.Sprintf("%d kbit, %v", b.kbit, b.queue) }

// TestSlowUplinks plays eight bots at 60 ms of ping. To save time the bottlenecks take turns in one match, each at a member that
// has met none before.
func TestSlowUplinks(t *testing.T) {
	if testenv.Race() {
		t.Skip("under the race detector the processor would be the bottleneck")
	}
	if !enclosed(t) {
		return
	}
	bottlenecks := []bottleneck{
		{kbit: 500, queue: time.Second},
		{kbit: 500, queue: 300 * time.Millisecond},
		{kbit: 700, queue: time.Second, dips: true},
		{kbit: 250, queue: time.Second, thins: true},
		{kbit: 250, queue: 300 * time.Millisecond, thins: true},
	}
	if os.Getenv(uplinkTimeVariable) == "" {
		playThrough(t, 6*time.Second, bottlenecks...)
		return
	}
	each, err := time.ParseDuration(os.Getenv(uplinkTimeVariable))
	check(t, err)
	for _, b := range bottlenecks {
		t.Run(b.String(), func(t *testing.T) { playThrough(t, each, b) })
	}
}

// playThrough plays a match in which each bottleneck has a turn. It must keep every guarantee, with nobody suspected.
func playThrough(t *testing.T, turn time.Duration, bottlenecks ...bottleneck) {
	r, err := rules.Default().With("health=600", "respawn=200ms") // the dead send next to nothing
	check(t, err)
	r, err = level.Pin(r, level.Arena())
	check(t, err)
	stage := &uplinkStage{t: t, net: newInternet(t), turn: turn, bottlenecks: bottlenecks, done: make(chan struct{})}
	for range uplinkPlayers {
		stage.machines = append(stage.machines, stage.net.server())
	}
	result, err := match.Run(t.Context(), match.Config{
		Executable: testBinary(t), Peers: uplinkPlayers, Duration: time.Hour, Stop: stage.done, Rules: r, Seed: 1,
		TempDir: t.TempDir(), Stage: stage, Progress: &bytes.Buffer{},
	})
	check(t, err)
	t.Logf("%d hits, %d lost, %d mismatched (%.1f%%) %v; verdicts %v ms",
		result.SeenHits, result.Lost, result.Mismatched, result.MismatchedPct, result.Reasons, result.VerdictMs)
	if result.Matched == 0 || result.Lost > 0 || !result.LedgersAgree {
		t.Errorf("%d hits matched and %d were lost; the ledgers agree: %t", result.Matched, result.Lost, result.LedgersAgree)
	}
	for _, p := range result.Players {
		if p.Left || len(p.Flags) > 0 || p.Custody != nil {
			t.Errorf("%s left or is suspected: %+v", p.Name, p)
		}
	}
}

// uplinkStage is a match.Stage on which each member has a public address.
type uplinkStage struct {
	t           *testing.T
	net         *internet
	machines    []machine
	bottlenecks []bottleneck
	turn        time.Duration
	done        chan struct{} // closed after the last turn
}

func (*uplinkStage) Open(context.Context, string, string) error { return nil }
func (*uplinkStage) Route(_, _ int) claim.Route                 { return claim.Direct }
func (*uplinkStage) Close()                                     {}

func (s *uplinkStage) Seat(member int) (child.Network, []string) {
	return s.machines[member].Enter, []string{"--ping", "60ms"}
}

// Run leaves the last bottleneck in place, so that the match settles through it.
func (s *uplinkStage) Run(context.Context, *match.Room, <-chan struct{}) error {
	defer close(s.done)
	for i, b := range s.bottlenecks {
		if i > 0 {
			check(s.t, s.machines[i].Run("", "tc", "qdisc", "delete", "dev", "uplink", "root"))
		}
		s.takeTurn(s.machines[i+1], b)
	}
	return nil
}

func (s *uplinkStage) takeTurn(slow machine, b bottleneck) {
	var counters []func() int
	for i, to := range s.machines {
		if to.ip != slow.ip {
			name := fmt.Sprintf("from%sto%d", slow.ip, i)
			counters = append(counters, s.net.count(name, "ip saddr "+slow.ip+" ip daddr "+to.ip))
		}
	}
	samples := slow.watchQueue(b, s.turn)
	var packets []int
	for _, read := range counters {
		packets = append(packets, read())
	}
	var waits []time.Duration
	for _, sample := range samples {
		waits = append(waits, sample.wait)
	}
	middle, last := samples[len(samples)/2], samples[len(samples)-1]
	offered := float64(last.offered()-middle.offered()) / (last.at - middle.at).Seconds() / float64(len(packets))
	s.t.Logf("%v: queue %v at the median, %v at p95, %v at most; %d dropped; %.0f kbit/s; in the end %.0f packets a second a link; "+
		"the links got %d", b, percentile.Of(waits, percentile.Above(0.5)), percentile.Of(waits, percentile.Above(0.95)),
		slices.Max(waits), last.Drops, float64(8*last.Bytes)/1000/last.at.Seconds(), offered, packets)

	// The thinnest poses are 7.5 a second, and the fullest 60.
	if least := slices.Min(packets); float64(least) < 5*s.turn.Seconds() || 4*least < slices.Max(packets) {
		s.t.Errorf("%v: a link was starved", b)
	}
	if b.thins && offered > 54 {
		s.t.Errorf("%v: poses were not thinned", b)
	}
	if b.dips {
		s.wantDrained(samples)
	}
}

// wantDrained checks that the queue is short from two seconds after a dip: under a fifth of the second that it holds.
func (s *uplinkStage) wantDrained(samples []queueSample) {
	var drained time.Duration
	for _, sample := range samples {
		if sample.wait > 200*time.Millisecond {
			drained = sample.at
		}
	}
	s.t.Logf("the queue was last over 200 ms %v after the dip", (drained - dipUntil).Round(10*time.Millisecond))
	if drained > dipUntil+2*time.Second {
		s.t.Error("the queue outlasted the dip")
	}
}

// queueSample is a token bucket's statistics, as tc prints them.
type queueSample struct {
	Bytes, Packets, Drops int // so far
	Backlog               int // bytes
	Qlen                  int // packets

	at, wait time.Duration
}

// offered returns how many packets the machine has tried to send.
func (q queueSample) offered() int { return q.Packets + q.Drops + q.Qlen }

// watchQueue puts a bottleneck on a machine's uplink, and samples it ten times a second for a while.
func (m machine) watchQueue(b bottleneck, span time.Duration) (samples []queueSample) {
	limit := b.kbit * int(b.queue.Milliseconds()) / 8 // bytes, which a dip does not change
	kbit := 0
	for began := time.Now(); time.Since(began) < span; time.Sleep(100 * time.Millisecond) {
		at, want := time.Since(began), b.kbit
		if b.dips && dipFrom <= at && at < dipUntil {
			want = dipKbit
		}
		if want != kbit {
			kbit = want
			check(m.t, m.Run(fmt.Sprintf("qdisc replace dev uplink root handle 1: tbf rate %dkbit burst 1600 limit %d", kbit, limit),
				"tc", "-batch", "-"))
		}
		sample := m.queue()
		sample.at = at
		sample.wait = time.Duration(8*sample.Backlog/kbit) * time.Millisecond
		samples = append(samples, sample)
	}
	return samples
}

func (m machine) queue() queueSample {
	var out bytes.Buffer
	cmd := exec.Command("sh", "-c", "PATH=$PATH:/usr/sbin:/sbin exec tc -json -statistics qdisc show dev uplink root")
	cmd.Stdout = &out
	check(m.t, m.Enter(cmd.Run))
	var listed [1]queueSample
	check(m.t, json.Unmarshal(out.Bytes(), &listed))
	return listed[0]
}
