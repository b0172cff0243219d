package rules

import (
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"unicode/utf16"

	"github.com/hitclaim/hitclaim/claim/internal/source"
)

const maxFile = 256 << 10 // bytes

// Load reads a rules file, as Parse does.
func Load(path string) (*Rules, error) {
	data, err := readFile(path)
	if err != nil {
		var withPath *fs.PathError
		if errors.As(err, &withPath) {
			err = withPath.Err // its copy of the path is not quoted
		}
		return nil, source.Place{File: path}.Errorf("cannot read the rules: %w", err)
	}
	return Parse(path, data)
}

// readFile stops just past the limit, so that an endless file is only a file that is too large.
func readFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(f, maxFile+1))
	return data, errors.Join(err, f.Close())
}

// Parse lays a TOML file of at most 256 KiB over the defaults and validates the result. The file's units_per_metre
// converts every default length and none that the file gives. An error has the name, the line and the fix.
func Parse(name string, data []byte) (*Rules, error) {
	r := Default()
	if err := applyFile(r, name, data, false); err != nil {
		return nil, err
	}
	return r, nil
}

func applyFile(r *Rules, name string, data []byte, complete bool) error {
	if len(data) > maxFile {
		return source.Place{File: name}.Errorf("larger than %d KiB, the limit for a rules file", maxFile>>10)
	}
	root, err := parseDocument(name, plainText(data))
	if err != nil {
		return err
	}
	return apply(r, root, complete)
}

// plainText undoes what editors and shells do to a file. The result is UTF-8 with no mark and with LF line ends.
func plainText(data []byte) []byte {
	// TOML has no zero bytes, so one in the first character means UTF-16 with no mark.
	switch {
	case len(data) < 2:
	case data[0] == 0xff && data[1] == 0xfe, data[0] != 0 && data[1] == 0:
		data = fromUTF16(data, binary.LittleEndian)
	case data[0] == 0xfe && data[1] == 0xff, data[0] == 0 && data[1] != 0:
		data = fromUTF16(data, binary.BigEndian)
	}
	return source.Tidy(data)
}

func fromUTF16(data []byte, order binary.ByteOrder) []byte {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	text := string(utf16.Decode(units))
	if len(data)%2 != 0 {
		text += "\ufffd" // a file cut in mid-character must not pass for a whole one
	}
	return []byte(text)
}
