package people

import (
	"errors"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// game is the calls of a replayed player, on an Engine or through the local API.
type game interface {
	// frame gives a pose and returns a view, which is good until the next but one.
	frame(claim.Pose) (claim.View, error)
	spawn(claim.Pose) error
	teleport(claim.Pose) error
	die() error
	// fire cites the view before the newest, which is the one on the screen.
	fire(slot int, direction geom.Vec) error
}

// player plays one person's track.
type player struct {
	*track
	game   game
	rules  *rules.Rules
	others map[claim.MemberID]*track

	played int // the last row
	alive  bool
	view   claim.View

	shots, tooSoon int
	err            error // the first
}

func (p *player) check(err error) {
	if p.err == nil {
		p.err = err
	}
}

// play is one frame, at a time of the recording. It does all that the person did since the last.
func (p *player) play(at clock.Micros) {
	pose, last := p.pose(at), p.index(at)
	var (
		died, leapt bool
		shots       []*row
	)
	for i := p.played + 1; i <= last; i++ {
		died = died || !p.rows[i].alive
		leapt = leapt || p.leapt(i)
		if p.rows[i].fired != "" {
			shots = append(shots, &p.rows[i])
		}
	}
	p.played = last
	if p.alive && died {
		p.check(p.game.die())
		p.alive = false
	}
	switch {
	case !p.alive && p.rows[last].alive:
		p.check(p.game.spawn(pose))
		p.alive = true
	case p.alive && leapt:
		p.check(p.game.teleport(pose))
	}

	screen := p.view
	view, err := p.game.frame(pose)
	p.check(err)
	p.view = view
	for _, shot := range shots {
		if p.alive && screen != nil {
			p.fire(shot, &pose, screen)
		}
	}
}

func (p *player) fire(shot *row, pose *claim.Pose, screen claim.View) {
	p.shots++
	err := p.game.fire(slices.Index(p.rules.Loadout, shot.fired), p.aim(shot, pose, screen))
	if errors.Is(err, claim.ErrTooSoon) {
		p.tooSoon++
	} else {
		p.check(err)
	}
}

// aim returns a direction that is as far off the drawn target as the person's was off the recorded one. The target is
// whoever the person aimed nearest to.
func (p *player) aim(shot *row, pose *claim.Pose, screen claim.View) geom.Vec {
	recorded := geom.Direction(shot.yaw, shot.pitch)
	aim, nearest := recorded, 0.0
	for _, drawn := range screen {
		line := p.others[drawn.Member].pose(shot.at).Position.Sub(shot.feet)
		if near := line.Unit().Dot(recorded); drawn.Alive && near > nearest {
			off := recorded.Scale(line.Len()).Sub(line)
			aim, nearest = drawn.Position.Sub(pose.Position).Add(off), near
		}
	}
	return aim
}
