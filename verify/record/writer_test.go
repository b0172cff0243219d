package record

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/verify"
)

var errDisk = errors.New("the disk is full")

// disk takes everything until it is given a fault.
type disk struct {
	mu    sync.Mutex
	text  strings.Builder
	fault func(size int) (int, error)
}

func (d *disk) Write(p []byte) (n int, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if n = len(p); d.fault != nil {
		n, err = d.fault(n)
	}
	d.text.Write(p[:n])
	return n, err
}

func (d *disk) set(fault func(int) (int, error)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.fault = fault
}

func hitsAt(at ...clock.Micros) (records []Record) {
	for _, t := range at {
		records = append(records, Record{Type: TypeHit, At: t})
	}
	return records
}

func nextFlush() {
	time.Sleep(flushInterval)
	synctest.Wait()
}

func TestEveryTypeReadsBack(t *testing.T) {
	body := claim.Body{Position: geom.Vec{X: 1.5, Z: -3}, Orientation: geom.Yaw(1), Stance: 1}
	hit := claim.Claim{Number: 4, Shot: 3, Target: 9, Life: 2, Body: body, Parts: claim.Parts{0, 2, 1}}
	verdict := claim.Verdict{Shooter: 8, Claim: 4, Digest: claim.Digest{1}, Outcome: claim.Accepted, Damage: 12}
	want := []Record{
		{Type: TypeTerms, Member: 8, Terms: &claim.Terms{Rules: rules.Default(), Members: []claim.Member{{ID: 8}}}},
		{Type: TypePose, At: clock.Max, Pose: claim.Pose{Number: 1, Alive: true, Body: body}},
		{Type: TypeShot, Shot: claim.Shot{Shooter: 8, Number: 3}, Fault: claim.ReasonAmmo},
		{Type: TypeHit, Claim: hit, Damage: 12},
		{Type: TypeRuling, As: Witness, Claim: hit, Ruling: verify.Ruling{Verdict: verdict, Piercing: 2.4}},
		{Type: TypeEntry, Entry: claim.Entry{Target: 9, Number: 2, Kind: claim.EntryVerdict, Verdict: verdict}},
		{Type: TypeLeft, Member: 9, Why: claim.Silent, Cut: 2},
		{Type: TypeLink, Member: 9, Link: verify.Link{RoundTrip: 100}},
		{Type: TypeRoute, Member: 9, Route: claim.Direct},
		{Type: TypeLedger, Ledger: []claim.Score{{Name: "a\nb", Tally: claim.Tally{Kills: 1}}}, Settled: true},
		{Type: TypeGap, Missed: 3},
	}
	var d disk
	w := NewWriter(&d, 0, Header{Name: "ada"})
	w.Write(want)
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	if got, warnings := readAll(t, d.text.String()); !reflect.DeepEqual(got, want) || len(warnings) != 0 {
		t.Errorf("read %+v, with warnings %q", got, warnings)
	}
}

func TestASlowDiskCostsRecordsAndNoTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var d disk
		release := make(chan struct{})
		d.set(func(size int) (int, error) { <-release; return size, nil })
		w := NewWriter(&d, 0, Header{})
		nextFlush()

		// A Write that waited for the disk would deadlock here.
		w.Write(slices.Repeat(hitsAt(1), maxQueued-1))
		w.Write(hitsAt(2, 3, 4))
		close(release)
		nextFlush()
		w.Write(hitsAt(5))
		if err := w.Close(); err != nil {
			t.Fatal(err)
		}
		records, _ := readAll(t, d.text.String())
		want := slices.Concat(hitsAt(2), []Record{{Type: TypeGap, At: 2, Missed: 2}}, hitsAt(5))
		if missed, _ := w.Missed(); missed != 2 || !reflect.DeepEqual(records[maxQueued-1:], want) {
			t.Errorf("missed %d, and the log ends %+v", missed, records[maxQueued-1:])
		}
	})
}

func TestAFailingDiskLeavesOneGap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var d disk
		w := NewWriter(&d, 0, Header{})
		w.Write(hitsAt(1))
		nextFlush()

		d.set(func(int) (int, error) { return 10, errDisk })
		w.Write(hitsAt(2, 3))
		nextFlush()
		d.set(func(int) (int, error) { return 0, errors.New("a later error") })
		w.Write(hitsAt(4))
		nextFlush()
		d.set(nil)
		w.Write(hitsAt(5))
		nextFlush()
		w.Write(hitsAt(6))

		err := w.Close()
		if missed, _ := w.Missed(); missed != 3 || !errors.Is(err, errDisk) {
			t.Errorf("missed %d, with the error %v", missed, err)
		}
		records, warnings := readAll(t, d.text.String())
		want := slices.Concat(hitsAt(1), []Record{{Type: TypeGap, At: 4, Missed: 3}}, hitsAt(5, 6))
		if !reflect.DeepEqual(records, want) || len(warnings) != 1 ||
			!strings.HasPrefix(warnings[0], "line 3 was skipped") {
			t.Errorf("read %+v, with warnings %q", records, warnings)
		}
	})
}

func TestADiskThatIsFullFromTheStartStillGetsItsHeaderAndGap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var d disk
		d.set(func(int) (int, error) { return 0, errDisk })
		w := NewWriter(&d, 0, Header{})
		w.Write(hitsAt(1, 2))
		nextFlush()
		d.set(nil)
		_ = w.Close()
		if records, _ := readAll(t, d.text.String()); !reflect.DeepEqual(records, []Record{{Type: TypeGap, At: 2, Missed: 2}}) {
			t.Errorf("read %d records", len(records))
		}
	})
}
