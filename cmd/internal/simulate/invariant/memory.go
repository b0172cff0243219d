package invariant

import (
	"reflect"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer"
)

// An Engine may hold so many bytes, so many more for each member of the largest room that it has been in, and so many for
// each added body that exists or was removed within bodyKept.
const (
	baseBytes   = 1 << 20
	memberBytes = 512 << 10
	bodyBytes   = 256 << 10
	bodyKept    = 16 * clock.Second
)

// Weigh checks the memory of the Engine behind the process's game, and returns it in bytes.
func (w *Watcher) Weigh(game *peer.Game, members int) int {
	size, bodies := footprint(game), 0
	if w.logging != nil {
		for _, b := range w.logging.known {
			// A removed body is kept afresh when it passes to a host.
			if b.removedAt > w.loggedAt-bodyKept || (b.passed && b.since > w.Now()-bodyKept) {
				bodies++
			}
		}
	}
	if w.counts["engines weighed"]++; size > baseBytes+members*memberBytes+bodies*bodyBytes {
		w.object(Memory, "an engine holds %d bytes in a room of %d, with %d added bodies", size, members, bodies)
	}
	return size
}

// footprint returns the bytes that the Engine behind a game keeps alive. It walks the Engine itself, so it finds a
// queue that nobody thought to count. Interfaces and functions lead out to the driver, and are not followed.
func footprint(game *peer.Game) int {
	s := scales{seen: map[uintptr]bool{}, flat: map[reflect.Type]bool{}}
	return s.behind(reflect.ValueOf(game))
}

type scales struct {
	seen map[uintptr]bool
	flat map[reflect.Type]bool
}

// behind returns the bytes that a value points to.
func (s scales) behind(v reflect.Value) (size int) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() && !s.seen[v.Pointer()] {
			s.seen[v.Pointer()] = true
			size = int(v.Type().Elem().Size()) + s.behind(v.Elem())
		}
	case reflect.Slice:
		size = v.Cap() * int(v.Type().Elem().Size())
		fallthrough
	case reflect.Array:
		if !s.isFlat(v.Type().Elem()) {
			for i := range v.Len() {
				size += s.behind(v.Index(i))
			}
		}
	case reflect.Struct:
		for i := range v.NumField() {
			size += s.behind(v.Field(i))
		}
	case reflect.Map:
		size = v.Len() * int(v.Type().Key().Size()+v.Type().Elem().Size())
		for item := v.MapRange(); item.Next(); {
			size += s.behind(item.Value())
		}
	default:
	}
	return size
}

// isFlat reports whether a type has nothing to follow.
func (s scales) isFlat(t reflect.Type) bool {
	flat, known := s.flat[t]
	if known {
		return flat
	}
	switch flat = true; t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		flat = false
	case reflect.Array:
		flat = s.isFlat(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			flat = flat && s.isFlat(t.Field(i).Type)
		}
	default:
	}
	s.flat[t] = flat
	return flat
}
