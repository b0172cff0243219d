// Package source reads the text that people and engines write, and says where in it a fault lies.
package source

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Place is where something was written: a file and perhaps a line of it, or a setting.
type Place struct {
	File string
	Line int // from 1; 0 if there is none
}

// String returns FILE or FILE:LINE, safe for a terminal.
func (p Place) String() string {
	where := Printable(p.File)
	if p.Line > 0 {
		where += ":" + strconv.Itoa(p.Line)
	}
	return where
}

// Errorf returns an error that starts with the place.
func (p Place) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", p, fmt.Errorf(format, args...))
}

// Unreadable words an error from the file system, whose own copy of the path is not quoted.
func Unreadable(file string, err error) error {
	if withPath := (*fs.PathError)(nil); errors.As(err, &withPath) {
		err = withPath.Err
	}
	return Place{File: file}.Errorf("cannot read the file: %w", err)
}

// Printable quotes text only if it must, so that an editor can still follow a plain file name.
func Printable(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return text
	}
	return strconv.Quote(text)
}

// Quote makes a user's text short, and safe for a terminal.
func Quote(text string) string {
	const most = 100
	if utf8.RuneCountInString(text) > most {
		text = string([]rune(text)[:most]) + "..."
	}
	return strconv.Quote(text)
}

// Decode returns text in UTF-8 or UTF-16, with or without a byte-order mark, as UTF-8 without one.
func Decode(r io.Reader) io.Reader {
	buffered := bufio.NewReader(r)
	unmarked := unicode.UTF8
	// Neither TOML nor JSON has zero bytes, so one in the first character means UTF-16.
	switch head, _ := buffered.Peek(2); {
	case len(head) < 2:
	case head[0] != 0 && head[1] == 0:
		unmarked = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case head[0] == 0 && head[1] != 0:
		unmarked = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return transform.NewReader(buffered, unicode.BOMOverride(unmarked.NewDecoder()))
}

// Tidy undoes what editors and shells do to a TOML file. The result is valid UTF-8, with no mark and with LF line ends.
func Tidy(text []byte) []byte {
	text = bytes.TrimLeft(text, "\ufeff")
	// A legacy code page must not spoil a file by standing in a comment.
	text = bytes.ToValidUTF8(text, []byte("\ufffd"))
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
}
