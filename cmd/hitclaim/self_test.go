package main

import (
	"os"
	"strings"
	"testing"
)

// TestMain lets the test binary stand in for hitclaim: given a command rather than a flag, it runs that. So tests can
// start real processes, as can a match, without building anything.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && !strings.HasPrefix(os.Args[1], "-") {
		main()
	}
	m.Run()
}
