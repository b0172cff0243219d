package claim

import (
	"encoding/base64"
	"fmt"
)

// MaxExtra is the most bytes of its own that a game can put in a pose.
const MaxExtra = 32

// Extra holds a game's own bytes, such as an animation's state, without allocating. Its text is base64.
type Extra struct {
	size  uint8
	bytes [MaxExtra]byte
}

// Set copies data in.
func (x *Extra) Set(data []byte) error {
	if len(data) > MaxExtra {
		return fmt.Errorf("a pose holds at most %d extra bytes, not %d", MaxExtra, len(data))
	}
	*x = Extra{size: uint8(len(data))}
	copy(x.bytes[:], data)
	return nil
}

// Bytes returns the contents. The slice points into x.
func (x *Extra) Bytes() []byte { return x.bytes[:x.size] }

// MarshalText implements encoding.TextMarshaler.
func (x Extra) MarshalText() ([]byte, error) {
	return base64.StdEncoding.AppendEncode(nil, x.Bytes()), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (x *Extra) UnmarshalText(text []byte) error {
	data, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil {
		return err
	}
	return x.Set(data)
}
