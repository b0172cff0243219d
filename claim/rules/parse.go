package rules

import (
	"bytes"
	"regexp"

	"github.com/hitclaim/hitclaim/claim/source"
)

const maxFile = 256 << 10 // bytes

var format = source.Format{
	Noun:     "rules file",
	MaxBytes: maxFile,
	Slips:    []source.Slip{{Line: regexp.MustCompile(`^[{]`), Fix: "the rules are TOML, not JSON; write key = value"}},
}

// Load reads a rules file, as Parse does.
func Load(path string) (*Rules, error) {
	root, err := format.Load(path)
	if err != nil {
		return nil, err
	}
	return overDefaults(root)
}

// Parse lays a TOML file of at most 256 KiB over the defaults and validates the result. The file's units_per_metre
// converts every default length and none that the file gives. An error has the name, the line and the fix.
func Parse(name string, data []byte) (*Rules, error) {
	root, err := format.Read(name, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return overDefaults(root)
}

func overDefaults(root *source.Value) (*Rules, error) {
	r := Default()
	if err := apply(r, root, false); err != nil {
		return nil, err
	}
	return r, nil
}
