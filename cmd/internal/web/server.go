// Package web serves the pages that are built into the binary, to a browser on the same machine.
//
// The pages in static/ are plain ES modules and WebGL. They only draw: every judgement is made in Go.
package web

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"strings"
	"time"
)

//go:embed static
var static embed.FS

// A policy cannot name an IPv6 address, but 'self' covers a WebSocket to the page's own.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
	"connect-src 'self' ws://127.0.0.1:* ws://localhost:*; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// Some systems' registries call JavaScript plain text, which a browser will not run as a module.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
}

// Server serves one page and its API.
type Server struct {
	addr   net.Addr
	token  string
	page   string
	api    http.Handler
	http   *http.Server
	cancel context.CancelFunc
	done   chan struct{}
}

// Listen serves page, which names a file in static/, at "/", and api under "/api/". The handler sees whole paths, and
// only requests whose query has the token of URL. addr is HOST:PORT on loopback; port 0 picks a free one.
func Listen(addr, page string, api http.Handler) (*Server, error) {
	if _, err := fs.Stat(static, "static/"+page); err != nil {
		return nil, err
	}
	host, port, err := net.SplitHostPort(addr)
	if err != nil || !loopback(host) {
		return nil, fmt.Errorf("%q is not a loopback address and port; write one such as 127.0.0.1:8080", addr)
	}
	if strings.EqualFold(host, "localhost") {
		host = "127.0.0.1" // whatever a resolver would say
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	s := &Server{addr: listener.Addr(), token: rand.Text(), page: page, api: api, cancel: cancel}
	s.done = make(chan struct{})
	s.http = &http.Server{
		Handler:           http.HandlerFunc(s.serve),
		ReadHeaderTimeout: 10 * time.Second,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	go func() {
		defer close(s.done)
		_ = s.http.Serve(listener) // it returns when it is closed
	}()
	return s, nil
}

// URL returns the page's address, with the token.
func (s *Server) URL() string { return fmt.Sprintf("http://%s/?token=%s", s.addr, s.token) }

// Close stops serving, and cancels the context of every request. A handler that holds a WebSocket must close it then.
func (s *Server) Close() error {
	s.cancel()
	err := s.http.Close()
	<-s.done
	return err
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("Cache-Control", "no-store")
	// Another site can point its own name at loopback, but cannot change the Host that the browser then sends.
	host, origin := (&url.URL{Host: r.Host}).Hostname(), r.Header.Get("Origin")
	switch {
	case !loopback(host) || origin != "" && origin != "http://"+r.Host:
		http.Error(w, "only this server's own page may use it", http.StatusForbidden)
	case strings.HasPrefix(r.URL.Path, "/api/"):
		if subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(s.token)) != 1 {
			http.Error(w, "open the whole address that hitclaim printed, with its token", http.StatusForbidden)
			return
		}
		s.api.ServeHTTP(w, r)
	case r.URL.Path == "/favicon.ico":
		w.WriteHeader(http.StatusNoContent)
	case r.URL.Path == "/":
		serveFile(w, r, "/"+s.page)
	default:
		serveFile(w, r, r.URL.Path)
	}
}

func serveFile(w http.ResponseWriter, r *http.Request, name string) {
	data, err := static.ReadFile("static" + name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", contentTypes[path.Ext(name)])
	_, _ = w.Write(data) // a browser that has gone needs no answer
}

func loopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && addr.IsLoopback()
}
