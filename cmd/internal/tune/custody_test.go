package tune

import (
	"testing"

	"github.com/hitclaim/hitclaim/cmd/internal/recorded/script"
)

func TestAMemberInCustodyIsSetAside(t *testing.T) {
	s := script.New()
	s.TakeCustody(0)
	cheats, err := matchLogs(s.Logs[:]).evidence().setAside(nil, false)
	if err != nil || len(cheats) != 1 || cheats[0].Name != "b" || !cheats[0].Custody {
		t.Errorf("%+v, %v", cheats, err)
	}
}
