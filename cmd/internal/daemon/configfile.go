package daemon

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxConfigFile = 64 << 10 // bytes

// Entry is one key of a config file. Its values are text, as a flag would give them.
type Entry struct {
	Key    string
	Values []string
	Place  string // FILE:LINE
}

// ReadConfigFile returns the keys of a TOML file that has no tables, in order.
func ReadConfigFile(path string) ([]Entry, error) {
	text, err := readText(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the config file: %w", err)
	}
	place := func(at unstable.Range) string {
		return fmt.Sprintf("%s:%d", path, 1+bytes.Count(text[:min(int(at.Offset), len(text))], []byte{'\n'}))
	}
	var (
		parser  unstable.Parser // the library's decoder would lose the lines
		entries []Entry
	)
	for parser.Reset(text); parser.NextExpression(); {
		expression := parser.Expression()
		var e Entry
		for names := expression.Key(); names.Next(); {
			e.Key, e.Place = strings.TrimPrefix(e.Key+"."+string(names.Node().Data), "."), place(names.Node().Raw)
		}
		if expression.Kind != unstable.KeyValue {
			return nil, fmt.Errorf("%s: a config file has no tables; remove the line with %q", e.Place, e.Key)
		}
		if i := slices.IndexFunc(entries, func(old Entry) bool { return old.Key == e.Key }); i >= 0 {
			return nil, fmt.Errorf("%s: %q is already set at %s; remove one", e.Place, e.Key, entries[i].Place)
		}
		if e.Values, err = texts(expression.Value(), true); err != nil {
			return nil, fmt.Errorf("%s: %q %w", e.Place, e.Key, err)
		}
		entries = append(entries, e)
	}
	if bad, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		return nil, fmt.Errorf(`%s: not TOML (%s); write key = "value", or 'value' if it has backslashes`,
			place(parser.Range(bad.Highlight)), bad.Message)
	}
	return entries, parser.Error()
}

func texts(value *unstable.Node, listAllowed bool) (all []string, err error) {
	switch kind := value.Kind; {
	case kind == unstable.String && bytes.ContainsRune(value.Data, utf8.RuneError):
		return nil, errors.New("is not UTF-8; save the file as that")
	case kind == unstable.Integer, kind == unstable.Float:
		return []string{strings.ReplaceAll(string(value.Data), "_", "")}, nil
	case kind == unstable.String, kind == unstable.Bool:
		return []string{string(value.Data)}, nil
	case kind != unstable.Array || !listAllowed:
		return nil, errors.New("must be a string, a number, true, false or a list of strings")
	}
	for items := value.Children(); items.Next(); {
		item, err := texts(items.Node(), false)
		if err != nil {
			return nil, err
		}
		all = append(all, item...)
	}
	return all, nil
}

// readText undoes what editors and shells do to a file: byte order marks, UTF-16 and other line ends.
func readText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // only read
	text, err := io.ReadAll(io.LimitReader(file, maxConfigFile+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxConfigFile {
		return nil, fmt.Errorf("%s is larger than %d KiB", path, maxConfigFile>>10)
	}
	unmarked := textunicode.UTF8
	switch bytes.IndexByte(text, 0) { // TOML has no zero bytes
	case 0:
		unmarked = textunicode.UTF16(textunicode.BigEndian, textunicode.IgnoreBOM)
	case 1:
		unmarked = textunicode.UTF16(textunicode.LittleEndian, textunicode.IgnoreBOM)
	}
	text, _, err = transform.Bytes(textunicode.BOMOverride(unmarked.NewDecoder()), text)
	return []byte(strings.NewReplacer("\ufeff", "", "\r\n", "\n", "\r", "\n").Replace(string(text))), err
}
