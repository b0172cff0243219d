package people

import (
	"compress/gzip"
	"encoding/csv"
	"math"
	"os"
	"slices"
	"sort"
	"strconv"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/testenv"
)

var recordings = []string{"qw_duel", "qw_4on4"}

// quakeRules change only what describes the game. Every limit on claims is the default. The recording says who dies.
func quakeRules(t *testing.T) *rules.Rules {
	t.Helper()
	r, err := rules.Load("testdata/quake.toml")
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// longestStep is the most units between two rows of a player who has not teleported.
const longestStep = 100

// row is one player at one moment, in hitclaim's coordinates.
type row struct {
	at         clock.Micros
	feet       geom.Vec
	yaw, pitch float64
	alive      bool
	fired      string // the weapon, if any
}

// track is one player's rows.
type track struct {
	name string
	rows []row
}

func load(t *testing.T, name string) (tracks []*track) {
	t.Helper()
	file, err := os.Open(testenv.Data(t, "play/"+name+".csv.gz"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	text, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	lines, err := csv.NewReader(text).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range lines[1:] {
		field := func(name string) string { return line[slices.Index(lines[0], name)] }
		number := func(name string) float64 {
			n, err := strconv.ParseFloat(field(name), 64)
			if err != nil {
				t.Fatal(err)
			}
			return n
		}
		const degree = math.Pi / 180
		r := row{
			at:   clock.Micros(math.Round(number("time") * 1e6)),
			feet: geom.Vec{X: number("x"), Y: number("z") - 24, Z: -number("y")},
			yaw:  (number("yaw") - 90) * degree, pitch: -math.Remainder(number("pitch"), 360) * degree,
			alive: field("alive") == "1",
		}
		if field("fired") == "1" {
			r.fired = field("weapon")
		}
		i := slices.IndexFunc(tracks, func(t *track) bool { return t.name == field("player") })
		if i < 0 {
			i, tracks = len(tracks), append(tracks, &track{name: field("player")})
		}
		tracks[i].rows = append(tracks[i].rows, r)
	}
	return tracks
}

func (t *track) length() clock.Micros { return t.rows[len(t.rows)-1].at }

// index returns that of the last row at or before a time.
func (t *track) index(at clock.Micros) int {
	return max(0, sort.Search(len(t.rows), func(i int) bool { return t.rows[i].at > at })-1)
}

// leapt reports whether the player did not move to a row from the one before, but teleported or spawned.
func (t *track) leapt(i int) bool {
	return t.rows[i].feet.Dist(t.rows[i-1].feet) > longestStep || t.rows[i].alive != t.rows[i-1].alive
}

func (t *track) pose(at clock.Micros) claim.Pose {
	i := t.index(at)
	from := &t.rows[i]
	p := claim.Pose{Body: claim.Body{Position: from.feet}, Yaw: from.yaw, Pitch: from.pitch}
	if i+1 < len(t.rows) && !t.leapt(i+1) && at >= from.at {
		to := &t.rows[i+1]
		p.Velocity = to.feet.Sub(from.feet).Scale(1 / (to.at - from.at).Seconds())
		p.Position = p.Position.Add(p.Velocity.Scale((at - from.at).Seconds()))
	}
	return p
}
