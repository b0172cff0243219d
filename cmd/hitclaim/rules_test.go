package main

import (
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim/rules"
)

func writeRulesFile(t *testing.T, text string) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile("r.toml", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestRulesPrintsTheFileWithItsSettings(t *testing.T) {
	writeRulesFile(t, "health = 80\narmour = 10\n")
	status, stdout, stderr := runLine(t, "rules --set armour=20 --rules r.toml --set loadout=rifle,revolver")
	want := rules.Default()
	want.Health, want.Armour, want.Loadout = 80, 20, []string{"rifle", "revolver"}
	if status != 0 || stdout != want.Text() {
		t.Errorf("status %d, stderr %q, stdout:\n%s", status, stderr, stdout)
	}
}

func TestRulesCheckAcceptsAValidFile(t *testing.T) {
	writeRulesFile(t, `mode = "victim"`)
	status, stdout, _ := runLine(t, "rules check r.toml")
	if status != 0 || stdout != "r.toml: valid; mode victim, 5 weapons, 3 stances\n" {
		t.Errorf("status %d, stdout %q", status, stdout)
	}
	want := checkReport{
		OK: true, File: "r.toml", Mode: rules.Victim,
		Weapons: []string{"shotgun", "revolver", "rifle", "sword", "rocket"}, Stances: []string{"stand", "crouch", "guard"},
	}
	for _, line := range []string{"check r.toml --json", "check --json r.toml", "--json check r.toml"} {
		status, stdout, _ := runLine(t, "rules "+line)
		var got checkReport
		if err := json.Unmarshal([]byte(stdout), &got); err != nil || status != 0 || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: status %d, stdout %q, %v", line, status, stdout, err)
		}
	}
}

func TestRulesCheckNamesTheLine(t *testing.T) {
	writeRulesFile(t, "\ntolerence = 3\n")
	status, stdout, stderr := runLine(t, "rules check r.toml")
	const want = `r.toml:2: unknown key "tolerence"; did you mean "tolerance"?`
	if status != exitUsage || stdout != "" || strings.TrimSpace(stderr) != want {
		t.Errorf("status %d, stdout %q, stderr %q", status, stdout, stderr)
	}
}
