package play

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/hitclaim/hitclaim/cmd/internal/web"
)

// Page is the file that package web serves for a match.
const Page = "play.html"

const maxRequest = 1 << 10 // bytes

// setup is what a game would know of its own accord, and the local API does not tell.
type setup struct {
	API       string       `json:"api"`
	Token     string       `json:"token"`
	Spawns    [][3]float64 `json:"spawns"`
	Link      Link         `json:"link"`
	WorstLink Link         `json:"worst_link"`
}

// Handler serves the page's /api/. It gives out the local API's token, so it belongs behind web.Listen.
func (m *Match) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/setup", func(w http.ResponseWriter, _ *http.Request) {
		web.WriteJSON(w, setup{m.api.Addr(), m.token, m.spawns, m.presentLink(), worstLink})
	})
	mux.HandleFunc("GET /api/level", func(w http.ResponseWriter, _ *http.Request) { web.WriteScene(w, m.scene) })
	mux.HandleFunc("POST /api/link", func(w http.ResponseWriter, r *http.Request) {
		link, err := readLink(http.MaxBytesReader(w, r.Body, maxRequest))
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		m.setLink(link)
		web.WriteJSON(w, link)
	})
	return mux
}

// readLink takes a field that is left out as 0.
func readLink(body io.Reader) (Link, error) {
	var link *Link
	decoder := json.NewDecoder(body)
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&link)
	if errors.As(err, new(*http.MaxBytesError)) {
		return Link{}, fmt.Errorf("a request is at most %d bytes", maxRequest)
	}
	if _, rest := decoder.Token(); err != nil || link == nil || !errors.Is(rest, io.EOF) {
		return Link{}, errors.New("give one JSON object, with the numbers ping_ms, jitter_ms and loss_percent")
	}
	return *link, link.Validate()
}
