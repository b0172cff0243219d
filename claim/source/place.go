package source

import (
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"unicode/utf8"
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

// Unreadable words an error from the file system, whose own copy of the path is not quoted. The noun says what the
// file is, as in "rules file".
func Unreadable(file, noun string, err error) error {
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = withPath.Err
	}
	return Place{File: file}.Errorf("cannot read the %s: %w", noun, err)
}

// Printable quotes text only if it must, so that an editor can still follow a plain file name.
func Printable(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return text
	}
	return strconv.Quote(text)
}

// Quote makes a user's text short, and safe for a terminal.
func Quote(text string) string { return strconv.Quote(Clip(text)) }

// Clip cuts a user's text to a length that suits an error.
func Clip(text string) string {
	const most = 100
	if utf8.RuneCountInString(text) <= most {
		return text
	}
	return string([]rune(text)[:most]) + "..."
}
