package link

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

// maxHeld is how many send-once messages can wait for the reliable ones before them. More are lost, as such may be.
const maxHeld = 64

// ackCopies is how many packets acknowledge a frame. Only the first is sent for the purpose. If all are lost, the frame
// comes again and draws more.
const ackCopies = 3

// Delivery is one message. Its data is good only during the call that it is passed to.
type Delivery struct {
	Data    []byte
	Class   wire.Class   // Loose, Once or Reliable
	Arrival clock.Micros // of its first copy, however long it then waited for its turn
}

type receiver struct {
	next       uint64 // the reliable frame to deliver next
	end        uint64 // one past the highest that has arrived
	waiting    [window]arrived
	assembling bool
	partial    []byte
	partialAt  clock.Micros // when the latest of its fragments arrived
	tooLong    bool         // the fragments in hand exceed wire.MaxMessage, and that message is being dropped
	held       []arrived
	acksDue    int // packets that are still to carry the acknowledgement
}

type arrived struct {
	present bool
	class   wire.Class
	number  uint64
	at      clock.Micros
	data    []byte
}

func (r *receiver) accept(now clock.Micros, f *wire.Frame, deliver func(Delivery)) {
	switch f.Class {
	case wire.Loose, wire.Once:
		if f.Number <= r.next {
			deliver(Delivery{Data: f.Data, Class: f.Class, Arrival: now})
		} else if len(r.held) < maxHeld {
			r.held = append(r.held, arrived{class: f.Class, number: f.Number, at: now, data: slices.Clone(f.Data)})
		}
		return
	case wire.Skip:
		if f.Number > r.next {
			r.next, r.assembling, r.partial, r.tooLong, r.held = f.Number, false, nil, false, nil
		}
	case wire.Reliable, wire.Fragment:
		if f.Number == r.next {
			r.take(&arrived{class: f.Class, at: now, data: f.Data}, deliver)
		} else if slot := &r.waiting[f.Number%window]; f.Number > r.next && f.Number < r.next+window && !r.has(f.Number) {
			*slot = arrived{present: true, class: f.Class, number: f.Number, at: now, data: append(slot.data[:0], f.Data...)}
			r.end = max(r.end, f.Number+1)
		}
	}
	r.acksDue = ackCopies
	for r.has(r.next) {
		r.take(&r.waiting[r.next%window], deliver)
	}
}

// take gives the next reliable frame its turn.
func (r *receiver) take(frame *arrived, deliver func(Delivery)) {
	r.next++
	r.assemble(frame, deliver)
	r.release(deliver)
}

func (r *receiver) has(number uint64) bool {
	slot := &r.waiting[number%window]
	return slot.present && slot.number == number
}

func (r *receiver) assemble(frame *arrived, deliver func(Delivery)) {
	data, arrival := frame.data, frame.at
	if r.assembling {
		arrival = max(arrival, r.partialAt) // or an empty last fragment, sent ahead, would date a message not yet written
	}
	if r.assembling || frame.class == wire.Fragment {
		if r.tooLong = r.tooLong || len(r.partial)+len(data) > wire.MaxMessage; !r.tooLong {
			r.partial = append(r.partial, data...)
		}
		data = r.partial
	}
	if r.assembling, r.partialAt = frame.class == wire.Fragment, arrival; r.assembling {
		return
	}
	if r.tooLong {
		data = nil // which no decoder accepts, so it is counted as malformed
	}
	r.partial, r.tooLong = nil, false
	deliver(Delivery{Data: data, Class: wire.Reliable, Arrival: arrival})
}

// release delivers the held messages whose turn has come.
func (r *receiver) release(deliver func(Delivery)) {
	r.held = slices.DeleteFunc(r.held, func(m arrived) bool {
		if m.number <= r.next {
			deliver(Delivery{Data: m.data, Class: m.class, Arrival: m.at})
		}
		return m.number <= r.next
	})
}

func (r *receiver) ackBits() (bits uint64) {
	for n := r.next + 1; n < min(r.end, r.next+1+ackReach); n++ {
		if r.has(n) {
			bits |= 1 << (n - r.next - 1)
		}
	}
	return bits
}
