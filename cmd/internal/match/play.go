package match

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// play lets the players fight while the stage runs. It returns once the stage has mended what it broke.
func (m *match) play(ctx context.Context) (Ending, time.Duration, error) {
	began, over, failed := time.Now(), make(chan struct{}), make(chan struct{})
	m.progress.phase(fmt.Sprintf("playing for %v in %s mode", m.Duration, m.Rules.Mode))
	var (
		stage    sync.WaitGroup
		stageErr error
	)
	stage.Go(func() {
		if stageErr = m.Stage.Run(ctx, &Room{m}, over); stageErr != nil {
			close(failed)
		}
	})
	ended, err := m.keepTime(ctx, failed)
	played := time.Since(began)
	close(over)
	if stage.Wait(); stageErr != nil {
		ended = Failed
	}
	return ended, played, errors.Join(err, stageErr)
}

// keepTime makes the swaps and kills the host, until play ends. A swap that finds no host is tried again.
func (m *match) keepTime(ctx context.Context, failed <-chan struct{}) (Ending, error) {
	began, mode, swaps := time.Now(), m.Rules.Mode, m.Swaps
	toKill := m.KillHost > 0
	for {
		played := time.Since(began)
		if toKill && played >= m.KillHost {
			toKill = false
			(&Room{m}).Kill(0)
			m.progress.note(fmt.Sprintf("killed the host, %s, at %v; the others miss it after 10 s",
				m.Name(0), played.Round(pollInterval)))
		}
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
		case <-failed:
			return Failed, nil
		case <-m.gameFault.found:
			return Failed, nil
		case p := <-m.deaths:
			return Failed, p.mourn()
		case <-ctx.Done():
			return Interrupted, nil
		}
	}
}
