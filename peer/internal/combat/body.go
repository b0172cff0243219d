package combat

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/verify/record"
)

// maxStampError is how far from the present a game's own timestamp may be. Further, and it is on some other clock.
const maxStampError = clock.Second

// body is this member's own.
type body struct {
	pose     claim.Pose   // the latest, sent or not
	givenAt  clock.Micros // when the game last gave one
	stamped  bool
	stamp    clock.Micros // the latest on any pose or shot
	nextSend clock.Micros
	killed   bool // in this round, so that the next spawn must wait
}

// Pose takes the game's pose for a frame.
func (c *Combat) Pose(now clock.Micros, given claim.Pose) error {
	p, err := c.takePose(now, given)
	if err != nil {
		return err
	}
	if !p.Alive && !c.terms.Rules.ManualRespawn && c.respawnIn(p.Time) == 0 {
		c.spawn(now, p)
		return nil
	}
	if c.takesPlace(&p) {
		c.announceBreak(now, p)
		return nil
	}
	c.body.pose, c.body.givenAt = p, now

	// The game's frames drive the ticks, so that a pose leaves the moment it is given. A frame may be up to half an
	// interval early, or a game that runs at just the pose rate would have every other frame kept back.
	switch last := c.self.History.Newest(); {
	case last == nil:
	case last.Held:
		c.body.pose.Time, c.body.nextSend = max(p.Time, last.Time+1), now
	case now < c.body.nextSend-c.terms.Rules.PoseInterval()/2 || p.Time <= last.Time:
		return nil
	}
	c.sendPose(now)
	return nil
}

// takesPlace reports whether a pose is the jump to where a round starts, which then counts as a teleport.
func (c *Combat) takesPlace(p *claim.Pose) bool {
	r, last := c.terms.Rules, &c.body.pose
	reach := (p.Time-last.Time).Seconds()*max(r.Movement.Ground(), r.Movement.Fall) + r.OriginTolerance
	return p.Alive && c.self.TakingPlace(p.Time) && p.Position.Dist(last.Position) > reach
}

// holdAfter is how long a game may give no frame before its last pose is repeated. Any sooner, and a slow game's body
// would stop and start between its frames.
const holdAfter = 100 * clock.Millisecond

// hold keeps a living body's poses coming while its game gives none. Otherwise every claim on it would soon be too old.
func (c *Combat) hold(now clock.Micros) {
	b, interval := &c.body, c.terms.Rules.PoseInterval()
	if !b.pose.Alive || now <= b.stamp || now < b.givenAt+holdAfter || now < b.nextSend-interval/4 {
		return
	}
	b.pose.Time = now
	b.pose.Velocity = geom.Vec{}
	b.pose.Held = true
	c.sendPose(now)
}

func (c *Combat) sendPose(now clock.Micros) {
	interval := c.terms.Rules.PoseInterval()
	c.body.nextSend = max(c.body.nextSend, now-interval/4) + interval
	out := c.message(wire.Message{Kind: wire.KindPose, Pose: *c.publish(now)})
	for _, m := range c.others {
		out.Acked = acked(&m.History)
		c.env.Send(m.id, out, Tick)
	}
	c.repeatPoses()
	if p := &c.body.pose; c.self.Leapt(c.terms.Rules, p) { // without it, the next shot would seem to come from elsewhere
		c.broadcast(wire.Message{Kind: wire.KindPose, Pose: *p}, Reliable)
	}
	c.checkOwnMovement(now)
}

// poseCopies is how many ticks carry each pose to a referee, which must be able to rebuild any view.
const poseCopies = 3

func (c *Combat) repeatPoses() {
	referee, newest := c.terms.Referee(), c.body.pose.Number
	for n := newest - 1; referee != 0 && n > 0 && n+poseCopies > newest; n-- {
		c.env.Send(referee, c.message(wire.Message{Kind: wire.KindPose, Pose: *c.self.History.Numbered(n)}), Tick)
	}
}

// Spawn starts a life.
func (c *Combat) Spawn(now clock.Micros, given claim.Pose) error {
	p, err := c.takePose(now, given)
	switch wait := c.respawnIn(p.Time); {
	case err != nil:
		return err
	case p.Alive:
		return claim.Errorf(claim.ErrAlive, "", "cannot spawn while alive; teleport instead")
	case wait > 0:
		return claim.Errorf(claim.ErrTooSoon, "", "cannot spawn for another %v", wait)
	}
	c.spawn(now, p)
	return nil
}

// Teleport breaks the history without ending the life.
func (c *Combat) Teleport(now clock.Micros, given claim.Pose) error {
	p, err := c.takePose(now, given)
	switch {
	case err != nil:
		return err
	case !p.Alive:
		return errDead
	}
	if err := c.checkOwnTeleport(now, &p); err != nil {
		return err
	}
	if !c.mayAnnounce(now) {
		return errTooOften
	}
	c.announceBreak(now, p)
	return nil
}

// Life returns the member's own state.
func (c *Combat) Life(now clock.Micros) (life uint32, alive bool, vitals claim.Vitals, respawnIn clock.Micros) {
	if vitals = c.self.book.Vitals; c.body.pose.Life > c.self.book.Life { // the referee has yet to hear of it
		vitals = c.fullVitals()
	}
	return c.body.pose.Life, c.body.pose.Alive, vitals, c.respawnIn(now)
}

var (
	errDead   = claim.Errorf(claim.ErrDead, "", "not alive: give a pose, or spawn, first")
	errNoBody = claim.Errorf(claim.ErrNoBody, "", "only a player has a body")
)

// takePose checks what the game gave, and adds what is counted for it.
func (c *Combat) takePose(now clock.Micros, p claim.Pose) (claim.Pose, error) {
	q := p.Orientation
	switch {
	case c.terms.Member(c.self.id).Role != claim.Player:
		return p, errNoBody
	case !inRange(p.Position):
		return p, outOfRange("position")
	case !inRange(p.Velocity):
		return p, outOfRange("velocity")
	case !claim.InRange(q.X, q.Y, q.Z, q.W):
		return p, outOfRange("orientation")
	case !claim.InRange(p.Yaw):
		return p, outOfRange("yaw")
	case !claim.InRange(p.Pitch):
		return p, outOfRange("pitch")
	case int(p.Stance) >= len(c.terms.Rules.Stances):
		return p, claim.Errorf(claim.ErrInvalid, "stance", "the rules have no stance number %d", p.Stance)
	}
	if q == (geom.Quat{}) {
		q = geom.Yaw(p.Yaw)
	}
	last := &c.body.pose
	p.Orientation, p.Held = q.Unit(), false
	p.Life, p.Breaks, p.Alive = last.Life, last.Breaks, last.Alive
	var err error
	p.Time, err = c.takeTime(now, p.Time)
	return p.Rounded(), err
}

// takeTime turns a game's timestamp into one that is neither in the future nor before anything already announced.
func (c *Combat) takeTime(now, given clock.Micros) (clock.Micros, error) {
	if given == 0 {
		given = now
	}
	if given < now-maxStampError || given > now+maxStampError {
		return 0, claim.Errorf(claim.ErrInvalid, "time_us",
			"the time is %v from the present; give one from the room's clock, or none", given-now)
	}
	if given = min(given, now); c.body.stamped {
		return max(given, c.body.stamp), nil
	}
	return given, nil
}

func (c *Combat) respawnIn(t clock.Micros) clock.Micros {
	if !c.body.killed {
		return 0
	}
	return max(0, c.self.lastBreak.Time+c.terms.Rules.Respawn-t)
}

func (c *Combat) spawn(now clock.Micros, p claim.Pose) {
	p.Life++
	p.Alive, c.body.killed = true, false
	c.announceBreak(now, p)
}

// endLife leaves the body where it is.
func (c *Combat) endLife(now clock.Micros) {
	p := c.body.pose
	p.Time, p.Alive, p.Velocity = max(now, c.body.stamp), false, geom.Vec{}
	c.announceBreak(now, p)
}

func (c *Combat) startRound(now clock.Micros) {
	if c.body.pose.Alive {
		c.endLife(now)
	}
	c.body.killed = false
}

func (c *Combat) announceBreak(now clock.Micros, p claim.Pose) {
	p.Breaks++
	if last := c.self.History.Newest(); last != nil {
		p.Time = max(p.Time, last.Time+1)
	}
	p.Held = false
	c.body.pose, c.body.givenAt = p, now
	c.broadcast(wire.Message{Kind: wire.KindBreak, Epoch: c.terms.Epoch, Pose: *c.publish(now)}, Reliable)
	c.takeBreak(now, c.self, c.terms, &c.body.pose)
}

// publish numbers the latest pose and puts it in the history, which so holds exactly what others were sent.
func (c *Combat) publish(now clock.Micros) *claim.Pose {
	p := &c.body.pose
	p.Number, p.Shots = 1, c.shots
	if last := c.self.History.Newest(); last != nil {
		p.Number = last.Number + 1
	}
	c.body.stamp, c.body.stamped = p.Time, true
	c.self.History.Add(p)
	c.env.Log(record.Record{Type: record.TypePose, At: now, Pose: *p})
	return p
}

func inRange(v geom.Vec) bool { return claim.InRange(v.X, v.Y, v.Z) }

func outOfRange(field string) error {
	return claim.Errorf(claim.ErrInvalid, field, "%s must be finite and within ±%g", field, claim.MaxCoordinate)
}
