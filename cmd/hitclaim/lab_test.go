package main

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"os"
	"strings"
	"testing"
)

func TestLabWritesEachForm(t *testing.T) {
	t.Chdir(t.TempDir())
	const line = "lab --mode victim --ping 50-150:100 --jitter 15ms --movement zigzag --shots 20"
	status, stdout, stderr := runLine(t, line+" --json --csv rows.csv --svg maps.svg")
	var got struct{ Rows []map[string]json.RawMessage }
	if err := json.Unmarshal([]byte(stdout), &got); err != nil || status != 0 || len(got.Rows) != 2 {
		t.Fatalf("status %d, stdout %q, stderr %q, %v", status, stdout, stderr, err)
	}
	if !strings.Contains(stderr, "20 of 40 shots") {
		t.Errorf("progress %q", stderr)
	}
	text, _ := os.ReadFile("rows.csv")
	if want := "victim,150,15,zigzag,study,alternate,0,16.666,20,"; !strings.Contains(string(text), want) {
		t.Fatalf("no %q in %q", want, text)
	}
	table, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for i, key := range table[0] {
		if inJSON := strings.Trim(string(got.Rows[1][key]), `"`); inJSON != table[2][i] {
			t.Errorf("%s is %q in JSON and %q in CSV", key, inJSON, table[2][i])
		}
	}
	for _, key := range strings.Fields("mode ping_ms jitter_ms movement shots mismatch_pct time_error_p95_ms") {
		if got.Rows[0][key] == nil {
			t.Errorf("no key %s", key)
		}
	}
	if svg, _ := os.ReadFile("maps.svg"); !strings.Contains(string(svg), "victim mode") {
		t.Errorf("the picture is %q", svg)
	}
}

func TestLabAllIsNarrowedByOtherFlags(t *testing.T) {
	status, stdout, _ := runLine(t, "lab --all --mode shooter --ping 50 --jitter 0 --movement still --shots 1")
	if status != 0 || strings.Count(stdout, " still ") != 4 || !strings.Contains(stdout, " side ") {
		t.Errorf("status %d, stdout %s", status, stdout)
	}
}

func TestLabInterrupted(t *testing.T) {
	t.Chdir(t.TempDir())
	ctx, stop := context.WithCancel(t.Context())
	stop()
	var stdout, stderr strings.Builder
	status := run(ctx, strings.Fields("lab --all --json --csv rows.csv"), &stdout, &stderr)
	var got struct{ Stopped bool }
	if err := json.Unmarshal([]byte(stdout.String()), &got); err != nil || status != exitFailed || !got.Stopped {
		t.Errorf("status %d, stdout %q, stderr %q, %v", status, &stdout, &stderr, err)
	}
	if _, err := os.Stat("rows.csv"); err == nil {
		t.Error("it left a file with no rows")
	}
}

func TestLabBadUsage(t *testing.T) {
	t.Chdir(t.TempDir())
	for flags, want := range map[string]string{
		"now":                               `unexpected argument "now"`,
		"--mode victim,x":                   `there is no mode "x"; use lead, victim, shadow, shooter or server`,
		"--aim center":                      "use alternate, centre or side",
		"--movement=":                       "a value is missing",
		"--ping 50,,60":                     "a value is missing",
		"--ping -5":                         `--ping: "-5" is not a time`,
		"--ping NaN":                        "is not a time",
		"--ping 3s":                         "ping is 3s; it must be from 0s to 2s",
		"--ping 0-350":                      "is not a range",
		"--ping 350-0:10":                   "is not a range",
		"--ping 0-350:0":                    "is not a range",
		"--ping 0-1000h:1us":                "at most 1000 values",
		"--ping 0-999:1 --jitter 0-200:1":   "more than 100000 rows",
		"--loss 60":                         "from 0% to 50%",
		"--loss 0-20:5":                     "from 0% to 50%",
		"--loss 200":                        "from 0% to 50%",
		"--frame 1s":                        "frame is 1s",
		"--shots 0":                         "from 1 to 1000000",
		"--shots many":                      "from 1 to 1000000",
		"--seed -1":                         "--seed",
		"--set mode=lead":                   "--mode",
		"--set past_cap=x":                  "past_cap cannot be",
		"--set loadout=sword":               "put a hitscan one first",
		"--set damage=false":                "must take hits",
		"--set weapons.shotgun.interval=2s": "at most 1s",
		"--csv absent/rows.csv":             "--csv",
		"--csv a --svg a":                   "the same file",
	} {
		status, stdout, stderr := runLine(t, "lab "+flags)
		if status != exitUsage || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%q: status %d, stdout %q, stderr %q; want %q", flags, status, stdout, stderr, want)
		}
	}
}
