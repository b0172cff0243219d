package match

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// settleLimit leaves time for the room to give up on two silent hosts in turn, and then to settle.
const settleLimit = 45 * time.Second

// settle turns damage off, and waits until each living player has had its last claim answered.
func (m *match) settle(ctx context.Context, ended Ending) error {
	m.closing.Store(true)
	ctx, cancel := context.WithTimeout(ctx, settleLimit)
	defer cancel()
	m.progress.phase("waiting for the last verdicts" + map[Ending]string{
		Interrupted: "; interrupt again to end at once",
		Failed:      "; a member that has gone is missed after 10 s",
	}[ended])
	var host *player
	for {
		var waiting []string
		for _, p := range m.players() {
			if !p.Dead() && !p.left.Load() && !p.settled.Load() {
				waiting = append(waiting, p.Name)
			}
		}
		if len(waiting) == 0 {
			return nil
		}
		if host == nil || host.Dead() { // it may have died before the others heard
			host = m.set(ctx, "damage=false")
		}
		select {
		case <-time.After(pollInterval):
		case <-ctx.Done():
			return fmt.Errorf("the match did not settle within %v at %s", settleLimit, strings.Join(waiting, ", "))
		}
	}
}
