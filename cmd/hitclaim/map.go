package main

import (
	"os"

	"github.com/hitclaim/hitclaim/claim/level"
)

// loadLevel reads a level's file. The word "arena" means the built-in level, unless a file has that name.
func loadLevel(path string) (*level.Level, error) {
	if path == level.Arena().Name() {
		if info, err := os.Stat(path); err != nil || info.IsDir() {
			return level.Arena(), nil
		}
	}
	l, err := level.Load(path)
	if err != nil {
		return nil, badUsage{err}
	}
	return l, nil
}
