package match

import (
	"context"
	"fmt"
	"time"
)

// play lets the bots fight, and makes the swaps. One that finds no host is tried again until play ends.
func (m *match) play(ctx context.Context) (Ending, error) {
	began, mode, swaps := time.Now(), m.Rules.Mode, m.Swaps
	m.progress.phase(fmt.Sprintf("playing for %v in %s mode", m.Duration, mode))
	for {
		played := time.Since(began)
		for len(swaps) > 0 && played >= swaps[0].At && m.set(ctx, "mode="+string(swaps[0].Mode)) != nil {
			mode, swaps = swaps[0].Mode, swaps[1:]
			m.progress.phase(fmt.Sprintf("swapped to %s mode at %v", mode, played.Round(pollInterval)))
		}
		switch {
		case played < m.Duration:
		case len(swaps) > 0:
			return Failed, fmt.Errorf("no host took the swap to %s mode", swaps[0].Mode)
		default:
			return Completed, nil
		}
		m.progress.update(fmt.Sprintf("%v of %v, %s mode: %d hits, %d kills",
			played.Truncate(time.Second), m.Duration, mode, m.hits.Load(), m.kills.Load()))

		wait := min(pollInterval, m.Duration-played)
		if len(swaps) > 0 && swaps[0].At > played {
			wait = min(wait, swaps[0].At-played)
		}
		select {
		case <-time.After(wait):
		case <-m.Stop:
			return Interrupted, nil
		case p := <-m.deaths:
			return Failed, p.mourn()
		case <-ctx.Done():
			return Interrupted, nil
		}
	}
}
