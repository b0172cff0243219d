package sidecar

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/vmihailenco/msgpack/v5"

	"github.com/hitclaim/hitclaim/peer/node"
)

const (
	token    = "secret"
	patience = 30 * time.Second
)

var framings = []string{"json", "msgpack", "websocket json", "websocket msgpack"}

// object is a message as a game in a dynamic language has it. The tests share no codec with the server.
type object map[string]any

// at follows a path such as "hits.0.damage".
func (o object) at(path string) any {
	var v any = map[string]any(o)
	for step := range strings.SplitSeq(path, ".") {
		switch container := v.(type) {
		case map[string]any:
			v = container[step]
		case []any:
			if i, _ := strconv.Atoi(step); i < len(container) {
				v = container[i]
			} else {
				return nil
			}
		default:
			return nil
		}
	}
	return v
}

// has reports whether the values at the paths print as those wanted do.
func (o object) has(want object) bool {
	for path, value := range want {
		if fmt.Sprint(o.at(path)) != fmt.Sprint(value) {
			return false
		}
	}
	return true
}

func expect(t testing.TB, got, want object) {
	t.Helper()
	if !got.has(want) {
		t.Fatalf("got %v\nwant %v", got, want)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newNode(t testing.TB) *node.Node {
	n := must(node.New(node.Config{Listen: []string{"127.0.0.1:0"}}))
	t.Cleanup(func() { _ = n.Close() })
	return n
}

func newServer(t testing.TB, origins ...string) *Server {
	s := must(Listen(newNode(t), Config{Token: token, Origins: origins}))
	t.Cleanup(s.Close)
	return s
}

type game struct {
	t       testing.TB
	packed  bool
	socket  net.Conn
	write   func([]byte) error
	read    func() ([]byte, error)
	pending []object // events that were passed over
}

func dial(t testing.TB, s *Server, framing string) *game {
	g := &game{t: t, packed: strings.HasSuffix(framing, "msgpack")}
	if strings.HasPrefix(framing, "websocket") {
		g.overWebSocket(s.Addr())
	} else {
		g.overTCP(s.Addr())
	}
	return g
}

func (g *game) overWebSocket(addr string) {
	ws, _, err := websocket.Dial(g.t.Context(), "ws://"+addr, nil) //nolint:bodyclose // the library closes it
	if err != nil {
		g.t.Fatal(err)
	}
	g.t.Cleanup(func() { _ = ws.CloseNow() })
	kind := map[bool]websocket.MessageType{false: websocket.MessageText, true: websocket.MessageBinary}[g.packed]
	g.write = func(message []byte) error { return ws.Write(g.t.Context(), kind, message) }
	g.read = func() ([]byte, error) {
		defer time.AfterFunc(patience, func() { _ = ws.CloseNow() }).Stop()
		got, message, err := ws.Read(g.t.Context())
		if err == nil && got != kind {
			err = fmt.Errorf("got a %v", got)
		}
		return message, err
	}
}

func (g *game) overTCP(addr string) {
	g.socket = must(net.Dial("tcp", addr))
	g.t.Cleanup(func() { _ = g.socket.Close() })
	in := bufio.NewReaderSize(g.socket, 64<<10)
	g.write = func(message []byte) (err error) {
		if g.packed {
			_, err = g.socket.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(message))), message...))
		} else {
			_, err = g.socket.Write(append(message, '\n'))
		}
		return err
	}
	g.read = func() ([]byte, error) {
		_ = g.socket.SetReadDeadline(time.Now().Add(patience))
		if !g.packed {
			return in.ReadBytes('\n')
		}
		var size uint32
		if err := binary.Read(in, binary.BigEndian, &size); err != nil {
			return nil, err
		}
		message := make([]byte, size)
		_, err := io.ReadFull(in, message)
		return message, err
	}
}

func connect(t testing.TB, s *Server, framing string) *game {
	g := dial(t, s, framing)
	g.ok("hello", object{"version": 1, "token": token, "events": true})
	return g
}

func (g *game) encode(op string, fields object) []byte {
	request := object{"op": op}
	for key, value := range fields {
		request[key] = value
	}
	if g.packed {
		return must(msgpack.Marshal(request))
	}
	return must(json.Marshal(request))
}

func (g *game) sendRaw(message []byte) {
	g.t.Helper()
	if err := g.write(message); err != nil {
		g.t.Fatal(err)
	}
}

func (g *game) send(op string, fields object) { g.sendRaw(g.encode(op, fields)) }

// receive gives every number as a float64 and bytes as base64, whatever the encoding.
func (g *game) receive() (o object) {
	g.t.Helper()
	message, err := g.read()
	if err == nil && g.packed {
		var decoded map[string]any
		err = msgpack.NewDecoder(bytes.NewReader(message)).Decode(&decoded)
		message = must(json.Marshal(decoded))
	}
	if err != nil || json.Unmarshal(message, &o) != nil {
		g.t.Fatalf("read %q: %v", message, err)
	}
	return o
}

func (g *game) reply() object {
	g.t.Helper()
	for {
		o := g.receive()
		if o["event"] == nil {
			return o
		}
		g.pending = append(g.pending, o)
	}
}

func (g *game) call(op string, fields object) object {
	g.t.Helper()
	g.send(op, fields)
	return g.reply()
}

func (g *game) ok(op string, fields object) object {
	g.t.Helper()
	reply := g.call(op, fields)
	expect(g.t, reply, object{"op": op, "ok": true})
	return reply
}

func (g *game) refused(op string, fields object, code, field string) {
	g.t.Helper()
	expect(g.t, g.call(op, fields), object{"ok": false, "error.code": code, "error.field": field})
}

// await takes the first event that has the wanted values.
func (g *game) await(want object) object {
	g.t.Helper()
	for {
		if i := slices.IndexFunc(g.pending, func(o object) bool { return o.has(want) }); i >= 0 {
			found := g.pending[i]
			g.pending = slices.Delete(g.pending, i, i+1)
			return found
		}
		g.pending = append(g.pending, g.receive())
	}
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
