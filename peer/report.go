package peer

import (
	"cmp"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/combat/track"
	"github.com/hitclaim/hitclaim/peer/internal/room"
	"github.com/hitclaim/hitclaim/verify/record"
)

// Report is what a game's own hit registration made of one shot at one target.
type Report struct {
	Shooter claim.MemberID // 0: the body that the Game acts for
	Shot    uint64         // its number; or 0, to name it by Tag
	Tag     uint32
	ByTag   bool           // needed only if Tag is 0
	Target  claim.MemberID // 0: the shot hit nobody
	Damage  float64        // before armour
}

// Report writes a result in the log, for `hitclaim tune` to compare with the claims, and does nothing else. One member
// should make it, whichever knows the result.
func (g *Game) Report(r Report) error {
	return g.forBody(func(e *Engine, now clock.Micros, own *track.Own) error {
		shooter := cmp.Or(r.Shooter, own.ID.Field())
		switch {
		case (r.Shot == 0) == (r.Tag == 0 && !r.ByTag):
			return claim.Errorf(claim.ErrInvalid, "shot", "give either the shot's number or the tag that it was fired with")
		case !e.combat.Track.Knows(shooter):
			return room.NoMember("shooter", shooter)
		case r.Target != 0 && !e.combat.Track.Knows(r.Target):
			return room.NoMember("target", r.Target)
		case shooter == own.ID.Field() && r.Shot > own.Shots:
			return claim.Errorf(claim.ErrInvalid, "shot", "shot %d has not been fired", r.Shot)
		case r.Damage < 0 || !claim.InRange(r.Damage):
			return claim.Errorf(claim.ErrInvalid, "damage", "damage must be from 0 to %g", claim.MaxCoordinate)
		case r.Damage > 0 && r.Target == 0:
			return claim.Errorf(claim.ErrInvalid, "target", "damage needs a target")
		case !e.config.Log:
			return claim.Errorf(claim.ErrForbidden, "", "this member keeps no log, so a report would go nowhere")
		}
		shot := claim.Shot{Shooter: shooter, Number: r.Shot, Tag: r.Tag}
		e.log(record.Record{Type: record.TypeReport, At: now, Shot: shot, Member: r.Target, Damage: claim.Points(r.Damage)})
		return nil
	})
}
