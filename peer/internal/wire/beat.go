package wire

import (
	"math"
	"math/bits"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
)

// A beat is all the poses that a member sends another at one time, with its acknowledgement of the other's beats. It lists
// each added body that the receiver does not know to be at rest, with a pose if there is a new one and room for it.

// Limits of a beat.
const (
	maxBeat = 8 * (MaxFragment - 8) // bits

	// BeatSpan is how many beats, and BaseSpan how many poses, the low bits of a number tell apart.
	BeatSpan = 1 << beatBits
	BaseSpan = 1 << baseBits
	// OldestBase is how far from its beat's time that of a base may be. It is half of what the beat's low bits allow.
	OldestBase = 1 << (timeBits - 2)

	beatBits, baseBits, timeBits = 12, 10, 24
	addedBits                    = 30
)

// Beat is the head of a beat.
type Beat struct {
	Acks    bool
	Acked   uint16 // the low bits of the newest beat that the sender has had whole
	Earlier uint16 // bit i: it has had beat Acked-1-i too; a timed beat has only the low six

	// Timed is false for a beat that only acknowledges, and then nothing follows.
	Timed  bool
	Number uint16       // its low bits
	Time   clock.Micros // only the low bits are sent; see TimeNear
	Grain  Grain
}

// TimeNear returns the beat's time, given another on its sender's clock that is within eight seconds of it.
func (h *Beat) TimeNear(t clock.Micros) clock.Micros {
	const unused = 64 - timeBits
	return t + (h.Time-t)<<unused>>unused
}

func (b *bitCodec) beat(h *Beat) {
	h.Timed = b.flag(h.Timed)
	h.Acks = b.flag(h.Acks)
	if h.Acks {
		earlierBits := 16
		if h.Timed { // the next is not far behind
			earlierBits = 6
		}
		h.Acked = uint16(b.fixed(uint64(h.Acked), beatBits))
		h.Earlier = uint16(b.fixed(uint64(h.Earlier), earlierBits))
	}
	if h.Timed {
		h.Number = uint16(b.fixed(uint64(h.Number), beatBits))
		b.time(h)
		h.Grain = b.grain(h.Grain)
	}
}

func (b *bitCodec) time(h *Beat) {
	if low := clock.Micros(b.fixed(uint64(h.Time), timeBits)); b.reading {
		h.Time = low
	}
}

// Listing is one body in a beat.
type Listing struct {
	Body  claim.BodyID // 0: the sender's own
	Posed bool         // a pose follows
	Based bool
	Base  uint16 // the low bits of the number of that pose's base
}

// How a listing names its body.
const (
	endOfBeat = iota
	ownBody
	laterBody // by how far its ID is after that of the last added body
	anyBody
)

const howBits = 2

// naming returns the shortest way to name a body after the last added one, which is 0 at the start of a beat.
func naming(last, body claim.BodyID) uint64 {
	switch {
	case body == 0:
		return ownBody
	case last != 0 && body >= last && body-last < 1<<(addedBits/2)-1:
		return laterBody
	}
	return anyBody
}

// BareBits returns the length of a listing of an added body with no pose, after that of another.
func BareBits(last, body claim.BodyID) int {
	if naming(last, body) == laterBody {
		return howBits + 2*bits.Len32(uint32(body-last)+1)
	}
	return howBits + addedBits + 1
}

// listings is what a writer and a reader of a beat share.
type listings struct {
	bits bitCodec
	head Beat
	last claim.BodyID
}

func (s *listings) listing(l *Listing, how uint64) {
	b := &s.bits
	switch how {
	case laterBody:
		l.Body = s.last + claim.BodyID(b.bounded(uint64(l.Body-s.last), 1<<addedBits))
	case anyBody:
		l.Body = claim.FirstAdded + claim.BodyID(b.fixed(uint64(l.Body), addedBits))
	}
	if how == ownBody {
		l.Posed = true
	} else {
		b.require(l.Body >= claim.FirstAdded && l.Body <= math.MaxInt32)
		s.last = l.Body
		l.Posed = b.flag(l.Posed)
	}
	l.Based = l.Posed && b.flag(l.Based)
	if l.Based {
		l.Base = uint16(b.fixed(uint64(l.Base), baseBits))
	}
}

func (s *listings) pose(p, base *claim.Pose) {
	if base == nil {
		s.bits.pose(p, new(claim.Pose), 0, s.head.Grain)
	} else {
		s.bits.pose(p, base, s.head.TimeNear(base.Time), s.head.Grain)
	}
}

// BeatWriter writes beats. The zero value is ready.
type BeatWriter struct{ listings }

// Begin starts a beat in a buffer.
func (w *BeatWriter) Begin(buffer []byte, head Beat) {
	w.listings = listings{bits: bitCodec{data: buffer[:0]}, head: head}
	w.bits.beat(&w.head)
}

// List adds a body, with a pose unless p is nil, and reports whether that fitted and left so many bits to spare. base
// may be nil.
func (w *BeatWriter) List(body claim.BodyID, p, base *claim.Pose, spare int) bool {
	const endBits = howBits + 1
	mark, last := w.bits.at, w.last
	l := Listing{Body: body, Posed: p != nil, Based: base != nil}
	if base != nil {
		l.Base = uint16(base.Number % BaseSpan)
	}
	w.listing(&l, w.bits.fixed(naming(last, body), howBits))
	if p != nil {
		own := *p // writing must not change the caller's
		w.pose(&own, base)
	}
	if w.bits.at+spare+endBits > maxBeat {
		w.bits.rewind(mark)
		w.last = last
		return false
	}
	return true
}

// End returns the beat. It is complete if it lists every body that is not known to be at rest.
func (w *BeatWriter) End(complete bool) []byte {
	if w.head.Timed {
		w.bits.fixed(endOfBeat, howBits)
		w.bits.flag(complete)
	}
	return w.bits.data
}

// BeatReader reads beats. The zero value is ready.
type BeatReader struct{ listings }

// Begin starts on a beat, and returns its head.
func (r *BeatReader) Begin(data []byte) Beat {
	r.listings = listings{bits: bitCodec{data: data, reading: true}}
	r.bits.beat(&r.head)
	return r.head
}

// Next returns the next listing. If it is Posed, Pose must be called next.
func (r *BeatReader) Next() (l Listing, ok bool) {
	if !r.head.Timed {
		return l, false
	}
	how := r.bits.fixed(0, howBits)
	if how != endOfBeat {
		r.listing(&l, how)
	}
	return l, how != endOfBeat && !r.bits.failed
}

// Pose overwrites p, and reports whether it could: a listing that is Based needs its base. With none it is passed over.
func (r *BeatReader) Pose(l Listing, base, p *claim.Pose) bool {
	*p = claim.Pose{}
	if l.Based && base == nil {
		r.bits.blind = true
		r.pose(p, nil)
		r.bits.blind = false
		return false
	}
	r.pose(p, base)
	r.bits.require(sound(p))
	return !r.bits.failed
}

// End returns whether the beat is complete, once Next has run out.
func (r *BeatReader) End() (complete bool, err error) {
	complete = r.head.Timed && r.bits.flag(false)
	if r.bits.failed {
		return false, ErrMalformed
	}
	return complete, nil
}
