package explain

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
)

func TestEveryReasonHasPlainWords(t *testing.T) {
	source, err := os.ReadFile("../../../claim/verdict.go")
	found := regexp.MustCompile(`Reason = "(\w+)"`).FindAllSubmatch(source, -1)
	if err != nil || len(found) == 0 {
		t.Fatalf("no reasons were found: %v", err)
	}
	for _, match := range found {
		if r := claim.Reason(match[1]); r != claim.ReasonMode && !strings.HasPrefix(because(r), "because ") {
			t.Errorf("%s has none", r)
		}
	}
}
