package sidecar

import (
	"bytes"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/peer/node"
)

func TestOnlyLoopback(t *testing.T) {
	for addr, allowed := range map[string]bool{
		"127.0.0.1:0": true, "[::1]:7400": true, "localhost:0": true,
		":0": false, "0.0.0.0:0": false, "192.0.2.1:0": false, "example.com:0": false,
		"127.0.0.1": false, "127.0.0.1:x": false,
	} {
		if err := CheckAddr(addr); (err == nil) != allowed {
			t.Errorf("%s: %v", addr, err)
		}
	}
	for _, config := range []Config{{Addr: ":0", Token: token}, {}} {
		if _, err := Listen(nil, config); err == nil {
			t.Errorf("served with %+v", config)
		}
	}
}

func TestAFailedHelloEndsTheConnection(t *testing.T) {
	s := newServer(t)
	for _, framing := range framings {
		for _, c := range []struct {
			op          string
			fields      object
			code, field string
		}{
			{"list", nil, "hello_first", "op"},
			{"hello", object{"version": 1, "token": token + "x"}, "bad_token", "token"},
			{"hello", object{"version": 1}, "bad_token", "token"},
			{"hello", object{"token": token}, "invalid", "version"},
			{"hello", object{"version": 2, "token": token, "novelty": true}, "version", "version"},
		} {
			g := dial(t, s, framing)
			g.refused(c.op, c.fields, c.code, c.field)
			_ = g.write(g.encode("list", nil))
			if message, err := g.read(); err == nil {
				t.Errorf("%s: after %s came %q", framing, c.code, message)
			}
		}
	}
}

func TestASilentConnectionIsDropped(t *testing.T) {
	t.Parallel()
	if _, err := dial(t, newServer(t), "json").read(); err == nil || err.Error() != "EOF" {
		t.Error(err)
	}
}

func TestAConnectionOutlivesBadRequests(t *testing.T) {
	s := newServer(t)
	for _, framing := range framings {
		g := connect(t, s, framing)
		g.sendRaw([]byte("\xc1{"))
		expect(t, g.reply(), object{"op": "", "error.code": "malformed"})
		g.sendRaw(bytes.Repeat([]byte("x"), MaxMessage+1))
		expect(t, g.reply(), object{"error.code": "too_large"})
		g.sendRaw(bytes.Repeat([]byte("x"), MaxMessage))
		expect(t, g.reply(), object{"error.code": "malformed"})
		expect(t, g.call("list", object{"op": nil, "id": "a"}), object{"id": "a", "error.field": "op"})
		expect(t, g.call("jump", object{"id": 7.0}), object{"id": 7, "op": "jump", "error.code": "unknown_op"})
		g.refused("list", object{"id": strings.Repeat("i", maxNameID+1)}, "invalid", "id")
		g.refused("hello", object{"version": 1, "token": token}, "invalid", "op")
		g.refused("pose", object{"positon": 1}, "unknown_field", "positon")
		g.refused("pose", nil, "invalid", "position")
		g.refused("status", nil, "not_in_room", "room")
		g.refused("join", object{"invite": "hello"}, "bad_invite", "invite")
		g.refused("create", object{"set": []string{"mode=x"}}, "invalid", "set")
		g.refused("create", object{"toml": "mode ="}, "invalid", "toml")
		g.refused("create", object{"role": "king"}, "invalid", "role")
		g.refused("subscribe", object{"kinds": []string{"shot", "shoot"}}, "invalid", "kinds[1]")
		g.refused("status", object{"quiet": true}, "not_in_room", "room")
		g.send("unsubscribe", object{"quiet": true})
		expect(t, g.ok("list", nil), object{"rooms": []any{}})
	}
}

func TestJSONLinesAsDotNetWritesThem(t *testing.T) {
	g := dial(t, newServer(t), "json")
	g.sendRaw([]byte("\ufeff" + `{"op":"hello","version":1.0,"token":"secret"}` + "\r\n\r"))
	g.sendRaw([]byte(`{"op":"list","id":1e+06}`))
	expect(t, g.reply(), object{"ok": true, "version": 1})
	if line, err := g.read(); string(line) != `{"id":1000000,"op":"list","ok":true,"rooms":[]}`+"\n" {
		t.Errorf("%q, %v", line, err)
	}
}

func TestOrigins(t *testing.T) {
	s := newServer(t, "https://game.example/")
	for origin, allowed := range map[string]bool{
		"": true, "http://localhost:3000": true, "http://127.0.0.1": true, "http://[::1]:80": true,
		"https://game.example": true, "http://game.example": false, "https://game.example:8443": false,
		"http://localhost.evil.example": false, "http://rebound.example": false, "null": false,
	} {
		options := &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {origin}}, Host: "rebound.example"}
		ws, response, err := websocket.Dial(t.Context(), "ws://"+s.Addr(), options) //nolint:bodyclose // closed for us
		if err == nil {
			_ = ws.CloseNow()
		}
		if (err == nil) != allowed || !allowed && response.StatusCode != http.StatusForbidden {
			t.Errorf("%q: %v", origin, err)
		}
	}
}

func TestConnectionLimit(t *testing.T) {
	s, hello := newServer(t), object{"version": 1, "token": token}
	var last *game
	for range maxConnections {
		last = connect(t, s, "json")
	}
	dial(t, s, "json").refused("hello", hello, "limit", "")
	_ = last.socket.Close()
	eventually(t, "a free place", func() bool { return dial(t, s, "json").call("hello", hello)["ok"] == true })
}

func TestJoinsHoldUpNothing(t *testing.T) {
	t.Parallel()
	mute := must(node.New(node.Config{Listen: []string{"127.0.0.1:0"}, Impair: impair.New(impair.Profile{Loss: 1}, 1)}))
	t.Cleanup(func() { _ = mute.Close() })
	g := connect(t, newServer(t), "json")
	room := g.ok("create", nil)["room"]
	for i := range maxInFlight + 1 {
		invite := must(must(mute.Create(node.Member{Name: "mute"}, rules.Default())).Invite())
		g.send("join", object{"id": i, "invite": invite.String()})
	}
	expect(t, g.reply(), object{"id": maxInFlight, "error.code": "limit"})
	g.ok("frame", object{"room": room, "position": []int{0, 0, 0}})
}

func TestSilentConnectionsMakeWayForAGame(t *testing.T) {
	s := newServer(t)
	earlier, oldest := connect(t, s, "json"), dial(t, s, "json")
	var newest *game
	for range maxUngreeted - 1 {
		newest = dial(t, s, "json")
	}
	connect(t, s, "json")
	_ = oldest.write(oldest.encode("hello", object{"version": 1, "token": token}))
	if message, err := oldest.read(); err == nil {
		t.Errorf("the oldest was kept, and read %q", message)
	}
	newest.ok("hello", object{"version": 1, "token": token})
	earlier.ok("list", nil)
}

func TestRefusalsAreLoggedSparingly(t *testing.T) {
	var log bytes.Buffer
	s := must(Listen(newNode(t), Config{Token: token, Logger: slog.New(slog.NewTextHandler(&log, nil))}))
	for range 20 {
		g := dial(t, s, "json")
		g.refused("list", nil, "hello_first", "op")
		_ = g.socket.Close()
	}
	s.Close()
	if lines := strings.Count(log.String(), "refused a connection"); lines != 1 {
		t.Errorf("%d warnings:\n%s", lines, &log)
	}
}

func TestAHalfClosedConnectionGetsItsReply(t *testing.T) {
	room := connect(t, newServer(t), "json").ok("create", nil)
	for _, framing := range []string{"json", "msgpack"} {
		g := connect(t, newServer(t), framing)
		g.send("join", object{"invite": room["invite"]})
		_ = g.socket.(*net.TCPConn).CloseWrite()
		expect(t, g.reply(), object{"op": "join", "ok": true, "room": room["room"]})
		var err error
		for err == nil {
			_, err = g.read()
		}
		if !errors.Is(err, io.EOF) {
			t.Error(err)
		}
	}
}
