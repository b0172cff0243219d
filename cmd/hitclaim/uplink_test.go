package main

import (
	"strings"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/cmd/internal/match"
	"github.com/hitclaim/hitclaim/peer/impair"
)

func TestAnUplinkIsReadAsPeopleWriteIt(t *testing.T) {
	for text, rate := range map[string]int64{
		"500kbit": 500_000, "1.5mbit": 1_500_000, "1Gbit": 1e9, "64000bit": 64_000, "100kibit": 102_400,
		"500kbps": 500_000, "2 Mbps": 2e6, "500 kbit/s": 500_000, "500 kbits/sec": 500_000,
		"50kB/s": 400_000, "1 MBps": 8e6, "50kbyte/s": 400_000,
	} {
		for suffix, queue := range map[string]time.Duration{"": time.Second, "/300ms": 300 * time.Millisecond} {
			if got, err := parseUplink(text + suffix); err != nil || got != (impair.Uplink{Rate: rate, Queue: queue}) {
				t.Errorf("%q: %+v, %v", text+suffix, got, err)
			}
		}
	}
}

func TestABadConnectionIsExplained(t *testing.T) {
	t.Chdir(t.TempDir())
	for flag, want := range map[string]string{
		"--uplink 500":                      "write 500bit, 500kbit or 500mbit",
		"--uplink 500k":                     "write 500kbit for bits a second, or 4000kbit for bytes",
		"--uplink 500KB":                    "or 4000kbit for bytes",
		"--uplink 2mb/s":                    "write 2mbit for bits a second, or 16mbit for bytes",
		"--uplink 2MBPS":                    "is ambiguous",
		"--uplink slow":                     `"slow" is not a rate`,
		"--uplink 1.2.3kbit":                "is not a rate",
		"--uplink -5kbit":                   "is not a rate",
		"--uplink 0kbit":                    "give 10kbit to 10gbit",
		"--uplink 99999999999999999999gbit": "give 10kbit to 10gbit",
		"--uplink 500kbit/300":              "give a time with its unit",
		"--uplink 500kbit/0s":               "it must be above 0",
		"--uplink 500kbit/1m":               "at most 10s",
		"--outage 150ms":                    "is not LENGTH/EVERY",
		"--outage 5s/150ms":                 "end before the next. The length comes first, as in 150ms/5s",
	} {
		for _, command := range []string{"daemon", "match", "soak"} {
			status, _, stderr := runLine(t, command+" "+flag)
			if status != exitUsage || !strings.Contains(stderr, want) || !strings.HasPrefix(stderr, flag[:8]) {
				t.Errorf("%s %s: status %d, %q; want %q", command, flag, status, stderr, want)
			}
		}
	}
}

func TestADaemonGetsTheLinkOfItsMatch(t *testing.T) {
	link := impair.Profile{
		Delay: 30 * time.Millisecond, Jitter: 5 * time.Millisecond, Loss: 0.005,
		Uplink: impair.Uplink{Rate: 1_500_000, Queue: 300 * time.Millisecond},
		Outage: impair.Outage{Length: 150 * time.Millisecond, Every: 3 * time.Minute},
	}
	for _, want := range []impair.Profile{link, {}} {
		got, err := configFrom(t, "", strings.Join(match.LinkFlags(want), " "))
		if err != nil || got.Impair != want {
			t.Errorf("got %+v, %v; want %+v", got.Impair, err, want)
		}
	}
}
