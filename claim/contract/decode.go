package contract

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/source"
)

// record is one line of samples. It keeps the first fault, so that its fields can be read in one expression.
type record struct {
	fields map[string]json.RawMessage // by folded name
	err    error
}

var (
	separators = strings.NewReplacer("_", "", "-", "", " ", "")
	// Unity and Python write the length of an endless ray as a bare word, which JSON forbids.
	bareInfinity = regexp.MustCompile(`(":\s*)(Infinity|NaN|inf|nan)(\s*[,}])`)
)

// fold makes hit_distance, hitDistance and HitDistance one name.
func fold(name string) string { return strings.ToLower(separators.Replace(name)) }

func decodeSample(line []byte) (Sample, error) {
	r, err := parseRecord(line)
	if err != nil {
		return Sample{}, err
	}
	if r.get("ok") == "false" && r.get("attack") == "" {
		return Sample{}, fmt.Errorf("this is a refusal from the local API, with no samples: %s",
			source.Quote(r.get("error")))
	}
	s := Sample{
		Match: r.match(), Attack: r.id("attack", true), Frame: r.frame(),
		Origin: r.vec("origin"), Direction: r.vec("direction"), Distance: r.length("distance"), Mask: r.mask(),
		Target: r.id("target", false), HitDistance: r.length("hit_distance"),
		Duplicate: r.flag("duplicate"), Overflow: r.flag("overflow"),
	}
	return s, r.err
}

func parseRecord(line []byte) (*record, error) {
	if bytes.IndexByte(line, 0) >= 0 {
		return nil, errors.New(source.ZeroBytes)
	}
	if line[0] != '{' {
		return nil, fmt.Errorf("%s is not a sample; write JSON objects, one on each line or all in one list",
			source.Quote(string(line)))
	}
	var raw map[string]json.RawMessage
	err := json.Unmarshal(line, &raw)
	if err != nil {
		line = bareInfinity.ReplaceAll(line, []byte(`$1"$2"$3`))
		err = json.Unmarshal(line, &raw)
	}
	if err != nil && errors.Is(json.NewDecoder(bytes.NewReader(line)).Decode(&raw), io.ErrUnexpectedEOF) {
		return nil, errors.New("the sample is cut short; write each on one line, and flush the file before it is read")
	}
	if err != nil {
		return nil, fmt.Errorf("not valid JSON (%s); write one object on each line, with points in its decimals "+
			"and no comma after it", strings.Trim(source.Quote(err.Error()), `"`))
	}
	r := &record{fields: make(map[string]json.RawMessage, len(raw))}
	for name, value := range raw {
		if other, twice := r.fields[fold(name)]; twice && !bytes.Equal(other, value) {
			value = json.RawMessage("(two values under like names)") // a fault only if the key is one that is read
		}
		r.fields[fold(name)] = value
	}
	return r, nil
}

// get returns a value as text, without the quotes of a string. It is "" for one that is null or absent.
func (r *record) get(name string) string {
	name = fold(name)
	for _, key := range [...]string{name + "id", name, "is" + name, "layer" + name} {
		if raw, given := r.fields[key]; given {
			var text string
			if (raw[0] == '"' || raw[0] == 'n') && json.Unmarshal(raw, &text) == nil {
				return text
			}
			return string(raw)
		}
	}
	return ""
}

func (r *record) want(name, what string) {
	switch text := r.get(name); {
	case r.err != nil:
	case text == "":
		r.err = fmt.Errorf("the sample has no %s; every one needs it, as %s", name, what)
	default:
		r.err = fmt.Errorf("%s must be %s, not %s", name, what, source.Quote(text))
	}
}

func (r *record) match() string {
	text := r.get("match")
	// JSON would turn each wrong byte into U+FFFD, and so could give two matches one name.
	if !utf8.Valid(r.fields["match"]) || !utf8.Valid(r.fields["matchid"]) {
		r.want("match", "UTF-8")
	}
	if len(text) > maxMatch {
		r.want("match", fmt.Sprintf("at most %d bytes", maxMatch))
	}
	return text
}

// whole returns a number's digits without the ".0" that an engine whose numbers are all floats gives them.
func (r *record) whole(name string) string {
	text := strings.TrimSpace(r.get(name))
	if f, err := strconv.ParseFloat(text, 64); err == nil && f == math.Trunc(f) && math.Abs(f) < 1<<53 {
		return strconv.FormatInt(int64(f), 10)
	}
	return text
}

func (r *record) id(name string, needed bool) uint64 {
	text := r.whole(name)
	n, ok := parseID(text)
	if !ok && (needed || text != "") {
		r.want(name, "a whole number that fits 64 bits")
	}
	return n
}

func (r *record) frame() int {
	frame, ok := parseFrame(r.whole("frame"))
	if !ok {
		r.want("frame", "a whole number that fits a signed 32-bit integer")
	}
	return frame
}

// mask takes -1 for every layer, as Unity prints it.
func (r *record) mask() uint32 {
	n := int64(r.id("mask", false))
	if n < math.MinInt32 || n > math.MaxUint32 {
		r.want("mask", "a whole number that fits 32 bits")
	}
	return uint32(n)
}

// length takes an endless one as the longest that there is.
func (r *record) length(name string) float64 {
	text := strings.TrimSpace(r.get(name))
	f, err := strconv.ParseFloat(text, 64)
	if err != nil && text != "" && !errors.Is(err, strconv.ErrRange) {
		r.want(name, "a number")
	}
	if !(f > 0) { // engines also mark "no hit" with -1 or NaN
		return 0
	}
	return min(f, claim.MaxCoordinate)
}

func (r *record) flag(name string) bool {
	text := strings.TrimSpace(r.get(name))
	on, err := strconv.ParseBool(text)
	if err != nil && text != "" {
		r.want(name, "true or false")
	}
	return on
}

// vec takes [x, y, z], {"x": x, "y": y, "z": z}, and the "(x, y, z)" that Godot makes of a Vector3.
func (r *record) vec(name string) (v geom.Vec) {
	text := strings.TrimSpace(r.get(name))
	var ok bool
	switch {
	case text == "":
		return v
	case text[0] == '{':
		var xyz struct{ X, Y, Z *float64 }
		if ok = json.Unmarshal([]byte(text), &xyz) == nil && xyz.X != nil && xyz.Y != nil && xyz.Z != nil; ok {
			v = geom.Vec{X: *xyz.X, Y: *xyz.Y, Z: *xyz.Z}
		}
	default:
		ok = json.Unmarshal([]byte("["+strings.Trim(text, "[]()")+"]"), &v) == nil
	}
	if !ok || !claim.InRange(v.X, v.Y, v.Z) {
		r.want(name, `three numbers within ±1e9, as [x, y, z] or {"x": x, "y": y, "z": z}`)
	}
	return v
}
