package node

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/hitclaim/hitclaim/docs/golden"
)

// The key is for this test only: its seed is 32 bytes of 1.
func TestGoldenKeyFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "key.pem") // a checkout does not keep a file private
	must(t, os.WriteFile(path, golden.Read(t, "key.pem"), 0o600))
	key, err := LoadKey(path)
	must(t, err)
	if !bytes.Equal(key.Seed(), bytes.Repeat([]byte{1}, 32)) {
		t.Errorf("the seed is %x", key.Seed())
	}
}
