package wire

import "math/bits"

// bitCodec reads or writes fields that are not whole bytes, most significant bit first. As with Codec, each layout is
// written once for both.
type bitCodec struct {
	data    []byte
	at      int // bits so far
	reading bool
	blind   bool // the base is missing, so what is read means nothing
	failed  bool // sticky: after the first fault, reads give zeros
}

// longestRun is the most zeros that start a golomb code. It keeps every value, and every sum of two, inside 64 bits.
const longestRun = 54

func (b *bitCodec) require(ok bool) { b.failed = b.failed || (b.reading && !ok) }

// fixed codes the low bits of a number, and returns them.
func (b *bitCodec) fixed(v uint64, width int) uint64 {
	if b.reading {
		return b.read(width)
	}
	for left := width; left > 0; {
		if b.at%8 == 0 {
			b.data = append(b.data, 0)
		}
		n := min(left, 8-b.at%8)
		left -= n
		b.data[b.at/8] |= byte(v>>left&(1<<n-1)) << (8 - b.at%8 - n)
		b.at += n
	}
	return v & (1<<width - 1)
}

func (b *bitCodec) read(width int) (v uint64) {
	b.require(b.at+width <= 8*len(b.data))
	for left := width; left > 0 && !b.failed; {
		n := min(left, 8-b.at%8)
		left -= n
		v = v<<n | uint64(b.data[b.at/8]>>(8-b.at%8-n))&(1<<n-1)
		b.at += n
	}
	return v
}

func (b *bitCodec) flag(set bool) bool {
	if set {
		return b.fixed(1, 1) == 1
	}
	return b.fixed(0, 1) == 1
}

// golomb codes a number in the exponential Golomb code of some order: v + 2^order in binary, after a zero for each digit
// that it has beyond order + 1.
func (b *bitCodec) golomb(v uint64, order int) uint64 {
	zeros := 0
	if b.reading {
		for !b.flag(false) && !b.failed {
			zeros++
			b.require(zeros+order <= longestRun)
		}
	} else {
		v = min(v, 1<<longestRun) + 1<<order
		zeros = bits.Len64(v) - 1 - order
		b.fixed(1, zeros+1)
	}
	rest := b.fixed(v, zeros+order)
	if b.failed {
		return 0
	}
	return rest + 1<<(zeros+order) - 1<<order
}

// signed is golomb for 0, -1, 1, -2 and so on.
func (b *bitCodec) signed(v int64, order int) int64 {
	u := b.golomb(uint64(v<<1^v>>63), order)
	return int64(u>>1) ^ -int64(u&1)
}

// changes codes some numbers by how they differ from what is expected, which takes one bit if none does.
func (b *bitCodec) changes(values, expected []int64, order int) {
	differ := false
	for i := range values {
		differ = differ || values[i] != expected[i]
	}
	if !b.flag(differ) {
		copy(values, expected)
		return
	}
	for i := range values {
		values[i] = expected[i] + b.signed(values[i]-expected[i], order)
	}
}

// rewind takes back all that was written after some bit.
func (b *bitCodec) rewind(to int) {
	b.data, b.at = b.data[:(to+7)/8], to
	if to%8 != 0 {
		b.data[to/8] &= 0xff << (8 - to%8)
	}
}
