package rules

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/hitclaim/hitclaim/claim/internal/source"
)

// A document turns TOML into values. The library's own decoder would lose the lines and the order of the tables.
type document struct {
	parser   unstable.Parser
	name     string
	newlines []int // offsets
}

func parseDocument(name string, text []byte) (*value, error) {
	d := document{name: name}
	for i, c := range text {
		if c == '\n' {
			d.newlines = append(d.newlines, i)
		}
	}
	d.parser.Reset(text)

	root := &value{at: source.Place{File: name}}
	current := root
	for d.parser.NextExpression() {
		var err error
		if node := d.parser.Expression(); node.Kind == unstable.KeyValue {
			err = d.assign(current, node)
		} else {
			current, err = d.open(root, node)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := d.parser.Error(); err != nil {
		return nil, d.syntaxError(err)
	}
	return root, nil
}

func (d *document) place(offset int) source.Place {
	before, _ := slices.BinarySearch(d.newlines, offset)
	return source.Place{File: d.name, Line: before + 1}
}

// walk follows a dotted key from a table, and returns the table that holds its last name.
func (d *document) walk(from *value, node *unstable.Node) (parent *value, name string, at source.Place, err error) {
	parent = from
	for names := node.Key(); names.Next(); {
		name, at = string(names.Node().Data), d.place(int(names.Node().Raw.Offset))
		if names.IsLast() {
			break
		}
		next := parent.children[name]
		switch {
		case next == nil:
			next = &value{at: at}
			parent.put(name, next)
		case next.kind == array && next.declared:
			next = next.items[len(next.items)-1]
		case next.kind != table:
			return nil, "", at, repeated(at, name, next)
		}
		parent = next
	}
	return parent, name, at, nil
}

// open handles a [header] or a [[header]], and returns the table that the next keys belong to.
func (d *document) open(root *value, node *unstable.Node) (*value, error) {
	parent, name, at, err := d.walk(root, node)
	if err != nil {
		return nil, err
	}
	old, opened := parent.children[name], &value{at: at, declared: true}
	list := node.Kind == unstable.ArrayTable
	switch {
	case old == nil && list:
		parent.put(name, &value{kind: array, at: at, declared: true, items: []*value{opened}})
	case old == nil:
		parent.put(name, opened)
	case list && old.kind == array && old.declared:
		old.items = append(old.items, opened)
	case !list && old.kind == table && !old.declared:
		old.declared = true
		return old, nil
	default:
		return nil, repeated(at, name, old)
	}
	return opened, nil
}

func (d *document) assign(into *value, node *unstable.Node) error {
	parent, name, at, err := d.walk(into, node)
	if err != nil {
		return err
	}
	if old := parent.children[name]; old != nil {
		return repeated(at, name, old)
	}
	v, err := d.convert(node.Value(), at)
	if err != nil {
		return err
	}
	parent.put(name, v)
	return nil
}

func repeated(at source.Place, name string, first *value) error {
	return at.Errorf("%s is already given on line %d; keep one of the two", quote(name), first.at.Line)
}

// convert copies a node, which the parser will reuse. The parser bounds the depth.
func (d *document) convert(node *unstable.Node, at source.Place) (*value, error) {
	v := &value{kind: date, at: at, text: string(node.Data)}
	switch node.Kind {
	case unstable.String:
		v.kind = quoted
	case unstable.Integer, unstable.Float:
		v.kind = numeric
	case unstable.Bool:
		v.kind = boolean
	case unstable.Array:
		v.kind = array
		for items := node.Children(); items.Next(); {
			item, err := d.convert(items.Node(), at)
			if err != nil {
				return nil, err
			}
			v.items = append(v.items, item)
		}
	case unstable.InlineTable:
		v.kind, v.declared, v.at = table, true, d.place(int(node.Raw.Offset))
		for pairs := node.Children(); pairs.Next(); {
			if err := d.assign(v, pairs.Node()); err != nil {
				return nil, err
			}
		}
	default:
	}
	return v, nil
}

func (d *document) syntaxError(err error) error {
	var syntax *unstable.ParserError
	if !errors.As(err, &syntax) {
		return source.Place{File: d.name}.Errorf("not valid TOML: %s", source.Printable(err.Error()))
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
	return d.place(offset).Errorf("cannot read %s: %s", quote(line), syntaxFix(line, syntax.Message))
}

// The usual slips of those who are new to TOML, and the fix for each.
var slips = []struct {
	line *regexp.Regexp
	fix  string
}{
	{regexp.MustCompile(`^[^#]*[“”‘’]`), `use straight quotes (")`},
	{regexp.MustCompile(`^[^#]*\x{a0}`), "replace the no-break space with a plain one"},
	{regexp.MustCompile(`^[{]`), "the rules are TOML, not JSON; write key = value"},
	{regexp.MustCompile(`^(//|;)`), "start a comment with #"},
	{regexp.MustCompile(`^[\w.]+\s*:`), "write key = value"},
	{regexp.MustCompile(`=\s*-?\d+,\d+\s*(#|$)`), "write the number with no comma, and a point before its decimals"},
	{regexp.MustCompile(`(?i)=\s*(true|false|yes|no|on|off)\s*(#|$)`), "write true or false, in lower case"},
	{regexp.MustCompile(`=\s*[\d.]+ ?(ms|s)\s*(#|$)`), `put a time that has a unit in quotes, as in "250ms"`},
	{regexp.MustCompile(`=\s*\[?[a-zA-Z][\w, -]*\]?\s*(#|$)`), `put each word in quotes, as in "shooter"`},
}

func syntaxFix(line, message string) string {
	for _, slip := range slips {
		if slip.line.MatchString(line) {
			return slip.fix
		}
	}
	return "not valid TOML: " + source.Printable(message)
}
