package summary

import (
	"encoding/json"
	"testing"

	"github.com/hitclaim/hitclaim/docs/golden"
)

func TestGoldenLogsGiveTheSameSummary(t *testing.T) {
	s, err := Dir(golden.Path("logs"), "")
	if err != nil {
		t.Fatal(err)
	}
	text, err := json.Marshal(s)
	if err != nil {
		t.Fatal(err)
	}
	golden.Hold(t, "summary.txt", golden.Values(t, text))
}
