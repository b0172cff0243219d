package wire

import "math"

// Sizes in bytes. A sealed and relayed packet of MaxPacket still fits the 1280 that every IPv6 path carries.
const (
	MaxPacket   = 1150
	MaxFragment = 1024      // of a reliable message in one frame
	MaxMessage  = 256 << 10 // put together from fragments
	// FrameOverhead is the most that a frame adds to its data.
	FrameOverhead = 1 + 9 + 3
	// MaxFrames is the most frames in one packet.
	MaxFrames = 128
)

// Class says how a frame is delivered, and what its number means.
type Class uint8

// The classes of frame.
const (
	Loose    Class = iota // unreliable; the number is 0
	Once                  // unreliable, but held until the reliable frames before the number have been delivered
	Reliable              // a whole message, or the last fragment of one, with its place in the order
	Fragment              // a reliable frame whose message goes on in the next
	Skip                  // no data: the reliable frames before the number will never come
)

// Header starts every packet.
type Header struct {
	Tag     uint32 // names the two incarnations that the packet is between; 0 from a stranger
	Ack     uint64 // every reliable frame before this has arrived
	AckBits uint64 // bit i: so has frame Ack+1+i
}

// Frame carries one message or fragment.
type Frame struct {
	Class  Class
	Number uint64
	Data   []byte
}

// Packet is a decoded packet. Its frames point into the bytes that it was decoded from.
type Packet struct {
	Header
	Frames []Frame
}

// AppendHeader starts a packet.
func (c *Codec) AppendHeader(dst []byte, h Header) []byte {
	c.write(dst)
	c.header(&h)
	return c.out
}

// AppendFrame adds a frame to a packet.
func (c *Codec) AppendFrame(dst []byte, f Frame) []byte {
	c.write(dst)
	c.frame(&f)
	return c.out
}

// DecodePacket overwrites p, reusing its slice. It leaves out frames of a class that this version does not know.
func (c *Codec) DecodePacket(data []byte, p *Packet) error {
	c.read(data)
	c.require(len(data) <= MaxPacket)
	c.header(&p.Header)
	p.Frames = p.Frames[:0]
	for c.in.Len() > 0 && !c.failed {
		var f Frame
		if c.frame(&f); f.Class <= Skip {
			p.Frames = append(p.Frames, f)
		}
		c.require(len(p.Frames) <= MaxFrames)
	}
	return c.result()
}

func (c *Codec) header(h *Header) {
	c.uint32(&h.Tag)
	c.count(&h.Ack)
	unsigned(c, &h.AckBits, math.MaxUint64)
}

func (c *Codec) frame(f *Frame) {
	unsigned(c, &f.Class, math.MaxUint8)
	c.count(&f.Number)
	c.bytes(&f.Data, MaxFragment)
}
