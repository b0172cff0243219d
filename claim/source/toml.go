package source

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A document turns TOML into values. The library's own decoder would lose the lines and the order of the tables.
type document struct {
	format   Format
	parser   unstable.Parser
	name     string
	newlines []int // offsets
	notUTF8  bool  // some bytes of the file were replaced with U+FFFD
}

func (d *document) parse(text []byte) (*Value, error) {
	// The parser refuses bytes that are not UTF-8 even in a comment, where they do no harm.
	d.notUTF8 = !utf8.Valid(text)
	text = bytes.ToValidUTF8(text, []byte("\ufffd"))
	for i, c := range text {
		if c == '\n' {
			d.newlines = append(d.newlines, i)
		}
	}
	d.parser.Reset(text)

	root := &Value{At: Place{File: d.name}}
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

func (d *document) place(offset int) Place {
	before, _ := slices.BinarySearch(d.newlines, offset)
	return Place{File: d.name, Line: before + 1}
}

// walk follows a dotted key from a table, and returns the table that holds its last name.
func (d *document) walk(from *Value, node *unstable.Node) (parent *Value, name string, at Place, err error) {
	parent = from
	for names := node.Key(); names.Next(); {
		name = string(names.Node().Data)
		at = d.place(int(names.Node().Raw.Offset))
		if names.IsLast() {
			break
		}
		next := parent.Children[name]
		switch {
		case next == nil:
			next = &Value{At: at}
			parent.Put(name, next)
		case next.Kind == Array && next.Declared:
			next = next.Items[len(next.Items)-1]
		case next.Kind != Table:
			return nil, "", at, repeated(at, name, next)
		}
		parent = next
	}
	return parent, name, at, nil
}

// open handles a [header] or a [[header]], and returns the table that the next keys belong to.
func (d *document) open(root *Value, node *unstable.Node) (*Value, error) {
	parent, name, at, err := d.walk(root, node)
	if err != nil {
		return nil, err
	}
	old := parent.Children[name]
	opened := &Value{At: at, Declared: true}
	list := node.Kind == unstable.ArrayTable
	switch {
	case old == nil && list:
		parent.Put(name, &Value{Kind: Array, At: at, Declared: true, Items: []*Value{opened}})
	case old == nil:
		parent.Put(name, opened)
	case list && old.Kind == Array && old.Declared:
		old.Items = append(old.Items, opened)
	case !list && old.Kind == Table && !old.Declared:
		old.Declared = true
		return old, nil
	default:
		return nil, repeated(at, name, old)
	}
	return opened, nil
}

func (d *document) assign(into *Value, node *unstable.Node) error {
	parent, name, at, err := d.walk(into, node)
	if err != nil {
		return err
	}
	if old := parent.Children[name]; old != nil {
		return repeated(at, name, old)
	}
	v, err := d.convert(node.Value(), at)
	if err != nil {
		return err
	}
	parent.Put(name, v)
	return nil
}

func repeated(at Place, name string, first *Value) error {
	return at.Errorf("%s is already given on line %d; keep one of the two", Quote(name), first.At.Line)
}

// convert copies a node, which the parser will reuse. The parser bounds the depth.
func (d *document) convert(node *unstable.Node, at Place) (*Value, error) {
	if node.Raw.Length > 0 {
		at = d.place(int(node.Raw.Offset))
	}
	v := &Value{Kind: Date, At: at, Text: string(node.Data)}
	switch node.Kind {
	case unstable.String:
		v.Kind = String
		if d.notUTF8 && strings.ContainsRune(v.Text, utf8.RuneError) {
			return nil, at.Errorf("a string is not UTF-8; %s", SaveAsUTF8)
		}
	case unstable.Integer, unstable.Float:
		v.Kind = Number
	case unstable.Bool:
		v.Kind = Bool
	case unstable.Array:
		v.Kind = Array
		for items := node.Children(); items.Next(); {
			item, err := d.convert(items.Node(), at)
			if err != nil {
				return nil, err
			}
			v.Items = append(v.Items, item)
		}
	case unstable.InlineTable:
		v.Kind = Table
		v.Declared = true
		for pairs := node.Children(); pairs.Next(); {
			if err := d.assign(v, pairs.Node()); err != nil {
				return nil, err
			}
		}
	default:
	}
	return v, nil
}
