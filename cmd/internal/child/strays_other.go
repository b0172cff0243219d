//go:build unix && !linux

package child

// adoptOrphans does nothing, since only Linux lets a process adopt.
func adoptOrphans() {}

// strays finds none: on this system a game is its process group.
func strays(int) []int { return nil }
