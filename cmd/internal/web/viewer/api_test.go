package viewer_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/cmd/internal/cheat"
	"github.com/hitclaim/hitclaim/cmd/internal/simulate"
	"github.com/hitclaim/hitclaim/cmd/internal/web/viewer"
)

func call(api http.Handler, path string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	api.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/api/"+path, nil))
	return w
}

func TestLabRefusesBadSetups(t *testing.T) {
	for _, query := range []string{
		"",
		"mode=victim&movement=still&ping=-1&jitter=0",
		"mode=victim&movement=still&ping=60000&jitter=0",
		"mode=guess&movement=still&ping=0&jitter=0",
		"mode=victim&movement=still&ping=0&jitter=0&past_cap=never",
	} {
		if w := call(viewer.Lab(), "shots?"+query); w.Code != http.StatusBadRequest {
			t.Errorf("%q: status %d", query, w.Code)
		}
	}
}

func TestOnlyThePinnedLevelIsDrawn(t *testing.T) {
	floor := func(size float64) *level.Level {
		corners := level.Triangle{geom.Vec{X: -size, Z: size}, geom.Vec{X: size, Z: size}, geom.Vec{Z: -size}}
		l, err := level.New("floor", []level.Mesh{{Triangles: []level.Triangle{corners}}})
		must(t, err)
		return l
	}
	dir := record(t, simulate.Match{Seed: 1, Peers: 2, Duration: clock.Second, Level: floor(40)})
	if _, err := viewer.Open(dir, floor(41)); err == nil || !strings.Contains(err.Error(), floor(40).Hash()) {
		t.Errorf("with another level: %v", err)
	}
	arena := record(t, simulate.Match{Seed: 1, Peers: 2, Duration: clock.Second, Level: level.Arena()})
	if _, err := viewer.Open(arena, floor(40)); err == nil || !strings.Contains(err.Error(), "leave out --map") {
		t.Errorf("with a level, on the arena: %v", err)
	}
	m, err := viewer.Open(dir, nil)
	must(t, err)
	if call(m.API(), "level?i=0").Body.Len() != 0 || !strings.Contains(fmt.Sprint(m.Warnings), "--map") {
		t.Errorf("with no level given, one is drawn, or the warnings are %q", m.Warnings)
	}
	m, err = viewer.Open(dir, floor(40))
	must(t, err)
	if n := call(m.API(), "level?i=0").Body.Len(); n != 9*4 || strings.Contains(fmt.Sprint(m.Warnings), "--map") {
		t.Errorf("with its level: %d bytes, and warnings %q", n, m.Warnings)
	}
	for _, path := range []string{"level?i=9", "reel?i=-1", "shot?i=99999", "story"} {
		if w := call(m.API(), path); w.Code != http.StatusNotFound {
			t.Errorf("%s: status %d", path, w.Code)
		}
	}
}

func TestForgedClaimsCanBeDrawn(t *testing.T) {
	for _, kind := range []cheat.Kind{cheat.Phantom, cheat.Inflate, cheat.Silent} {
		dir := record(t, simulate.Match{Seed: 1, Peers: 3, Duration: 6 * clock.Second, Cheat: kind})
		m, err := viewer.Open(dir, nil)
		must(t, err)
		var overview struct{ Claims []struct{ Outcome string } }
		must(t, json.Unmarshal(call(m.API(), "match").Body.Bytes(), &overview))
		if len(overview.Claims) == 0 {
			t.Errorf("%s: no claims", kind)
		}
		for i, c := range overview.Claims {
			if w := call(m.API(), fmt.Sprint("shot?i=", i)); w.Code != http.StatusOK {
				t.Errorf("%s, claim %d: %s", kind, i, w.Body)
			} else if c.Outcome != "refused" && strings.Contains(w.Body.String(), `"refused":true`) ||
				c.Outcome == "refused" && strings.Contains(w.Body.String(), `"refused":false`) {
				t.Errorf("%s, claim %d is %s, but drawn as %s", kind, i, c.Outcome, w.Body)
			}
		}
	}
}

func TestHugeCoordinatesAreNoServerError(t *testing.T) {
	for _, key := range []string{"origin", "direction", "position", "orientation"} {
		dir := record(t, simulate.Match{Seed: 1, Peers: 3, Duration: 4 * clock.Second})
		paths, err := filepath.Glob(filepath.Join(dir, "*"))
		must(t, err)
		first := regexp.MustCompile(`("` + key + `":\[)[^,]+`)
		for _, path := range paths {
			data, err := os.ReadFile(path)
			must(t, err)
			must(t, os.WriteFile(path, first.ReplaceAll(data, []byte("${1}1e308")), 0o600))
		}
		m, err := viewer.Open(dir, nil)
		must(t, err)
		for _, path := range []string{"match", "reel?i=0", "shot?i=0", "story?i=0"} {
			if w := call(m.API(), path); w.Code != http.StatusOK {
				t.Errorf("%s, %s: %s", key, path, w.Body)
			}
		}
	}
}
