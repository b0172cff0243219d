package wire

import (
	"encoding/binary"
	"math/bits"
)

// Sizes in bytes. A sealed and relayed packet of MaxPacket still fits the 1280 that every IPv6 path carries.
const (
	MaxPacket   = 1150
	MaxFragment = 1024    // of a reliable message in one frame
	MaxMessage  = 1 << 20 // put together from fragments
	// FrameOverhead is the most that a frame adds to its data.
	FrameOverhead = 3 + 8
	// MaxFrames is the most frames in one packet.
	MaxFrames = 128

	headSize  = 3
	countBits = 6
)

// A packet starts with a tag and a count, each below its span.
const (
	TagSpan   = 1 << (8*headSize - countBits)
	CountSpan = 1 << countBits
)

// Class says how a frame is delivered, and what its number means.
type Class uint8

// The classes of frame.
const (
	Loose    Class = iota // unreliable; it has no number
	Once                  // unreliable, but held until the reliable frames before the number have been delivered
	Reliable              // a whole message, or the last fragment of one, with its place in the order
	Fragment              // a reliable frame whose message goes on in the next
	Skip                  // no data: the reliable frames before the number will never come
	Ack                   // the reliable frames before the number have arrived; see AppendAck
	Report                // the state of the link; see AppendReport

	classBits = 3
)

// Frame carries one message or fragment.
type Frame struct {
	Class  Class
	Number uint64
	Data   []byte
}

// Packet is a decoded packet. Its frames point into the bytes that it was decoded from.
type Packet struct {
	Tag    uint32 // names the two incarnations that the packet is between; 0 from a stranger
	Count  uint8  // the low bits of the number of packets that the link had sent before
	Frames []Frame
}

// AppendHead starts a packet.
func AppendHead(dst []byte, tag uint32, count uint8) []byte {
	head := tag<<countBits | uint32(count%CountSpan)
	return append(dst, byte(head>>16), byte(head>>8), byte(head))
}

// AppendFrame adds a frame to a packet. The lowest bit of its head says whether it has a class and a number, so that a short
// loose one, such as a beat, adds one byte.
func AppendFrame(dst []byte, f Frame) []byte {
	if f.Class == Loose {
		dst = binary.AppendUvarint(dst, uint64(len(f.Data))<<1)
	} else {
		dst = binary.AppendUvarint(dst, (uint64(len(f.Data))<<classBits|uint64(f.Class))<<1|1)
		dst = binary.AppendUvarint(dst, f.Number)
	}
	return append(dst, f.Data...)
}

// AppendAck adds a frame which says that next is the first reliable frame not to have arrived and, for each set bit i, that
// frame next+1+i has.
func AppendAck(dst []byte, next, later uint64) []byte {
	var data [8]byte
	binary.LittleEndian.PutUint64(data[:], later)
	return AppendFrame(dst, Frame{Class: Ack, Number: next, Data: data[:(bits.Len64(later)+7)/8]})
}

// Later returns the bits of an Ack.
func (f *Frame) Later() uint64 {
	var data [8]byte
	copy(data[:], f.Data)
	return binary.LittleEndian.Uint64(data[:])
}

// Conditions is what one end of a link tells the other of it. The zero value is a link with nothing wrong.
type Conditions struct {
	Loss    uint16 // of the packets to this end, in ten thousand
	Again   uint8  // of the packets that follow a lost one, in a hundred
	Spacing uint8  // the milliseconds that this end leaves between its packets, if it is sending fewer than usual
	Raise   uint8  // the milliseconds beyond view_delay by which this end draws the other's bodies
}

// AppendReport adds a frame with Conditions.
func AppendReport(dst []byte, c Conditions) []byte {
	return AppendFrame(dst, Frame{Class: Report, Number: uint64(c.Loss), Data: []byte{c.Again, c.Spacing, c.Raise}})
}

// Conditions returns those of a Report.
func (f *Frame) Conditions() Conditions {
	var data [3]byte
	copy(data[:], f.Data)
	return Conditions{Loss: uint16(min(f.Number, 10_000)), Again: min(data[0], 100), Spacing: data[1], Raise: data[2]}
}

// Decode overwrites p, reusing its slice. It leaves out frames of a class that this version does not know.
func (p *Packet) Decode(data []byte) error {
	if len(data) < headSize || len(data) > MaxPacket {
		return ErrMalformed
	}
	p.Tag = (uint32(data[0])<<16 | uint32(data[1])<<8 | uint32(data[2])) >> countBits
	p.Count = data[2] % CountSpan
	p.Frames = p.Frames[:0]
	for data = data[headSize:]; len(data) > 0; {
		head, n := binary.Uvarint(data)
		f, length := Frame{}, head>>1
		if n > 0 && head&1 != 0 {
			f.Class, length = Class(length%(1<<classBits)), length>>classBits
			data = data[n:]
			f.Number, n = binary.Uvarint(data)
		}
		if n <= 0 || f.Number > maxCount || length > uint64(min(len(data)-n, MaxFragment)) || len(p.Frames) == MaxFrames {
			return ErrMalformed
		}
		end := n + int(length)
		f.Data, data = data[n:end:end], data[end:]
		if f.Class <= Report {
			p.Frames = append(p.Frames, f)
		}
	}
	return nil
}
