package soak

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"
)

const (
	silencePoll = 50 * time.Millisecond
	// hostLimit leaves time for the room to give up on two silent hosts in turn.
	hostLimit = 30 * time.Second
)

// disturb follows the schedule. The end of playing cuts a fault short, and it is then mended under ctx.
func (s *stage) disturb(ctx, playing context.Context) error {
	if !s.Chaos {
		return nil
	}
	var late float64 // mending takes time, and must not eat the pause before the next fault
	for _, f := range schedule(s.Config) {
		if f.At+late+f.For > calmFrom(s.Duration) || !sleep(playing, seconds(f.At+late-s.now())) {
			break
		}
		began := s.now()
		s.room.Say(fmt.Sprintf("%.1fs: %v", began, f))
		err := s.inject(ctx, playing, f)
		late = s.now() - (f.At + f.For)
		f.At, f.For = tenths(began), tenths(s.now()-began)
		if s.faults = append(s.faults, f); err != nil {
			return err
		}
	}
	return nil
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

func (s *stage) inject(ctx, playing context.Context, f Fault) error {
	switch f.Kind {
	case KillRelay:
		if err := s.deadRelay(); err != nil {
			return err
		}
		s.killRelay(f.index)
		s.failovers = append(s.failovers, s.longestSilence(playing, seconds(f.For)))
		return s.startRelay(ctx, f.index)
	case FlushNAT:
		return s.net.nats[f.index].FlushConntrack()
	case CutLink, BurstLoss:
		if err := s.net.lose(f.index, cmp.Or(f.LossPct, 100)); err != nil {
			return err
		}
		sleep(playing, seconds(f.For))
		return s.net.mend(f.index)
	case PauseMember:
		resume := s.room.Pause(f.index)
		sleep(playing, seconds(f.For))
		resume()
		return nil
	case KillMember:
		s.room.Kill(f.index)
		sleep(playing, seconds(f.For))
		return s.room.Restart(ctx, f.index)
	default:
		for began := time.Now(); !s.room.Set(playing, f.Setting) && sleep(playing, checkInterval); {
			if time.Since(began) > hostLimit {
				return fmt.Errorf("no host took the setting %s in %v", f.Setting, hostLimit)
			}
		}
		return nil
	}
}

// longestSilence watches every link for a while, and returns milliseconds. It can be short by the time between polls.
func (s *stage) longestSilence(ctx context.Context, watch time.Duration) (longest float64) {
	for began := time.Now(); time.Since(began) < watch && sleep(ctx, silencePoll); {
		for _, view := range s.views(ctx) {
			for _, link := range view.Links {
				longest = max(longest, link.Silence.Millis())
			}
		}
	}
	return math.Round(longest)
}
