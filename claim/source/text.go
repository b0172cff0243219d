// Package source reads the text that people and engines write, and says where in it a fault lies.
//
// It is not part of the promised API, and may change in any release. It can be imported only because packages under
// several top-level folders share it.
package source

import (
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// What to tell a user whose file is in an encoding that Decode does not know.
const (
	SaveAsUTF8 = "save the file as UTF-8"
	ZeroBytes  = "the line has zero bytes, as in UTF-16 with no byte-order mark; " + SaveAsUTF8
)

// Decode drops a byte-order mark, and converts the text to UTF-8 if the mark is that of UTF-16. Any other bytes pass
// unchanged, valid or not, so that each format can ignore them in a comment and refuse them in a value.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}
