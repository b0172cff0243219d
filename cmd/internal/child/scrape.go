package child

import (
	"bufio"
	"context"
	"net"
	"net/http"
	"strconv"
	"strings"
)

// Scrape returns the metrics of a process that serves them, each under its name and labels as they are printed.
func (p *Process) Scrape(ctx context.Context) (map[string]float64, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+p.Metrics+"/metrics", nil)
	if err != nil {
		return nil, err
	}
	dial := func(ctx context.Context, network, address string) (conn net.Conn, err error) {
		err = p.Network.Do(func() (err error) {
			conn, err = new(net.Dialer).DialContext(ctx, network, address)
			return err
		})
		return conn, err
	}
	// Compression would cost the process a megabyte of the heap that is being measured.
	transport := &http.Transport{DialContext: dial, DisableKeepAlives: true, DisableCompression: true}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }() // it was only read
	metrics, lines := map[string]float64{}, bufio.NewScanner(response.Body)
	for lines.Scan() {
		name, text, _ := strings.Cut(lines.Text(), " ")
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			metrics[name] = value
		}
	}
	return metrics, lines.Err()
}
