package daemon

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/hitclaim/hitclaim/claim/source"
)

var configFormat = source.Format{
	Noun:      "config file",
	MaxBytes:  64 << 10,
	Secret:    true, // the token of the local API
	DropMarks: true,
	Advice:    `; write key = "value", or 'value' if it has backslashes`,
}

// Entry is one key of a config file. Its values are text, as a flag would give them.
type Entry struct {
	Key    string
	Values []string
	Place  string // FILE:LINE
}

// ReadConfigFile returns the keys of a TOML file that has no tables, in order.
func ReadConfigFile(path string) ([]Entry, error) {
	root, err := configFormat.Load(path)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, key := range root.Names {
		v := root.Children[key]
		if v.Kind == source.Table || v.Declared {
			return nil, v.At.Errorf("a config file has no tables; remove the line with %q", key)
		}
		values, err := texts(v, true)
		if err != nil {
			return nil, v.At.Errorf("%q %w", key, err)
		}
		entries = append(entries, Entry{Key: key, Values: values, Place: v.At.String()})
	}
	return entries, nil
}

func texts(v *source.Value, listAllowed bool) (all []string, err error) {
	switch {
	case strings.ContainsRune(v.Text, utf8.RuneError):
		return nil, errors.New("has a damaged character; type it again, and " + source.SaveAsUTF8)
	case v.Kind == source.Number:
		return []string{strings.ReplaceAll(v.Text, "_", "")}, nil
	case v.Kind == source.String, v.Kind == source.Bool:
		return []string{v.Text}, nil
	case v.Kind != source.Array || !listAllowed:
		return nil, errors.New("must be a string, a number, true, false or a list of strings")
	}
	for _, item := range v.Items {
		text, err := texts(item, false)
		if err != nil {
			return nil, err
		}
		all = append(all, text...)
	}
	return all, nil
}
