package replay

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/verify/record"
)

func TestOneBadNumberSpoilsOnlyItsRecord(t *testing.T) {
	dir := played(t, rules.Shooter)
	whole, path := mustRead(t, dir, standard), filepath.Join(dir, "bot1.jsonl")
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	poses := func(m *Match) (n int) {
		for _, member := range m.Members {
			n += len(member.poses)
		}
		return n
	}
	for _, c := range []struct {
		kind, key string
		nth       int // from the end if negative
		add       float64
	}{
		{"pose", "time_us", 20, 1e9}, {"pose", "time_us", 20, 2e6}, {"pose", "time_us", 0, -1e9},
		{"pose", "at_us", 20, 1e12}, {"pose", "at_us", -1, 1e12}, {"terms", "at_us", 0, 1e12},
		{"terms", "at_us", 0, -1e12}, {"link", "offset_us", 2, 1e12}, {"shot", "origin", 0, 1e308},
		{"shot", "direction", 0, 1e308}, {"hit", "position", 0, 1e308},
	} {
		pattern := regexp.MustCompile(`"type":"` + c.kind + `".*?"` + c.key + `":\[?([-\d.e]+)`)
		found := pattern.FindAllSubmatchIndex(data, -1)
		at := found[(c.nth+len(found))%len(found)][2:]
		n, _ := strconv.ParseFloat(string(data[at[0]:at[1]]), 64)
		bad := slices.Concat(data[:at[0]], strconv.AppendFloat(nil, n+c.add, 'f', 0, 64), data[at[1]:])
		if err := os.WriteFile(path, bad, 0o600); err != nil {
			t.Fatal(err)
		}
		m := mustRead(t, dir, standard)
		if (m.Duration-whole.Duration).Abs() > clock.Second || poses(m) < poses(whole)-1 ||
			!strings.Contains(fmt.Sprint(m.Warnings), "skipped") {
			t.Errorf("%v: lasts %v, with %d of %d poses; %q", c, m.Duration, poses(m), poses(whole), m.Warnings)
		}
	}
}

func TestASilenceIsNoFault(t *testing.T) {
	passed := 0
	s := sieve{pass: func(*record.Record) { passed++ }}
	s.misfit = func() { t.Error("a record was skipped") }
	for i := range clock.Micros(60) {
		s.add(&record.Record{At: i + i/20*3600*clock.Second})
	}
	if s.flush(); passed != 60 {
		t.Errorf("%d of 60 passed", passed)
	}
}
