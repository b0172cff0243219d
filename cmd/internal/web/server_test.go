package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/cmd/internal/web"
)

func TestListensOnLoopbackOnly(t *testing.T) {
	for _, addr := range []string{":0", "0.0.0.0:0", "[::]:0", "example.invalid:0", "127.0.0.1", ""} {
		if _, err := web.Listen(addr, "lab.html", nil); err == nil || !strings.Contains(err.Error(), "loopback") {
			t.Errorf("%q: %v", addr, err)
		}
	}
}

func TestAnswersOnlyItsOwnPage(t *testing.T) {
	server, err := web.Listen("localhost:0", "lab.html", http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = server.Close() }()
	page, _ := url.Parse(server.URL())
	own, api := "http://"+page.Host, "/api/any?"+page.RawQuery
	for _, c := range []struct {
		path, host, origin string
		want               int
	}{
		{path: "/", want: http.StatusOK},
		{path: "/view/lab.js", want: http.StatusOK},
		{path: "/favicon.ico", want: http.StatusNoContent},
		{path: "/view", want: http.StatusNotFound},
		{path: "/package.json", want: http.StatusNotFound},
		{path: api, origin: own, want: http.StatusOK},
		{path: "/api/any", want: http.StatusForbidden},
		{path: api + "x", want: http.StatusForbidden},
		{path: api, origin: "http://127.0.0.1:1", want: http.StatusForbidden},
		{path: api, origin: "null", want: http.StatusForbidden},
		{path: api, host: "example.invalid", want: http.StatusForbidden},
		{path: "/", host: "127.0.0.1.example.invalid", want: http.StatusForbidden},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, own+c.path, nil)
		request.Host = c.host
		request.Header.Set("Origin", c.origin)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
		if policy := response.Header.Get("Content-Security-Policy"); response.StatusCode != c.want || policy == "" {
			t.Errorf("%+v: status %d, policy %q", c, response.StatusCode, policy)
		}
	}
}
