package main

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim/contract"
)

func writeContractFiles(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"good.jsonl": `{"attack":42,"frame":121,"target":-7}`,
		"late.jsonl": `{"match":"\u001b[2J","attack":42,"frame":128,"target":-7,"direction":[1,0,0],"distance":2}`,
		"reply.json": `{"op":"samples","ok":true,"samples":[{"attack":42,"frame":121,"target":-7}]}`,
		"hed.toml": "contracts = 'attack 1 hits target 7 on the hed'\n" +
			"attacks = [{id = 1, weapon = 'sword'}]\ntargets = [{id = 7}]",
		"cut.jsonl":  `{"attack":42,"fr`,
		"bare.toml":  `contracts = ["attack 42 hits target -7 in frames 120-126"]`,
		"named.toml": "samples = 'good.jsonl'\ncontracts = ['attack 42 hits target -7']",
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestContractStatus(t *testing.T) {
	writeContractFiles(t)
	for line, want := range map[string]struct {
		status int
		says   string
	}{
		"good.jsonl bare.toml":            {0, "1 contract held\n"},
		"named.toml ./good.jsonl":         {0, "1 contract held\n"},
		"bare.toml good.jsonl late.jsonl": {1, "bare.toml:1: window error: attack 42 hit target -7 in frame 128"},
		"":                                {2, "give a file"},
		"reply.json bare.toml":            {0, "1 contract held\n"},
		"hed.toml":                        {2, `no part "hed"; they have head`},
		"none.toml":                       {2, "none.toml: cannot read"},
		"bare.toml":                       {2, "nothing to check"},
		"named.toml late.jsonl":           {2, "no contract is about these samples"},
		"bare.toml cut.jsonl":             {2, "cut.jsonl:1: the sample is cut short"},
		"good.jsonl --expect hits":        {2, "--expect: cannot read"},
		"--svg bare.toml named.toml":      {2, "name of the picture"},
	} {
		status, stdout, stderr := runLine(t, "contract "+line)
		out := stdout + stderr
		if status != want.status || !strings.Contains(out, want.says) || strings.Contains(out, "\x1b") {
			t.Errorf("%q: status %d, output %q", line, status, out)
		}
	}
}

func TestExpectRefusesWhatSamplesDoNotRecord(t *testing.T) {
	writeContractFiles(t)
	for _, tail := range []string{"for 20 damage", "on the head"} {
		var out strings.Builder
		args := []string{"contract", "good.jsonl", "--expect", "attack 42 hits target -7 " + tail}
		if status := run(t.Context(), args, &out, &out); status != exitUsage || !strings.Contains(out.String(), tail) {
			t.Errorf("%s: status %d, output %q", tail, status, &out)
		}
	}
}

func TestContractAsJSONAndSVG(t *testing.T) {
	writeContractFiles(t)
	var stdout, stderr strings.Builder
	status := run(t.Context(), []string{
		"contract", "late.jsonl", "--json", "--svg", "out.svg", "--expect", "attack 42 hits target -7, in frame 1",
	}, &stdout, &stderr)
	var report struct {
		OK       bool
		Failures []struct {
			Class   contract.Class
			Samples string
			Target  int
			Frames  []int
		}
	}
	if err := json.Unmarshal([]byte(stdout.String()), &report); err != nil || status != 1 || len(report.Failures) != 1 {
		t.Fatalf("status %d, %v: %s", status, err, &stdout)
	}
	f := report.Failures[0]
	if report.OK || f.Class != contract.WindowError || f.Samples != "late.jsonl" || f.Target != -7 ||
		!slices.Equal(f.Frames, []int{128}) {
		t.Errorf("got %+v", report)
	}
	if svg, err := os.ReadFile("out.svg"); err != nil || !strings.Contains(string(svg), "128: hit -7") {
		t.Errorf("%v: %s", err, svg)
	}
}
