package source

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const maxTOML = 256 << 10 // bytes, as UTF-8

// document keeps the first fault found in a file, so that whoever reads its values need check only once.
type document struct {
	file     string
	newlines []int // offsets
	err      error
}

// ReadTOML returns a file's top-level table.
func ReadTOML(file string, r io.Reader) (*Value, error) {
	text, err := io.ReadAll(io.LimitReader(Decode(r), maxTOML+1))
	if err != nil {
		return nil, Unreadable(file, err)
	}
	if len(text) > maxTOML {
		return nil, Place{File: file}.Errorf("larger than %d KiB, the limit for a file of contracts", maxTOML>>10)
	}
	text = Tidy(text)

	// The decoder knows all that TOML forbids, and only the parser below it knows the lines.
	if err := toml.Unmarshal(text, &map[string]any{}); err != nil {
		return nil, syntaxError(file, text, err)
	}
	d := &document{file: file}
	for i, c := range text {
		if c == '\n' {
			d.newlines = append(d.newlines, i)
		}
	}
	return d.parse(text), nil
}

func syntaxError(file string, text []byte, err error) error {
	at, fix := Place{File: file}, "not valid TOML: "+Printable(strings.TrimPrefix(err.Error(), "toml: "))
	var syntax *toml.DecodeError
	if !errors.As(err, &syntax) {
		return at.Errorf("%s", fix)
	}
	lines := strings.Split(strings.TrimRight(string(text), "\n"), "\n")
	at.Line, _ = syntax.Position()
	at.Line = min(max(at.Line, 1), len(lines))
	line := strings.TrimSpace(lines[at.Line-1])
	switch {
	case strings.ContainsAny(line, "“”‘’"):
		fix = `use straight quotes (")`
	case strings.Contains(line, "\u00a0"):
		fix = "replace the no-break space with a plain one"
	case at.Line == 1 && strings.HasPrefix(line, "{"):
		fix = "contracts are TOML; if these are samples, end the file's name in .jsonl"
	case strings.HasPrefix(line, "attack ") && strings.Contains(line, " hits "):
		fix = `put each contract in quotes, in a list: contracts = ["attack 1 hits target 7"]`
	}
	return at.Errorf("cannot read %s: %s", Quote(line), fix)
}

func (d *document) parse(text []byte) *Value {
	root := &Value{doc: d, kind: unstable.Table}
	var p unstable.Parser
	p.Reset(text)
	for current := root; p.NextExpression(); {
		switch node := p.Expression(); node.Kind {
		case unstable.KeyValue:
			d.fill(d.walk(current, node), node.Value())
		case unstable.ArrayTable:
			list := d.walk(root, node)
			current = &Value{doc: d, kind: unstable.Table, name: list.name, line: d.keyLine(node)}
			list.kind, list.items = unstable.Array, append(list.items, current)
		default:
			current = d.walk(root, node)
		}
	}
	return root
}

func (d *document) lineAt(r unstable.Range) int {
	before, _ := slices.BinarySearch(d.newlines, int(r.Offset))
	return before + 1
}

func (d *document) keyLine(node *unstable.Node) int {
	names := node.Key()
	names.Next()
	return d.lineAt(names.Node().Raw)
}

// walk follows a dotted key, and makes the tables that it lacks.
func (d *document) walk(v *Value, node *unstable.Node) *Value {
	for names := node.Key(); names.Next(); {
		if v.kind == unstable.Array {
			v = v.items[len(v.items)-1]
		}
		name := string(names.Node().Data)
		if v.keys[name] == nil {
			if v.keys == nil {
				v.keys = map[string]*Value{}
			}
			v.keys[name] = &Value{doc: d, kind: unstable.Table, name: name, line: d.keyLine(node)}
			v.items = append(v.items, v.keys[name])
		}
		v = v.keys[name]
	}
	return v
}

// fill copies a node, which the parser will reuse.
func (d *document) fill(v *Value, node *unstable.Node) {
	if node.Raw.Length > 0 {
		v.line = d.lineAt(node.Raw)
	}
	switch children := node.Children(); node.Kind {
	case unstable.InlineTable:
		for children.Next() {
			d.fill(d.walk(v, children.Node()), children.Node().Value())
		}
	case unstable.Array:
		for v.kind = node.Kind; children.Next(); {
			item := &Value{doc: d, kind: unstable.Table, name: v.name, line: v.line}
			d.fill(item, children.Node())
			v.items = append(v.items, item)
		}
	default:
		v.kind, v.text = node.Kind, string(node.Data)
	}
}
