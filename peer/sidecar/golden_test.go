package sidecar

import (
	"encoding/hex"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/docs/golden"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/sidecar/internal/codec"
)

// shape has nothing to say of a reply that comes later. That of a join is the same as that of a show, and the
// transcript has the others.
func shape(path string, of reflect.Type) []string {
	if of == reflect.TypeFor[none]() || of == reflect.TypeFor[later]() {
		return nil
	}
	return golden.Shape(path, of, func(of reflect.Type) (fields []golden.Field) {
		for _, f := range codec.Fields(of) {
			fields = append(fields, golden.Field{Key: f.Key, Type: f.Type})
		}
		return fields
	})
}

// optionalShape marks each field of a request that may be left out, since to require it would break a game.
func optionalShape(path string, of reflect.Type) (lines []string) {
	for of.Kind() == reflect.Pointer || of.Kind() == reflect.Slice {
		of = of.Elem()
	}
	if of.Kind() != reflect.Struct {
		return nil
	}
	for _, f := range codec.Fields(of) {
		if !f.Required {
			lines = append(lines, path+"."+f.Key+" is optional")
		}
		lines = append(lines, optionalShape(path+"."+f.Key, f.Type)...)
	}
	return lines
}

func TestGoldenSurface(t *testing.T) {
	facts := slices.Concat(
		shape("request", reflect.TypeFor[requestHead]()),
		shape("reply", reflect.TypeFor[replyHead]()),
		shape("event", reflect.TypeFor[eventHead]()),
	)
	for _, name := range slices.Sorted(maps.Keys(ops)) {
		o := ops[name]
		facts = slices.Concat(facts, []string{"op " + name},
			shape(name+" request", o.request), optionalShape(name+" request", o.request), shape(name+" reply", o.reply))
	}
	terms := &claim.Terms{Rules: rules.Default(), Members: []claim.Member{{}}}
	for _, kind := range slices.Sorted(maps.Keys(eventBodies)) {
		body := eventBodies[kind](&room{epochs: []*claim.Terms{terms}}, &peer.Event{Terms: terms})
		facts = append(facts, shape(string(kind)+" event", reflect.TypeOf(body))...)
	}
	for _, code := range constants(t, "Code", "../../claim", ".", "internal/codec") {
		facts = append(facts, "error "+code)
	}
	golden.Hold(t, "api.txt", facts)
}

func TestGoldenTranscript(t *testing.T) {
	for _, framing := range framings {
		t.Run(framing, func(t *testing.T) {
			g := dial(t, newServer(t), framing)
			for _, line := range golden.Lines(t, "transcript.txt") {
				replay(t, g, line)
			}
		})
	}
}

// replay takes one line of the transcript, whose head says how they are written.
func replay(t *testing.T, g *game, line string) {
	t.Helper()
	mark, text, _ := strings.Cut(line, " ")
	var message object
	switch {
	case mark == "=" && g.packed:
		g.sendRaw(must(hex.DecodeString(text)))
	case mark == ">" && !g.packed:
		g.sendRaw([]byte(text))
	case mark == "<":
		message = g.reply()
	case mark == "!":
		var want struct{ Event string }
		if err := json.Unmarshal([]byte(text), &want); err != nil {
			t.Fatal(err)
		}
		message = g.await(object{"event": want.Event})
	}
	if message == nil {
		return
	}
	got := must(json.Marshal(message))
	if lost := golden.Missing(golden.Values(t, []byte(text)), golden.Values(t, got)); len(lost) > 0 {
		t.Fatalf("%s\nlacks %q", got, lost)
	}
}

func TestANewerGameIsToldToUpgradeTheDaemon(t *testing.T) {
	reply := dial(t, newServer(t), "json").call("hello", object{"version": 2, "token": token, "novelty": true})
	expect(t, reply, object{
		"error.code":    "version",
		"error.message": "the game speaks version 2 of the API, and this daemon only 1; upgrade hitclaim",
	})
}
