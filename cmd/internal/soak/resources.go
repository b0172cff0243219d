package soak

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/hitclaim/hitclaim/cmd/internal/child"
	"github.com/hitclaim/hitclaim/cmd/internal/percentile"
)

// scrapeLimit gives up on a paused member.
const scrapeLimit = time.Second

// Level is what a process uses.
type Level struct {
	RSS         int64 `json:"rss_bytes"`
	Heap        int64 `json:"heap_bytes"`
	Goroutines  int64 `json:"goroutines"`
	Descriptors int64 `json:"descriptors"`
}

// Sample is a level at one time.
type Sample struct {
	At  float64 `json:"at_s"`
	PID int     `json:"pid"`
	Level
}

// Usage is what a daemon or relay used, over all its restarts. The two levels are medians, since a heap saws.
type Usage struct {
	Name     string   `json:"name"`
	Restarts int      `json:"restarts"`
	Warm     Level    `json:"warm"` // over the second fifth of play
	End      Level    `json:"end"`  // over the last fifth
	Samples  []Sample `json:"samples"`
}

type meter struct{ usage []Usage }

// sample passes over a process that is down or paused.
func (m *meter) sample(ctx context.Context, at float64, processes []*child.Process) {
	for _, p := range processes {
		if level, err := scrape(ctx, p); err == nil {
			m.add(p.Name, Sample{tenths(at), p.PID, level})
		}
	}
}

func (m *meter) add(name string, s Sample) {
	i := slices.IndexFunc(m.usage, func(u Usage) bool { return u.Name == name })
	if i < 0 {
		m.usage = append(m.usage, Usage{Name: name, Samples: []Sample{s}})
		return
	}
	u := &m.usage[i]
	if u.Samples[len(u.Samples)-1].PID != s.PID {
		u.Restarts++
	}
	u.Samples = append(u.Samples, s)
}

func (m *meter) report(played float64) []Usage {
	report := []Usage{}
	for _, u := range m.usage {
		u.Warm, u.End = median(u.Samples, 0.2*played, 0.4*played), median(u.Samples, 0.8*played, played)
		report = append(report, u)
	}
	return report
}

// median is that of the samples between two times. If there are none, the next one or the last stands for them.
func median(samples []Sample, from, to float64) Level {
	for len(samples) > 1 && samples[0].At < from {
		samples = samples[1:]
	}
	for len(samples) > 1 && samples[len(samples)-1].At > to {
		samples = samples[:len(samples)-1]
	}
	of := func(field func(Sample) int64) int64 {
		var values []int64
		for _, s := range samples {
			values = append(values, field(s))
		}
		return percentile.Of(values, percentile.Above(percentile.Median))
	}
	return Level{
		RSS:         of(func(s Sample) int64 { return s.RSS }),
		Heap:        of(func(s Sample) int64 { return s.Heap }),
		Goroutines:  of(func(s Sample) int64 { return s.Goroutines }),
		Descriptors: of(func(s Sample) int64 { return s.Descriptors }),
	}
}

func scrape(ctx context.Context, p *child.Process) (Level, error) {
	ctx, cancel := context.WithTimeout(ctx, scrapeLimit)
	defer cancel()
	m, err := p.Scrape(ctx)
	return Level{
		RSS: int64(m["process_resident_memory_bytes"]), Heap: int64(m["go_memstats_heap_inuse_bytes"]),
		Goroutines: int64(m["go_goroutines"]), Descriptors: int64(m["process_open_fds"]),
	}, err
}

func tenths(x float64) float64 { return math.Round(10*x) / 10 }
