package bench

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim/geom"
)

// skeleton is the joints and clips of a .glb file whose clips are linear and made of packed floats. Scales are ignored.
type skeleton struct {
	Nodes []struct {
		Name        string
		Children    []int
		Translation geom.Vec
		Rotation    geom.Quat
	}
	Animations []clip
	Accessors  []struct {
		BufferView, ByteOffset, Count int
		Type                          string
	}
	BufferViews []struct{ ByteOffset int }

	data []byte
}

type clip struct {
	Name     string
	Channels []struct {
		Sampler int
		Target  struct {
			Node int
			Path string
		}
	}
	Samplers []struct{ Input, Output int }
}

// joint is where a node is.
type joint struct {
	at   geom.Vec
	turn geom.Quat
}

func loadSkeleton(tb testing.TB, path string) *skeleton {
	tb.Helper()
	const header, chunkHeader = 12, 8
	file, err := os.ReadFile(path)
	check(tb, err)
	end := header + chunkHeader + int(binary.LittleEndian.Uint32(file[header:]))
	s := &skeleton{data: file[end+chunkHeader:]}
	check(tb, json.Unmarshal(file[header+chunkHeader:end], s))
	return s
}

// element returns one of an accessor's numbers, vectors or rotations.
func (s *skeleton) element(accessor, i int) (numbers [4]float64) {
	a := &s.Accessors[accessor]
	size := map[string]int{"SCALAR": 1, "VEC3": 3, "VEC4": 4}[a.Type]
	data := s.data[s.BufferViews[a.BufferView].ByteOffset+a.ByteOffset+4*size*i:]
	for k := range size {
		numbers[k] = float64(math.Float32frombits(binary.LittleEndian.Uint32(data[4*k:])))
	}
	return numbers
}

func (s *skeleton) clip(tb testing.TB, name string) *clip {
	tb.Helper()
	i := slices.IndexFunc(s.Animations, func(c clip) bool { return c.Name == name })
	if i < 0 {
		tb.Fatalf("there is no clip %s", name)
	}
	return &s.Animations[i]
}

func (s *skeleton) seconds(c *clip) (longest float64) {
	for _, sampler := range c.Samplers {
		longest = max(longest, s.element(sampler.Input, s.Accessors[sampler.Input].Count-1)[0])
	}
	return longest
}

// keys returns the two values of a sampler round a time, and how far the time is from the first to the second.
func (s *skeleton) keys(input, output int, seconds float64) (a, b [4]float64, share float64) {
	last, next := s.Accessors[input].Count-1, 0
	for next < last && s.element(input, next)[0] < seconds {
		next++
	}
	before := max(0, next-1)
	if from, to := s.element(input, before)[0], s.element(input, next)[0]; to > from {
		share = min(1, (seconds-from)/(to-from))
	}
	return s.element(output, before), s.element(output, next), share
}

// joints returns each node by its name, in the model's frame, at a time in a clip. An empty clip gives the bind pose.
func (s *skeleton) joints(c *clip, seconds float64) map[string]joint {
	local, parents := make([]joint, len(s.Nodes)), map[int]int{}
	for i, n := range s.Nodes {
		local[i] = joint{n.Translation, n.Rotation.Unit()}
		for _, child := range n.Children {
			parents[child] = i
		}
	}
	for _, channel := range c.Channels {
		sampler := c.Samplers[channel.Sampler]
		a, b, share := s.keys(sampler.Input, sampler.Output, seconds)
		switch j := &local[channel.Target.Node]; channel.Target.Path {
		case "translation":
			j.at = geom.Vec{X: a[0], Y: a[1], Z: a[2]}.Lerp(geom.Vec{X: b[0], Y: b[1], Z: b[2]}, share)
		case "rotation":
			j.turn = geom.Quat{X: a[0], Y: a[1], Z: a[2], W: a[3]}.Lerp(geom.Quat{X: b[0], Y: b[1], Z: b[2], W: b[3]}, share)
		}
	}
	placed := map[string]joint{}
	for i, j := range local {
		for up, has := parents[i]; has; up, has = parents[up] {
			j = joint{local[up].at.Add(local[up].turn.Rotate(j.at)), local[up].turn.Mul(j.turn)}
		}
		placed[s.Nodes[i].Name] = j
	}
	return placed
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
