package sidecar

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/coder/websocket"

	"github.com/hitclaim/hitclaim/peer/sidecar/internal/codec"
)

const maxHTTPHeader = 32 << 10 // bytes; a browser sends the cookies of every server on localhost

func (s *Server) upgrade(socket *net.TCPConn, in *bufio.Reader) (framing, error) {
	w := &handshake{socket: socket, in: bufio.NewReader(io.LimitReader(in, maxHTTPHeader)), header: http.Header{}}
	r, err := http.ReadRequest(w.in)
	if err != nil {
		http.Error(w, "not a WebSocket request", http.StatusBadRequest)
		return nil, err
	}
	if origin := r.Header.Get("Origin"); !s.allows(origin) {
		err := fmt.Errorf("pages from %.200q may not connect; to allow them, give the daemon that origin", origin)
		http.Error(w, err.Error(), http.StatusForbidden)
		return nil, err
	}
	// The library's own check trusts any origin that matches the Host header, which DNS rebinding arranges.
	ws, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return nil, err
	}
	ws.SetReadLimit(-1) // the library's limit would end the connection
	return webSocket{ws}, nil
}

// allows passes a request with no origin, which no browser makes.
func (s *Server) allows(origin string) bool {
	if u, err := url.Parse(origin); origin == "" || err == nil && isLoopback(u.Hostname()) {
		return true
	}
	return slices.ContainsFunc(s.config.Origins, func(allowed string) bool {
		return allowed == "*" || strings.EqualFold(strings.TrimSuffix(allowed, "/"), origin)
	})
}

// handshake is the http.ResponseWriter for a connection's one request.
type handshake struct {
	socket net.Conn
	in     *bufio.Reader
	header http.Header
}

func (h *handshake) Header() http.Header { return h.header }

func (h *handshake) WriteHeader(status int) {
	head := bytes.NewBufferString(fmt.Sprintf("HTTP/1.1 %d %s\r\n", status, http.StatusText(status)))
	_ = h.header.Write(head)
	head.WriteString("\r\n")
	_, _ = head.WriteTo(h.socket) // the next read fails too
}

func (h *handshake) Write(body []byte) (int, error) { return h.socket.Write(body) }

func (h *handshake) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	return h.socket, bufio.NewReadWriter(h.in, bufio.NewWriter(h.socket)), nil
}

// webSocket carries JSON in text messages and msgpack in binary ones. The socket's deadlines bound its calls.
type webSocket struct{ conn *websocket.Conn }

func (w webSocket) read(into *bytes.Buffer) (codec.Encoding, error) {
	kind, message, err := w.conn.Reader(context.Background())
	if err != nil {
		return codec.JSON, err
	}
	encoding := codec.JSON
	if kind == websocket.MessageBinary {
		encoding = codec.Msgpack
	}
	if size, err := into.ReadFrom(io.LimitReader(message, MaxMessage+1)); err != nil || size <= MaxMessage {
		return encoding, err
	}
	if _, err := io.Copy(io.Discard, message); err != nil {
		return encoding, err
	}
	return encoding, errTooLong
}

func (w webSocket) write(e codec.Encoding, message []byte) error {
	kind := websocket.MessageText
	if e == codec.Msgpack {
		kind = websocket.MessageBinary
	}
	return w.conn.Write(context.Background(), kind, message)
}

func (w webSocket) finish() { _ = w.conn.Close(websocket.StatusNormalClosure, "") }
