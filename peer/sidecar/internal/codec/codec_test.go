package codec

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
)

type inner struct {
	Name string `api:"required"`
}

type sample struct {
	Small    uint8
	LongWait clock.Micros
	Ratio    float64 `json:"share,omitempty"`
	On       bool
	At       *geom.Vec
	Data     []byte
	Extra    claim.Extra
	Labels   []Label
	Inners   []inner
}

func read(e Encoding, message string) (s sample, err error) {
	v, err := Parse(e, []byte(message))
	if err == nil {
		err = Bind(&v, &s)
	}
	return s, err
}

func printed(e Encoding, parts ...Message) string {
	var out bytes.Buffer
	Print(&out, e, parts...)
	return out.String()
}

func TestReadsWhatEnginesWrite(t *testing.T) {
	for message, want := range map[string]sample{
		`{"small":255.0,"long_wait_us":1e+06}`: {Small: 255, LongWait: clock.Second},
		`{"long_wait_us":-9007199254740991}`:   {LongWait: -maxWhole},
		"\ufeff {\"share\":2,\"at\":null}\r":   {Ratio: 2},
		`{"at":{"z":3,"x":1,"y":2}}`:           {At: &geom.Vec{X: 1, Y: 2, Z: 3}},
		`{"data":"AP8"}`:                       {Data: []byte{0, 255}},
		`{"data":"AP8="}`:                      {Data: []byte{0, 255}},
		`{"labels":[1.0,"a"],"inners":{}}`: {
			Labels: []Label{{Number: 1}, {Named: true, Name: "a"}}, Inners: []inner{},
		},
	} {
		if got, err := read(JSON, message); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", message, got, err)
		}
	}
}

func TestFaults(t *testing.T) {
	for _, c := range []struct {
		encoding Encoding
		message  string
		code     claim.Code
		field    string
	}{
		{JSON, `{"small":261}`, claim.ErrInvalid, "small"},
		{JSON, `{"small":-1}`, claim.ErrInvalid, "small"},
		{JSON, `{"small":1.5}`, claim.ErrInvalid, "small"},
		{JSON, `{"small":"1"}`, claim.ErrInvalid, "small"},
		{JSON, `{"small":1,"small":2}`, claim.ErrInvalid, "small"},
		{JSON, `{"long_wait_us":9007199254740993}`, claim.ErrInvalid, "long_wait_us"},
		{JSON, `{"share":1e999}`, claim.ErrInvalid, "share"},
		{JSON, `{"at":[1,2]}`, claim.ErrInvalid, "at"},
		{JSON, `{"at":[1,2,true]}`, claim.ErrInvalid, "at[2]"},
		{JSON, `{"at":{"x":1,"y":2,"w":3}}`, claim.ErrInvalid, "at"},
		{JSON, `{"data":"*"}`, claim.ErrInvalid, "data"},
		{JSON, `{"extra":"` + strings.Repeat("A", 44) + `"}`, claim.ErrInvalid, "extra"},
		{JSON, `{"inners":[{"name":"a"},{}]}`, claim.ErrInvalid, "inners[1].name"},
		{JSON, `{"inners":[{"nam":"a"}]}`, ErrUnknownField, "inners[0].nam"},
		{JSON, `{"small":1`, ErrMalformed, ""},
		{JSON, `{"small":1,}`, ErrMalformed, ""},
		{JSON, `{}{}`, ErrMalformed, ""},
		{JSON, "\"\xff\"", ErrMalformed, ""},
		{JSON, strings.Repeat("[", 1000), ErrTooLarge, ""},
		{JSON, "[" + strings.Repeat("0,", MaxValues) + "0]", ErrTooLarge, ""},
		{Msgpack, "\x81\xa5small\xcd\x01\x05", claim.ErrInvalid, "small"},
		{Msgpack, "\x81\xa5share\xca\x7f\xc0\x00\x00", claim.ErrInvalid, "share"},
		{Msgpack, "\x81\xa2on\xd4\x01\x10", claim.ErrInvalid, "on"},
		{Msgpack, "\x81\xa6labels\x91\xa1\xff", claim.ErrInvalid, "labels[0]"},
		{Msgpack, "\xdd\xff\xff\xff\xff", ErrMalformed, ""},
		{Msgpack, "\xdf\x7f\xff\xff\xff", ErrMalformed, ""},
		{Msgpack, "\xc6\xff\xff\xff\xff", ErrMalformed, ""},
		{Msgpack, "\xc9\xff\xff\xff\xff\x01", ErrMalformed, ""},
		{Msgpack, "\x81\x01\x01", ErrMalformed, ""},
		{Msgpack, "\x80\x80", ErrMalformed, ""},
		{Msgpack, "\xc1", ErrMalformed, ""},
		{Msgpack, "", ErrMalformed, ""},
		{Msgpack, strings.Repeat("\x91", 1000), ErrTooLarge, ""},
	} {
		_, err := read(c.encoding, c.message)
		if got, _ := errors.AsType[*claim.Error](err); got == nil || got.Code != c.code || got.Field != c.field {
			t.Errorf("%.60q: got %#v, want %s in %q", c.message, got, c.code, c.field)
		}
	}
}

func TestPrint(t *testing.T) {
	var parts claim.Parts
	parts.Set(1, 2)
	got := printed(JSON, &sample{Ratio: 1e-9, At: &geom.Vec{X: float64(float32(0.1))}, Data: []byte{0, 255}}, struct {
		RoomID claim.RoomID
		Parts  claim.Parts
		Text   string
		Absent *int
	}{claim.RoomID{0xab}, parts, "a\"\n\u2028\xff", nil})
	want := `{"small":0,"long_wait_us":0,"share":1e-09,"on":false,"at":[0.1,0,0],"data":"AP8=","extra":"",` +
		`"labels":[],"inners":[],"room_id":"ab00000000000000","parts":[-1,2],"text":"a\"\u000a\u2028` + "\ufffd\"}"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if got := printed(Msgpack, struct{ Data []byte }{}); got != "\x81\xa4data\xc4\x00" {
		t.Errorf("empty bytes are % x", got)
	}
}

// fuzz checks that whatever is refused has a code, and that whatever is read survives both encodings.
func fuzz(f *testing.F, e Encoding) {
	f.Add(printed(e, sample{}))
	f.Add(printed(e, sample{
		Small: 200, LongWait: -1 << 40, Ratio: 0.1, On: true, At: &geom.Vec{Y: 1.5}, Data: []byte("data"),
		Labels: []Label{{Number: -3}, {Named: true, Name: "é"}}, Inners: []inner{{"a"}},
	}))
	f.Fuzz(func(t *testing.T, message string) {
		s, err := read(e, message)
		if err != nil {
			if !errors.As(err, new(*claim.Error)) {
				t.Fatalf("no code: %v", err)
			}
			return
		}
		if e == JSON && !json.Valid([]byte(strings.TrimPrefix(message, "\ufeff"))) {
			t.Fatal("took it for JSON")
		}
		for _, via := range []Encoding{JSON, Msgpack} {
			again, err := read(via, printed(via, s))
			if err != nil && !errors.Is(err, ErrTooLarge) || err == nil && printed(JSON, again) != printed(JSON, s) {
				t.Fatalf("%+v became %+v, %v", s, again, err)
			}
		}
	})
}

func FuzzJSON(f *testing.F) { fuzz(f, JSON) }

func FuzzMsgpack(f *testing.F) { fuzz(f, Msgpack) }
