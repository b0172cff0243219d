package contract

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/hitclaim/hitclaim/claim/source"
)

const blanks = " \t\r\n\ufeff" // files that were joined have byte-order marks in the middle

var errListCutShort = errors.New("the list of samples is cut short; flush the file before it is read")

// isList reports whether a file that starts with head is a JSON array, or an object with one under "samples".
func isList(head []byte) bool {
	head = bytes.TrimLeft(head, blanks)
	if !bytes.HasPrefix(head, []byte("{")) {
		return bytes.HasPrefix(head, []byte("["))
	}
	_, line, _ := splitLines(head, true)
	if r, err := parseRecord(line); err == nil && r.get("attack") != "" && r.get("frame") != "" {
		return false // a sample, whatever other keys it has
	}
	keys := json.NewDecoder(bytes.NewReader(head))
	_, err := keys.Token()
	for err == nil && keys.More() {
		key, _ := keys.Token() // a fault comes again from Decode
		if name, _ := key.(string); fold(name) == "samples" {
			return true
		}
		err = keys.Decode(new(json.RawMessage))
	}
	return false
}

// listReader cuts lists into samples. A json.Decoder would refuse the bare Infinity that engines write, know no line
// numbers, and hold a value of any size.
type listReader struct {
	in      *bufio.Reader
	at      source.Place
	last    rune // that was taken
	samples []Sample
}

// readLists reads any number of lists, since replies get appended to one file.
func readLists(name string, in *bufio.Reader) ([]Sample, error) {
	r := listReader{in: in, at: source.Place{File: name, Line: 1}}
	for {
		c, err := r.peek()
		switch {
		case errors.Is(err, io.EOF):
			return r.samples, nil
		case err == nil && c == '{':
			err = r.reply()
		case err == nil:
			err = r.each('[', ']', r.sample)
		}
		if errors.Is(err, io.EOF) {
			err = errListCutShort
		}
		if err != nil {
			return nil, r.at.Errorf("%w", err)
		}
	}
}

// reply reads an object's list of samples, and skips its other keys.
func (r *listReader) reply() error {
	listed := false
	err := r.each('{', '}', func() error {
		key, err := r.value()
		if err == nil {
			err = r.want(':')
		}
		if err != nil {
			return err
		}
		wanted := fold(string(key)) == `"samples"`
		listed = listed || wanted
		if c, _ := r.peek(); wanted && c != 'n' { // null is an empty list; a fault comes again from the next read
			return r.each('[', ']', r.sample)
		}
		_, err = r.value()
		return err
	})
	if err == nil && !listed {
		return errors.New(`the object has no "samples" list, unlike those before it; keep to one form in a file`)
	}
	return err
}

func (r *listReader) sample() error {
	if len(r.samples) == maxSamples {
		return errTooManySamples
	}
	text, err := r.value()
	if err != nil {
		return err
	}
	s, err := decodeSample(text)
	if err != nil {
		return fmt.Errorf("sample %d: %w", len(r.samples)+1, err) // a list may be all on one line
	}
	r.samples = append(r.samples, s)
	return nil
}

// each calls item for everything between two brackets.
func (r *listReader) each(opening, closing rune, item func() error) error {
	err := r.want(opening)
	for first := true; err == nil; first = false {
		if c, _ := r.peek(); c == closing { // a fault comes again from the next read
			return r.want(closing)
		}
		if !first {
			err = r.want(',')
		}
		if err == nil {
			err = item()
		}
	}
	return err
}

// value returns the text of the next value, which is not empty.
func (r *listReader) value() (text []byte, err error) {
	if _, err := r.peek(); err != nil {
		return nil, err
	}
	var quoted, escaped bool
	for depth := 0; len(text) <= maxLine; {
		c, err := r.in.ReadByte()
		switch {
		case err != nil:
			return nil, err
		case quoted:
			quoted, escaped = escaped || c != '"', !escaped && c == '\\'
		case depth == 0 && strings.IndexByte(",:]}", c) >= 0:
			if len(text) == 0 {
				return nil, fmt.Errorf("not valid JSON: a value is missing before %q", c)
			}
			return bytes.TrimRight(text, blanks), r.in.UnreadByte()
		case c == '"':
			quoted = true
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
		r.count(rune(c))
		if text = append(text, c); c == '}' && depth == 0 && !quoted {
			return text, nil
		}
	}
	return nil, fmt.Errorf("a sample or another value is longer than %d KiB; leave out what is not needed", maxLine>>10)
}

func (r *listReader) want(mark rune) error {
	c, err := r.peek()
	if err != nil {
		return err
	}
	if c != mark {
		return fmt.Errorf("not a JSON list of samples: %q is where %q belongs", c, mark)
	}
	r.count(c)
	_, err = r.in.Discard(1)
	return err
}

// peek skips blanks, and returns the next character without taking it.
func (r *listReader) peek() (rune, error) {
	for {
		c, _, err := r.in.ReadRune()
		if err != nil {
			return 0, err
		}
		if !strings.ContainsRune(blanks, c) {
			return c, r.in.UnreadRune()
		}
		r.count(c)
	}
}

// count ends a line at LF, CRLF or CR.
func (r *listReader) count(c rune) {
	if c == '\r' || c == '\n' && r.last != '\r' {
		r.at.Line++
	}
	r.last = c
}
