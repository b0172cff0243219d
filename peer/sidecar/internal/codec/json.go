package codec

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"math"
	"strconv"
	"unicode/utf8"
)

type jsonParser struct {
	tokens *json.Decoder
	budget budget
}

func parseJSON(data []byte) (Value, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff")) // .NET's writers start with one
	if !utf8.Valid(data) {
		return Value{}, malformed("the message is not UTF-8")
	}
	p := jsonParser{tokens: json.NewDecoder(bytes.NewReader(data))}
	p.tokens.UseNumber()
	v, err := p.value(0)
	if err != nil {
		return Value{}, err
	}
	if _, err := p.tokens.Token(); !errors.Is(err, io.EOF) {
		return Value{}, malformed("there is more after the message; end each with a line break")
	}
	return v, nil
}

func (p *jsonParser) token() (json.Token, error) {
	token, err := p.tokens.Token()
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return nil, malformed("the JSON is cut short; a message may not span lines")
	case err != nil:
		return nil, malformed("not JSON: %v", err)
	}
	return token, nil
}

func (p *jsonParser) value(depth int) (Value, error) {
	if err := p.budget.spend(depth); err != nil {
		return Value{}, err
	}
	token, err := p.token()
	switch token := token.(type) {
	case bool:
		return Value{kind: kindBool, truth: token}, nil
	case json.Number:
		number, _ := token.Float64() // out of range is infinite, which Bind refuses by the field's name
		return Value{kind: kindNumber, number: number}, nil
	case string:
		return Value{kind: kindText, encoding: JSON, text: token}, nil
	case json.Delim:
		if token == '{' {
			return p.container(kindObject, depth+1)
		}
		return p.container(kindList, depth+1)
	}
	return Value{}, err
}

func (p *jsonParser) container(k kind, depth int) (v Value, err error) {
	for v.kind = k; p.tokens.More(); {
		var key Value
		if k == kindObject {
			if key, err = p.value(depth); err != nil {
				return v, err
			}
		}
		item, err := p.value(depth)
		if err != nil {
			return v, err
		}
		item.key = key.text
		v.items = append(v.items, item)
	}
	_, err = p.token()
	return v, err
}

// jsonPrinter ends every value with a comma, and takes back the last of each container.
type jsonPrinter struct{ out *bytes.Buffer }

func (p jsonPrinter) put(text []byte) { p.out.Write(append(text, ',')) }

func (p jsonPrinter) boolean(b bool) { p.put(strconv.AppendBool(p.out.AvailableBuffer(), b)) }

func (p jsonPrinter) integer(n int64) { p.put(strconv.AppendInt(p.out.AvailableBuffer(), n, 10)) }

func (p jsonPrinter) float(f float64, bits int) {
	if f == 0 && !math.Signbit(f) { // common in poses
		p.out.WriteString("0,")
		return
	}
	format := byte('f')
	if size := math.Abs(f); size != 0 && size < 1e-6 || size >= 1e21 {
		format = 'e'
	}
	p.put(strconv.AppendFloat(p.out.AvailableBuffer(), f, format, -1, bits))
}

func (p jsonPrinter) text(s string) {
	const digits = "0123456789abcdef"
	text := append(p.out.AvailableBuffer(), '"')
	for _, r := range s {
		switch {
		case r == '"', r == '\\':
			text = append(text, '\\', byte(r))
		case r < ' ', r == 0x85, r == 0x2028, r == 0x2029: // some line readers break at the last three too
			text = append(text, '\\', 'u', digits[r>>12], digits[r>>8&15], digits[r>>4&15], digits[r&15])
		default:
			text = utf8.AppendRune(text, r)
		}
	}
	p.put(append(text, '"'))
}

func (p jsonPrinter) binary(data []byte) {
	p.put(append(base64.StdEncoding.AppendEncode(append(p.out.AvailableBuffer(), '"'), data), '"'))
}

func (p jsonPrinter) key(name string) {
	p.out.Write(append(append(append(p.out.AvailableBuffer(), '"'), name...), '"', ':'))
}

func (p jsonPrinter) open(k kind, _ int) { p.out.WriteByte(brackets(k)[0]) }

func (p jsonPrinter) close(k kind) {
	p.trim()
	p.put(append(p.out.AvailableBuffer(), brackets(k)[1]))
}

func (p jsonPrinter) trim() { p.out.Truncate(len(bytes.TrimSuffix(p.out.Bytes(), []byte{','}))) }

func brackets(k kind) string {
	if k == kindObject {
		return "{}"
	}
	return "[]"
}
