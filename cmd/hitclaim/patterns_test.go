package main

import (
	"os"
	"slices"
	"testing"
	"testing/fstest"
)

func TestExpandPatterns(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", fstest.MapFS{"a.toml": {}, "b.toml": {}, "a.json": {}, "[a].json": {}}); err != nil {
		t.Fatal(err)
	}
	got := expandPatterns([]string{"*.toml", "[a].json", "*.absent", "["})
	if want := []string{"a.toml", "b.toml", "[a].json", "*.absent", "["}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
