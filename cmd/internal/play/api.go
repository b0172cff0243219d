package play

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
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
	HoldFire  bool         `json:"hold_fire"`
	// Meshes has, by kind of body, the triangles that it carries: nine numbers each, in the body's own frame.
	Meshes map[string][]float32 `json:"meshes"`
}

func (m *Match) carriedMeshes() map[string][]float32 {
	meshes := map[string][]float32{}
	for _, kind := range m.config.Rules.Bodies {
		mesh := level.Moved{Carried: m.scene.Carried(kind.Name), Orientation: geom.Yaw(0)}
		if mesh.Carried == nil {
			continue
		}
		for triangle := range mesh.Triangles() {
			for _, p := range triangle {
				meshes[kind.Name] = append(meshes[kind.Name], float32(p.X), float32(p.Y), float32(p.Z))
			}
		}
	}
	return meshes
}

// orders are what the page asks of the bots.
type orders struct {
	HoldFire bool `json:"hold_fire"`
}

// Handler serves the page's /api/. It gives out the local API's token, so it belongs behind web.Listen.
func (m *Match) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/setup", func(w http.ResponseWriter, _ *http.Request) {
		web.WriteJSON(w, setup{
			m.api.Addr(), m.token, m.spawns, m.presentLink(), worstLink, m.holdFire.Load(), m.carriedMeshes(),
		})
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
	mux.HandleFunc("POST /api/bots", func(w http.ResponseWriter, r *http.Request) {
		given, err := readObject[orders](http.MaxBytesReader(w, r.Body, maxRequest), "hold_fire as true or false")
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		m.holdFire.Store(given.HoldFire)
		web.WriteJSON(w, given)
	})
	return mux
}

// readLink takes a field that is left out as 0.
func readLink(body io.Reader) (Link, error) {
	link, err := readObject[Link](body, "the numbers ping_ms, jitter_ms and loss_percent")
	if err != nil {
		return Link{}, err
	}
	return link, link.Validate()
}

// readObject refuses anything but one object with no unknown field. Its error describes the fields as given.
func readObject[T any](body io.Reader, fields string) (zero T, err error) {
	var object *T
	decoder := json.NewDecoder(body)
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&object)
	if errors.As(err, new(*http.MaxBytesError)) {
		return zero, fmt.Errorf("a request is at most %d bytes", maxRequest)
	}
	if _, rest := decoder.Token(); err != nil || object == nil || !errors.Is(rest, io.EOF) {
		return zero, errors.New("give one JSON object, with " + fields)
	}
	return *object, nil
}
