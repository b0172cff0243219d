package level

import (
	"fmt"
	"slices"
	"sync"
)

// maxLevels is how many levels a Library holds, besides the arena.
const maxLevels = 16

// Library is the levels that a daemon holds. The zero value is ready, and safe for concurrent use. The arena is always
// found, even in a nil Library, which can hold nothing else.
type Library struct {
	mu     sync.RWMutex
	levels []*Level
}

// Add keeps a level. One with the same hash as the arena, or as a level already held, changes nothing.
func (b *Library) Add(l *Level) error {
	if l.hash == Arena().hash {
		return nil
	}
	if b == nil {
		return fmt.Errorf("cannot hold %s: there is no library of levels", l.name)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case slices.ContainsFunc(b.levels, hashed(l.hash)):
	case len(b.levels) == maxLevels:
		return fmt.Errorf("cannot hold %s: %d levels are loaded, which is the limit; remove one", l.name, maxLevels)
	default:
		b.levels = append(b.levels, l)
	}
	return nil
}

// Remove forgets a level. Scenes made from it keep working.
func (b *Library) Remove(hash string) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.levels = slices.DeleteFunc(b.levels, hashed(hash))
}

// Find returns the level with the hash, or nil.
func (b *Library) Find(hash string) *Level {
	if hash == Arena().hash {
		return Arena()
	}
	if b == nil {
		return nil
	}
	b.mu.RLock()
	defer b.mu.RUnlock()
	if i := slices.IndexFunc(b.levels, hashed(hash)); i >= 0 {
		return b.levels[i]
	}
	return nil
}

// Levels returns those that were added, oldest first. The arena is never among them.
func (b *Library) Levels() []*Level {
	if b == nil {
		return nil
	}
	b.mu.RLock()
	defer b.mu.RUnlock()
	return slices.Clone(b.levels)
}

func hashed(hash string) func(*Level) bool { return func(l *Level) bool { return l.hash == hash } }
