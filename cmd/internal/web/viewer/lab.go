package viewer

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"sync"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/lab"
	"github.com/hitclaim/hitclaim/cmd/internal/web"
)

// LabPage is the file that Lab's API serves.
const LabPage = "lab.html"

const (
	runShots  = 200
	overshoot = 1.25 // a pellet is drawn this many times as far as the target
)

type labChoices struct {
	Modes     []rules.Mode   `json:"modes"`
	Movements []lab.Movement `json:"movements"`
}

type labRun struct {
	Stances []web.Stance `json:"stances"`
	Shots   []labShot    `json:"shots"`
}

type labShot struct {
	lab.Shot
	Picture  picture `json:"picture"`
	Sentence string  `json:"sentence"`
}

type labRate struct {
	Mismatches int `json:"mismatches"`
	Shots      int `json:"shots"`
}

// Lab returns the API of the lab's page. Its shots and rate take mode, movement, past_cap, and ping and jitter in ms.
func Lab() http.Handler {
	var turn sync.Mutex // one run at a time, however fast the sliders move
	playing := func(answer func(http.ResponseWriter, lab.Setup, []lab.Shot)) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			turn.Lock()
			defer turn.Unlock()
			setup, err := parseSetup(r.URL.Query())
			var shots []lab.Shot
			if err = cmp.Or(err, r.Context().Err()); err == nil {
				shots, err = lab.Shots(setup, runShots)
			}
			if err != nil {
				http.Error(w, err.Error(), http.StatusBadRequest)
				return
			}
			answer(w, setup, shots)
		}
	}
	mux := http.NewServeMux()
	mux.Handle("GET /api/shots", playing(writeRun))
	mux.Handle("GET /api/rate", playing(writeRate))
	mux.HandleFunc("GET /api/choices", func(w http.ResponseWriter, _ *http.Request) {
		web.WriteJSON(w, labChoices{lab.Modes(), lab.Movements()})
	})
	return mux
}

func parseSetup(query url.Values) (s lab.Setup, err error) {
	s = lab.Setup{Mode: rules.Mode(query.Get("mode")), Movement: lab.Movement(query.Get("movement")), Seed: 1}
	for name, field := range map[string]*clock.Micros{"ping": &s.Ping, "jitter": &s.Jitter} {
		millis, err := strconv.ParseUint(query.Get(name), 10, 16)
		if err != nil {
			return s, fmt.Errorf("%s must be a whole number of milliseconds", name)
		}
		*field = clock.Micros(millis) * clock.Millisecond
	}
	if s.Rules, err = lab.Rules("past_cap=" + cmp.Or(query.Get("past_cap"), string(rules.Rejudge))); err != nil {
		return s, err
	}
	return s.Filled()
}

func writeRate(w http.ResponseWriter, _ lab.Setup, shots []lab.Shot) {
	rate := labRate{Shots: len(shots)}
	for i := range shots {
		if shots[i].Mismatch {
			rate.Mismatches++
		}
	}
	web.WriteJSON(w, rate)
}

func writeRun(w http.ResponseWriter, setup lab.Setup, shots []lab.Shot) {
	run := labRun{Stances: web.Stances(setup.Rules)}
	for i := range shots {
		s := &shots[i]
		run.Shots = append(run.Shots, labShot{*s, labPicture(setup.Rules, s), sentence(setup.Mode, s)})
	}
	web.WriteJSON(w, run)
}

func labPicture(r *rules.Rules, s *lab.Shot) picture {
	p := picture{Origin: s.Origin, Cited: &s.Drawn.Body}
	if s.Timed {
		p.Judged = &s.Judged.Body
	}
	for i, direction := range s.Pellets {
		ray := geom.Ray{Origin: s.Origin, Direction: direction}
		p.Pellets = append(p.Pellets, pellet{
			End:     ray.At(overshoot * s.Origin.Dist(s.Drawn.Position)),
			Seen:    strikeOn(r, p.Cited, s.Seen[i], ray),
			Applied: strikeOn(r, p.Judged, s.Applied[i], ray),
			Refused: s.Outcome == claim.Refused,
		})
	}
	return p
}
