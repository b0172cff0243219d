package bench

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"testing"

	"github.com/hitclaim/hitclaim/cmd/internal/summary"
)

// report prints a figure beside its target. A miss is news, not a failure: it may be the machine's.
func report(what string, got, limit float64, unit string) {
	fmt.Printf("  %-58s %7.2f %-7s at most %-5g %s\n", what, got, unit, limit,
		map[bool]string{true: "met", false: "MISSED"}[got <= limit])
}

func BenchmarkMemberOf24(b *testing.B) {
	room := load{members: 24, rooms: 1, poseRate: 60}
	c := room.measure(b, hitclaim(b))
	bare := room.measureBare(b, c)
	fmt.Printf("\nOne member of 24 at 60 Hz sends %.0f packets of %.0f bytes, and hears %.0f verdicts, a second.\n",
		c.packets, c.bytes/c.packets, c.verdicts)
	report(fmt.Sprintf("CPU: %.2f%% of a core, to the bare program's %.2f%%", 100*c.cores, 100*bare), c.cores/bare, 1.5, "times")
	report("Peak resident memory, of the largest", c.resident/1e6, 60, "MB")
	report("Upstream with IP headers, of the busiest", c.upstream/1e6, upstreamOf24, "Mbit/s")
	b.ReportMetric(0, "ns/op")
}

func BenchmarkRoomSize(b *testing.B) {
	grow(b, "a member, at 30 Hz, by the room's size", []int{4, 8, 16, 32},
		func(n int) load { return load{members: n, rooms: 1, poseRate: 30} })
}

func BenchmarkRooms(b *testing.B) {
	grow(b, "a daemon, at 60 Hz, by its rooms of four", []int{1, 3, 10},
		func(n int) load { return load{members: 4, rooms: n, poseRate: 60} })
}

// grow holds the cost at each size to that at the first.
func grow(b *testing.B, what string, sizes []int, at func(size int) load) {
	executable := hitclaim(b)
	first := at(sizes[0]).measure(b, executable)
	fmt.Printf("\nThe cost of %s. At %d: %.2f%% of a core, and %.0f MB.\n",
		what, sizes[0], 100*first.cores, first.resident/1e6)
	for _, size := range sizes[1:] {
		c := at(size).measure(b, executable)
		report(fmt.Sprintf("At %d: %.2f%% of a core, and %.0f MB. CPU", size, 100*c.cores, c.resident/1e6),
			c.cores/first.cores, float64(size)/float64(sizes[0]), "times")
	}
	b.ReportMetric(0, "ns/op")
}

func BenchmarkMatchOf24(b *testing.B) {
	executable := hitclaim(b)
	for _, rate := range []int{30, 60} {
		out, err := exec.Command(executable, "match", "--json", "--peers", "24", "--duration", (2 * *span).String(),
			"--set", fmt.Sprint("pose_rate=", rate)).Output()
		if err != nil {
			b.Fatalf("%v: %s", err, out)
		}
		var s summary.Summary
		check(b, json.Unmarshal(out, &s))
		fmt.Printf("\nA match of 24 at %d Hz: %d seen hits, %d mismatched; verdicts in %.0f ms, p99 %.0f ms; "+
			"the worst gap between poses was %.0f ms.\n",
			rate, s.SeenHits, s.Mismatched, s.VerdictMs.P50, s.VerdictMs.P99, s.Tick.WorstGapMs)
		report("Lost", float64(s.Lost), 0, "hits")
		report("Poses that the slowest player failed to send", 100-s.Tick.SlowestPct, 1, "%")
		report("Poses more than two intervals after the last", s.Tick.LatePct, 1, "%")
	}
	b.ReportMetric(0, "ns/op")
}
