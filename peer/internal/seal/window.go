package seal

// windowSize is how many of the latest counters a Receiver remembers: 34 s of packets at 60 Hz.
const windowSize = 2048

// window remembers which recent counters have arrived. The zero value has seen none.
type window struct {
	next uint64                  // one more than the highest counter seen
	seen [windowSize / 64]uint64 // a ring of bits, for the windowSize counters below next
}

// admit records a counter, and reports whether it is certainly new.
func (w *window) admit(counter uint64) bool {
	if counter+windowSize < w.next {
		return false
	}
	if counter >= w.next+windowSize {
		*w = window{next: counter}
	}
	for ; w.next <= counter; w.next++ {
		word, bit := w.slot(w.next)
		*word &^= bit
	}
	word, bit := w.slot(counter)
	fresh := *word&bit == 0
	*word |= bit
	return fresh
}

func (w *window) slot(counter uint64) (word *uint64, bit uint64) {
	return &w.seen[counter%windowSize/64], 1 << (counter % 64)
}
