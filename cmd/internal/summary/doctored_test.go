package summary

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/verify/record"
)

// counts is the part of a summary that doctoring should move, as a difference from the honest one.
type counts struct {
	moot, lost, matched, mismatched, twice, wrongEpoch int
	disagree                                           bool
}

func difference(s, honest *Summary) counts {
	return counts{
		s.Moot - honest.Moot, s.Lost - honest.Lost, s.Matched - honest.Matched, s.Mismatched - honest.Mismatched,
		s.AppliedTwice, s.WrongEpoch, !s.LedgersAgree,
	}
}

func TestEachCounterCanMove(t *testing.T) {
	l := start(t, lossy(0)).finish(8 * clock.Second)
	honest := l.summary(t)
	keepsGuarantees(t, honest)
	first := slices.IndexFunc(l[0], func(r record.Record) bool { return r.Entry.Verdict.Damage > 0 })
	chosen := l[0][first].Entry.Verdict

	type roomLogs = []record.Record
	// onVerdict edits the chosen verdict's rulings and entries, in every log.
	onVerdict := func(edit func(r record.Record) roomLogs) func(int, record.Record) roomLogs {
		return func(_ int, r record.Record) roomLogs {
			if r.Entry.Verdict == chosen || (r.As == record.Authority && r.Ruling.Verdict == chosen) {
				return edit(r)
			}
			return roomLogs{r}
		}
	}
	changed := func(edit func(*claim.Verdict)) func(int, record.Record) roomLogs {
		return onVerdict(func(r record.Record) roomLogs {
			if r.Type == record.TypeEntry {
				edit(&r.Entry.Verdict)
			} else {
				edit(&r.Ruling.Verdict)
			}
			return roomLogs{r}
		})
	}
	repeated := func(edit func(*claim.Entry)) func(int, record.Record) roomLogs {
		return onVerdict(func(r record.Record) roomLogs {
			again := r
			edit(&again.Entry)
			return roomLogs{r, again}
		})
	}
	onLedger := func(edit func(r *record.Record)) func(int, record.Record) roomLogs {
		return func(writer int, r record.Record) roomLogs {
			if writer == 2 && r.Settled {
				r.Ledger = slices.Clone(r.Ledger)
				edit(&r)
			}
			return roomLogs{r}
		}
	}
	twice := counts{matched: -1, mismatched: 1, twice: 1, disagree: true}

	for name, c := range map[string]struct {
		edit func(int, record.Record) roomLogs
		want counts
	}{
		"never judged": {
			onVerdict(func(record.Record) roomLogs { return nil }),
			counts{lost: 1, matched: -1, disagree: true},
		},
		"judged and not applied": {
			onVerdict(func(r record.Record) roomLogs {
				return slices.DeleteFunc(roomLogs{r}, func(r record.Record) bool { return r.Type == record.TypeEntry })
			}),
			counts{matched: -1, mismatched: 1, disagree: true},
		},
		"other damage": {
			changed(func(v *claim.Verdict) { v.Damage++ }),
			counts{matched: -1, mismatched: 1, disagree: true},
		},
		"life over": {
			changed(func(v *claim.Verdict) { v.Outcome, v.Reason, v.Damage = claim.Refused, claim.ReasonWrongLife, 0 }),
			counts{moot: 1, matched: -1, disagree: true},
		},
		"other epoch":      {changed(func(v *claim.Verdict) { v.Epoch.Number-- }), counts{wrongEpoch: 1}},
		"other judge":      {changed(func(v *claim.Verdict) { v.Claim = 0 }), counts{wrongEpoch: 1}},
		"two entries":      {repeated(func(e *claim.Entry) { e.Number += 1000 }), twice},
		"one entry, twice": {repeated(func(*claim.Entry) {}), counts{matched: -1, mismatched: 1, twice: 1}},
		"as claim and shot": {
			repeated(func(e *claim.Entry) { e.Number, e.Verdict.Claim = e.Number+1000, 0 }),
			counts{matched: -1, mismatched: 1, twice: 1, wrongEpoch: 1, disagree: true},
		},
		"a kill more":     {onLedger(func(r *record.Record) { r.Ledger[1].Kills++ }), counts{disagree: true}},
		"other health":    {onLedger(func(r *record.Record) { r.Ledger[1].Health++ }), counts{disagree: true}},
		"a member short":  {onLedger(func(r *record.Record) { r.Ledger = r.Ledger[1:] }), counts{disagree: true}},
		"one not settled": {onLedger(func(r *record.Record) { r.Settled = false }), counts{disagree: true}},
		"two versions of an entry": {
			func(writer int, r record.Record) roomLogs {
				if writer == 2 && r.Entry.Number == 1 {
					r.Entry.Health--
				}
				return roomLogs{r}
			},
			counts{disagree: true},
		},
		"never judged, and nobody settled before leaving": {
			func(writer int, r record.Record) roomLogs {
				r.Settled = false
				return onVerdict(func(record.Record) roomLogs { return nil })(writer, r)
			},
			counts{lost: 1, matched: -1, disagree: true},
		},
	} {
		s := l.doctored(c.edit).summary(t)
		if got := difference(s, honest); got != c.want || len(s.Broken) == 0 {
			t.Errorf("%s: %+v, want %+v; broken: %q", name, got, c.want, s.Broken)
		}
	}
}

func writeLogs(t *testing.T, l roomLogs) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for i, records := range l {
		var text strings.Builder
		for j := range records {
			if err := json.NewEncoder(&text).Encode(&records[j]); err != nil {
				t.Fatal(err)
			}
		}
		writeFile(t, dir, fmt.Sprint(i, ".jsonl"), text.String()+map[int]string{1: `{"type":"po`}[i])
	}
	return dir
}

func writeFile(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestDir(t *testing.T) {
	l := start(t, lossy(0)).finish(2 * clock.Second)
	want := l.summary(t)
	l[2] = append(l[2], record.Record{Type: record.TypeGap, Missed: 7})
	dir := writeLogs(t, l)
	writeFile(t, dir, "empty.jsonl", "")
	writeFile(t, dir, "notes.txt", "not a log")
	want.Warnings = []string{
		fmt.Sprintf(`the log of "bot1": the log is cut short in line %d`, len(l[1])+1),
		`"empty.jsonl" was passed over: ` + record.ErrNoHeader.Error(),
		`the log of "bot2" lacks up to 7 records that could not be written`,
	}
	want.Broken = []string{`the log of "bot2" has gaps, so the counts prove nothing`}
	if got, err := Dir(dir, ""); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}

	writeFile(t, dir, "other.jsonl", `{"type":"header","header":{"version":1,"room":"0000000000000001"}}`)
	if _, err := Dir(dir, ""); err == nil || !strings.Contains(err.Error(), "another room") {
		t.Errorf("two rooms: %v", err)
	}
	if _, err := Dir(t.TempDir(), ""); err == nil || !strings.Contains(err.Error(), "holds no logs") {
		t.Errorf("no logs: %v", err)
	}
}
