package impair_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/impair"
)

func parse(tb testing.TB, text string) *impair.Trace {
	tb.Helper()
	trace, err := impair.ParseTrace("sample", []byte(text))
	if err != nil {
		tb.Fatal(err)
	}
	return trace
}

func TestLinePlaysATraceFromItsFirstPacket(t *testing.T) {
	const text = "time_ms,rtt_ms\n500,40\n600,lost\n700,80\n"
	profile := impair.Profile{Delay: time.Second, Trace: parse(t, text)}
	line := impair.New(profile, 1)
	check := func(at, want clock.Micros) {
		t.Helper()
		if delay, lost := line.Pass(7_000_000 + at); delay != want || lost != (want == 0) {
			t.Errorf("at %d: delay %d, lost %v; want %d", at, delay, lost, want)
		}
	}
	check(0, 20_000)
	check(-5, 20_000)
	check(99_999, 20_000)
	check(100_000, 0)
	line.Set(profile)
	check(299_999, 40_000)
	check(300_000, 20_000)
	line.Set(impair.Profile{Trace: parse(t, text)})
	check(400_000, 20_000)
	check(600_000, 40_000)
	line.Set(impair.Profile{Trace: profile.Trace, Loss: 1})
	check(700_000, 0)
}

func TestJitterAddsToATrace(t *testing.T) {
	traced := impair.New(impair.Profile{Trace: parse(t, "time_s,rtt\n0,80\n"), Jitter: time.Millisecond}, 1)
	fixed := impair.New(impair.Profile{Delay: 40 * time.Millisecond, Jitter: time.Millisecond}, 1)
	for now := range clock.Micros(100) {
		got, _ := traced.Pass(now)
		if want, _ := fixed.Pass(now); got != want {
			t.Fatalf("delay %d, want %d", got, want)
		}
	}
}

func TestALongTraceAllocatesNothing(t *testing.T) {
	var text strings.Builder
	text.WriteString("time_ms,rtt_ms\n")
	for i := range 20_000 {
		fmt.Fprintf(&text, "%d,%d\n", i, i%300)
	}
	line, now := impair.New(impair.Profile{Trace: parse(t, text.String())}, 1), clock.Micros(0)
	if n := testing.AllocsPerRun(1000, func() { now += 77_777; line.Pass(now) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
