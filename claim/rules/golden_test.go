package rules

import (
	"reflect"
	"testing"

	"github.com/hitclaim/hitclaim/docs/golden"
)

// Files and logs of the first release read as they did, but for the defaults that CHANGELOG.md lists.
func TestGoldenRules(t *testing.T) {
	for _, c := range []struct {
		file, logged string
		upgrade      []string
	}{
		{"default.toml", "default.wire.toml", nil},
		{"empty.toml", "default.wire.toml", []string{"past_cap=rejudge", "movement.teleport=true"}},
		{"custom.toml", "custom.wire.toml", nil},
	} {
		loaded, err := Load(golden.Path(c.file))
		if err != nil {
			t.Fatal(err)
		}
		want := with(t, loaded,
			append(c.upgrade, "movement.gravity=0", "movement.teleport_range=0", "movement.teleport_interval=0")...)
		logged := new(Rules)
		if err := logged.UnmarshalText(golden.Read(t, c.logged)); err != nil || !reflect.DeepEqual(logged, want) {
			t.Errorf("%s does not read as %s: %v", c.logged, c.file, err)
		}
	}
}
