package daemon

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

const scrapeTimeout = 10 * time.Second

// A monitor serves /metrics and /healthz.
type monitor struct {
	addr   string
	server *http.Server
}

// serveMonitor adds the Go and process collectors to the given ones. /healthz answers once probe has returned, so a
// probe that takes locks gives no answer from a stuck process.
func serveMonitor(addr string, probe func(), own ...prometheus.Collector) (*monitor, error) {
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("cannot serve metrics: %w", err)
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(own...)
	registry.MustRegister(collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))

	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		probe()
		_, _ = io.WriteString(w, "ok\n")
	})
	server := &http.Server{Handler: mux, ReadTimeout: scrapeTimeout, WriteTimeout: scrapeTimeout}
	go func() { _ = server.Serve(listener) }() // until close
	return &monitor{addr: listener.Addr().String(), server: server}, nil
}

func (m *monitor) close() { _ = m.server.Close() }
