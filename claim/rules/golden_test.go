package rules

import (
	"reflect"
	"testing"

	"github.com/hitclaim/hitclaim/docs/golden"
)

// Version 1 refuses a key that it does not know, so rules that it could state must be sent as it sends them.
func TestGoldenRules(t *testing.T) {
	for file, wire := range map[string]string{
		"default.toml": "default.wire.toml",
		"empty.toml":   "default.wire.toml", // a file relies on the defaults of the keys that it leaves out
		"custom.toml":  "custom.wire.toml",
	} {
		loaded, err := Load(golden.Path(file))
		if err != nil {
			t.Fatal(err)
		}
		want := golden.Read(t, wire)
		if got, err := loaded.MarshalText(); err != nil || string(got) != string(want) {
			t.Errorf("%s is not sent as %s: %v\n%s", file, wire, err, got)
		}
		received := new(Rules)
		if err := received.UnmarshalText(want); err != nil || !reflect.DeepEqual(received, loaded) {
			t.Errorf("%s does not read as %s: %v", wire, file, err)
		}
	}
}
