package codec

import (
	"bytes"
	"strings"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// msgpackParser uses only the library's scalar and length calls, since the others trust a length before they have
// seen its bytes.
type msgpackParser struct {
	rest    *bytes.Reader // the decoder reads it without a buffer
	decoder *msgpack.Decoder
	budget  budget
}

var errCutShort = malformed("the msgpack is cut short")

func parseMsgpack(data []byte) (Value, error) {
	p := msgpackParser{rest: bytes.NewReader(data)}
	p.decoder = msgpack.NewDecoder(p.rest)
	v, err := p.value(0)
	if err == nil && p.rest.Len() > 0 {
		err = malformed("there is more after the message")
	}
	return v, err
}

func (p *msgpackParser) value(depth int) (v Value, err error) {
	if err := p.budget.spend(depth); err != nil {
		return v, err
	}
	var length int
	switch code, peekErr := p.decoder.PeekCode(); {
	case peekErr != nil:
		err = peekErr
	case code == msgpcode.Nil:
		err = p.decoder.DecodeNil()
	case code == msgpcode.True, code == msgpcode.False:
		v.kind = kindBool
		v.truth, err = p.decoder.DecodeBool()
	case code == msgpcode.Uint64: // DecodeFloat64 would read the top bit as a sign
		var n uint64
		n, err = p.decoder.DecodeUint64()
		v.kind, v.number = kindNumber, float64(n)
	case msgpcode.IsFixedNum(code), code >= msgpcode.Float && code <= msgpcode.Int64:
		v.kind = kindNumber
		v.number, err = p.decoder.DecodeFloat64()
	case msgpcode.IsString(code):
		v.kind, v.encoding = kindText, Msgpack
		length, err = p.decoder.DecodeBytesLen()
	case msgpcode.IsBin(code):
		v.kind = kindBinary
		length, err = p.decoder.DecodeBytesLen()
	case msgpcode.IsExt(code):
		v.kind = kindExtension
		_, length, err = p.decoder.DecodeExtHeader()
	case msgpcode.IsFixedArray(code), code == msgpcode.Array16, code == msgpcode.Array32:
		v.kind = kindList
		length, err = p.decoder.DecodeArrayLen()
	case msgpcode.IsFixedMap(code), code == msgpcode.Map16, code == msgpcode.Map32:
		v.kind = kindObject
		length, err = p.decoder.DecodeMapLen()
	default:
		return v, malformed("no msgpack value starts with %#x", code)
	}
	switch {
	case err != nil, length < 0, length > p.rest.Len():
		return v, errCutShort
	case v.kind == kindList, v.kind == kindObject:
		return p.container(v.kind, length, depth+1)
	}
	data := make([]byte, length)
	_, _ = p.rest.Read(data) // they are there
	v.text = string(data)
	return v, nil
}

func (p *msgpackParser) container(k kind, length, depth int) (v Value, err error) {
	v.kind = k
	for range length {
		var key Value
		if k == kindObject {
			if key, err = p.value(depth); err != nil {
				return v, err
			}
			if key.kind != kindText && key.kind != kindBinary {
				return v, malformed("a key is a string, not %v", key.kind)
			}
		}
		item, err := p.value(depth)
		if err != nil {
			return v, err
		}
		item.key = key.text
		v.items = append(v.items, item)
	}
	return v, nil
}

// msgpackPrinter writes to a bytes.Buffer, which cannot fail.
type msgpackPrinter struct {
	encoder *msgpack.Encoder
	out     *bytes.Buffer
}

func (p msgpackPrinter) boolean(b bool) { _ = p.encoder.EncodeBool(b) }

func (p msgpackPrinter) integer(n int64) { _ = p.encoder.EncodeInt(n) }

func (p msgpackPrinter) float(f float64, bits int) {
	if bits == 32 {
		_ = p.encoder.EncodeFloat32(float32(f))
	} else {
		_ = p.encoder.EncodeFloat64(f)
	}
}

func (p msgpackPrinter) text(s string) { _ = p.encoder.EncodeString(strings.ToValidUTF8(s, "\ufffd")) }

func (p msgpackPrinter) binary(data []byte) {
	_ = p.encoder.EncodeBytesLen(len(data)) // EncodeBytes would write nil for an empty slice
	_, _ = p.encoder.Writer().Write(data)
}

func (p msgpackPrinter) key(name string) {
	if len(name) > int(msgpcode.FixedStrMask) {
		_ = p.encoder.EncodeString(name)
		return
	}
	// Keys are half of a message, and the encoder takes several calls over each.
	p.out.Write(append(append(p.out.AvailableBuffer(), msgpcode.FixedStrLow|byte(len(name))), name...))
}

func (p msgpackPrinter) open(k kind, length int) {
	if k == kindObject {
		_ = p.encoder.EncodeMapLen(length)
	} else {
		_ = p.encoder.EncodeArrayLen(length)
	}
}

func (msgpackPrinter) close(kind) {}
