package source

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

var testFormat = Format{Noun: "test file", MaxBytes: 1 << 10}

// flatten lists the single values under v, each with its path and its line.
func flatten(path string, v *Value) (lines []string) {
	if v.Kind != Table && v.Kind != Array {
		return []string{fmt.Sprintf("%s=%s:%d", path, v.Text, v.At.Line)}
	}
	for _, name := range v.Names {
		lines = append(lines, flatten(path+"/"+name, v.Children[name])...)
	}
	for i, item := range v.Items {
		lines = append(lines, flatten(fmt.Sprint(path, "/", i), item)...)
	}
	return lines
}

func TestValuesKeepTheirOrderAndLinesInEveryEncoding(t *testing.T) {
	const text = "z = 'Tür 𠀀'\na.b = [\n1,\n{c = true}]\n[[t]]\nx = 1.5\n[[t]]\n[t.u]\ny = '\ufffd'\n"
	want := []string{"/z=Tür 𠀀:1", "/a/b/0=1:3", "/a/b/1/c=true:4", "/t/0/x=1.5:6", "/t/1/u/y=\ufffd:9"}
	for _, end := range []string{"\n", "\r\n", "\r"} {
		plain := strings.ReplaceAll(text, "\n", end)
		files := []string{plain, "\ufeff" + plain}
		for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
			wide, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(plain)
			if err != nil {
				t.Fatal(err)
			}
			files = append(files, wide)
		}
		for _, file := range files {
			root, err := testFormat.Read("f", strings.NewReader(file))
			if err != nil {
				t.Fatalf("%q: %v", file, err)
			}
			if got := flatten("", root); !slices.Equal(got, want) {
				t.Errorf("%q: got %q", file, got)
			}
		}
	}
}

func TestOtherEncodingsAreRefusedInWords(t *testing.T) {
	for name, c := range map[string]struct{ file, want string }{
		"Latin-1":              {"# caf\xe9\na = 'T\xfcr'", "f:2: a string is not UTF-8"},
		"Latin-1 after a mark": {"\ufeffa = 'T\xfcr'", "f:1: a string is not UTF-8"},
		"unmarked UTF-16LE":    {"#\x00\n\x00", ZeroBytes},
		"unmarked UTF-16BE":    {"\x00a\x00=\x001", ZeroBytes},
		"UTF-32":               {"\xff\xfe\x00\x00a\x00\x00\x00", ZeroBytes},
		"half a character":     {"\xff\xfea\x00=\x001\x002", "f:1: cannot read"},
	} {
		_, err := testFormat.Read("f", strings.NewReader(c.file))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}
