package source

import (
	"bytes"
	"errors"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A Format is one sort of TOML file.
type Format struct {
	Noun      string // for errors, as in "rules file"
	MaxBytes  int    // of the text as UTF-8
	Slips     []Slip // tried after the slips that all formats share
	Advice    string // ends a syntax error that is no known slip
	Secret    bool   // a line may hold a secret, so a syntax error does not quote it
	DropMarks bool   // ignore byte-order marks anywhere, even in strings, and not only at the start
}

// A Slip is a usual mistake, known by the look of a line that does not parse.
type Slip struct {
	Line *regexp.Regexp
	Fix  string
}

// The slips of those who are new to TOML.
var commonSlips = []Slip{
	{regexp.MustCompile(`\x00`), ZeroBytes},
	{regexp.MustCompile(`^[^#]*[“”‘’]`), `use straight quotes (")`},
	{regexp.MustCompile(`^[^#]*\x{a0}`), "replace the no-break space with a plain one"},
	{regexp.MustCompile(`^(//|;)`), "start a comment with #"},
	{regexp.MustCompile(`^[\w.]+\s*:`), "write key = value"},
	{regexp.MustCompile(`=\s*-?\d+,\d+\s*(#|$)`), "write the number with no comma, and a point before its decimals"},
	{regexp.MustCompile(`(?i)=\s*(true|false|yes|no|on|off)\s*(#|$)`), "write true or false, in lower case"},
	{regexp.MustCompile(`=\s*[\d.]+ ?(ms|s)\s*(#|$)`), `put a time that has a unit in quotes, as in "250ms"`},
	{regexp.MustCompile(`=\s*\[?[a-zA-Z][\w, -]*\]?\s*(#|$)`), `put each word in quotes, as in "word"`},
}

// Load reads the file at path, as Read does.
func (f Format) Load(path string) (*Value, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, Unreadable(path, f.Noun, err)
	}
	defer func() { _ = file.Close() }() // it was only read
	return f.Read(path, file)
}

// Read returns a file's top-level table. Lines may end in LF, CRLF or CR. An error has the name, the line and the fix.
func (f Format) Read(name string, r io.Reader) (*Value, error) {
	text, err := io.ReadAll(io.LimitReader(Decode(r), int64(f.MaxBytes)+1))
	if err != nil {
		return nil, Unreadable(name, f.Noun, err)
	}
	if len(text) > f.MaxBytes {
		return nil, Place{File: name}.Errorf("larger than %d KiB, the limit for a %s", f.MaxBytes>>10, f.Noun)
	}
	if f.DropMarks {
		text = bytes.ReplaceAll(text, []byte("\ufeff"), nil)
	}
	text = bytes.TrimLeft(text, "\ufeff") // a tool may add a mark to a file that has one
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	d := document{format: f, name: name}
	return d.parse(text)
}

func (d *document) syntaxError(err error) error {
	syntax, ok := errors.AsType[*unstable.ParserError](err)
	if !ok {
		return Place{File: d.name}.Errorf("not valid TOML: %s", Printable(err.Error()))
	}
	// The highlight is a slice of the text, so the two end at the same capacity.
	text := d.parser.Data()
	offset := cap(text) - cap(syntax.Highlight)
	if end := len(bytes.TrimRight(text, " \t\n")); offset < 0 || offset > end {
		offset = end
	}
	start := bytes.LastIndexByte(text[:offset], '\n') + 1
	rest, _, _ := bytes.Cut(text[start:], []byte("\n"))
	line := strings.TrimSpace(string(rest))
	shown := Quote(line)
	if d.format.Secret {
		shown = "the line"
	}
	return d.place(offset).Errorf("cannot read %s: %s", shown, d.format.fix(line, syntax.Message))
}

func (f Format) fix(line, message string) string {
	for _, slip := range slices.Concat(commonSlips, f.Slips) {
		if slip.Line.MatchString(line) {
			return slip.Fix
		}
	}
	return "not valid TOML: " + Printable(message) + f.Advice
}
