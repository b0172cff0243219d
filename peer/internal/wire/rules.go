package wire

import (
	"bytes"
	"compress/flate"
	"fmt"
	"io"
)

// The rules are most of a state, and a host sends each state to every member at once. So they are compressed.

// PackRules returns the text of some rules as a State holds it.
func PackRules(text []byte) []byte {
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, flate.BestCompression) // fails only for a wrong level
	_, _ = w.Write(text)                                    // a Buffer takes it all
	_ = w.Close()
	return packed.Bytes()
}

// UnpackRules undoes PackRules.
func UnpackRules(packed []byte) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(packed)), maxRules+1))
	if len(text) > maxRules {
		err = fmt.Errorf("the rules are longer than %d bytes", maxRules)
	}
	return text, err
}
