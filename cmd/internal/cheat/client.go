package cheat

import (
	"cmp"
	"sync"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/peer/tamper"
)

const ms = clock.Millisecond

// Options vary a cheat, for measuring it. The zero value is what --cheat runs.
type Options struct {
	Reach clock.Micros // how far backtrack goes back; 0: 200 ms
	// Frame is how long backtrack makes its frames seem, by giving few poses; 0: as long as they are.
	Frame clock.Micros
	// Unannounced has blink move by a plain pose, and not by a teleport.
	Unannounced bool
	Excuse      claim.Reason // that deny gives; empty: geometry
	// Forged, if set, is told of each claim that an honest client would not have sent so. It must not call the Game.
	Forged func(Forgery)
}

// Forgery is the truth about one claim.
type Forgery struct {
	Claim  uint64  // its number, as receivers have it
	Honest float64 // the damage that an honest client would have claimed in its place
	// By is the size of the lie. For inflate and wallshot it is the units by which the worst pellet misses or stops
	// short of its part, for nudge the units that the pose was moved, for backtrack milliseconds, and for speed the
	// metres by which it was ahead of the fastest that receivers allow. For backstab it is the metres to the target,
	// across the ground. For through it is the milliseconds that one part of another body had been in the way.
	By float64
}

// Uplink is a member's own way out to the network.
type Uplink struct {
	Usual impair.Profile
	Set   func(impair.Profile)
}

// Client is one member's modified client, in one room. Its bot calls it in place of the Game, from one goroutine, and
// its Engine calls filter from any.
type Client struct {
	*peer.Game

	kind    Kind
	options Options
	uplink  Uplink

	// Of the bot's goroutine alone.
	status  peer.Status
	now     clock.Micros // of this frame
	pose    claim.Pose
	view    claim.View   // of this frame; the bot owns its storage
	posed   bool         // in this frame
	givenAt clock.Micros // when the Engine last had a pose
	firedAt clock.Micros
	blinked *claim.Drawn // beside whom this frame's pose stands
	past    []memory
	hold    hold
	legs    legs
	ghost   ghost
	stab    stab

	// The Engine's lock is held when filter takes mu, so mu is never held over a call to the Game. The bot's goroutine
	// is the only one to write id, terms, enemies and meshes, and reads them freely.
	mu      sync.Mutex
	id      claim.MemberID
	terms   *claim.Terms
	enemies claim.View   // alive in the last view
	meshes  []claim.Mesh // that bodies carry in that view
	moved   *geom.Vec    // the origin to give the shot being fired
	taint   float64      // if not 0, every claim of a shot that is fired now is a Forgery by so much
	stream  stream
	masks   map[claim.MemberID]mask // by whom each is shown to
}

// New returns a client that cheats in one way.
func New(kind Kind, options Options, uplink Uplink) *Client {
	if kind == Through {
		options.Reach = throughMemory
	}
	options.Reach, options.Excuse = cmp.Or(options.Reach, 200*ms), cmp.Or(options.Excuse, claim.ReasonGeometry)
	if options.Forged == nil {
		options.Forged = func(Forgery) {}
	}
	return &Client{kind: kind, options: options, uplink: uplink}
}

// Status begins a frame, and tells the bot what the cheat wants it to believe.
func (c *Client) Status(s *peer.Status) error {
	c.now, c.posed = c.Now(), false
	c.workSwitch()
	if err := c.Game.Status(&c.status); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.id != c.status.ID { // a new incarnation counts from 1 again
		c.stream, c.masks = stream{}, map[claim.MemberID]mask{}
	}
	c.id, c.terms = c.status.ID, c.status.Terms
	slots := append(s.Slots[:0], c.status.Slots...)
	*s = c.status
	s.Slots, s.Alive = slots, s.Alive || len(c.masks) > 0
	if c.kind == Speed {
		if !s.Alive {
			c.legs.path = nil
		}
		s.Terms = c.legs.hasten(s.Terms)
	}
	return nil
}

// Pose gives the frame's pose.
func (c *Client) Pose(p claim.Pose) error {
	switch {
	case c.kind == Aimbot:
		c.snap(&p)
	case c.kind == Fold:
		c.fold(&p)
	case c.kind == Speed:
		c.setTaint(c.legs.note(c.terms.Rules, &p))
	case !c.status.Alive && c.status.RespawnIn == 0: // its death was hidden, so the next life starts where it stands
		return c.Spawn(p)
	case c.kind == Blink && c.options.Unannounced:
		c.blinked = c.ambush(&p)
	case c.kind == Noclip:
		c.haunt(&p)
	}
	c.pose, c.posed = p, true
	if c.now < c.givenAt+c.options.Frame {
		return nil
	}
	return c.givePose()
}

func (c *Client) givePose() error {
	err := c.Game.Pose(c.pose)
	c.givenAt, c.posed = c.now, err == nil
	return err
}

// View takes the frame's view. A cheat with a trigger of its own pulls it here.
func (c *Client) View(dst claim.View) claim.View {
	dst = c.Game.View(dst)
	c.view = dst
	var enemies claim.View
	self := c.terms.Member(c.id)
	for _, d := range dst {
		who := claim.Identity{ID: d.ID, Owner: d.Member, Kind: d.Kind}
		if who.Added() && self != nil && self.Team != 0 { // a view does not give a body's team
			who, _ = c.Identify(d.ID)
		}
		if d.Alive && c.terms.Hurts(c.id.Identity(), who) {
			enemies = append(enemies, d)
		}
	}
	c.mu.Lock()
	c.enemies = enemies
	c.meshes = dst.AppendMeshes(c.meshes[:0], c.terms.Level, c.id.Body())
	c.mu.Unlock()
	switch {
	case c.kind == Backtrack:
		c.remember()
	case c.kind == Aimbot && c.posed:
		c.shootOnSight()
	case c.kind == Wallshot && c.posed:
		c.shootThroughWalls()
	case c.kind == Through && c.posed:
		c.remember()
		c.shootThroughBodies()
	case c.kind == Blink && c.posed:
		c.blink()
	case c.kind == Noclip && c.posed:
		c.shootFromBeyond()
	case c.kind == Backstab && c.posed:
		c.backstab()
	}
	return dst
}

// Take makes a member this client's. It must be called before the bot's first frame.
func (c *Client) Take(game *peer.Game) {
	c.Game = game
	tamper.Install(game, tamper.Hooks{Filter: c.filter, Reckless: true})
}

func (c *Client) filter(o *tamper.Outgoing) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.terms == nil || c.terms.Member(o.To) == nil || o.Body != 0 { // the bodies that it adds are honest
		return true
	}
	if c.kind == Deny || c.kind == Silent {
		return c.disguise(o)
	}
	if o.Shot != nil && c.moved != nil {
		o.Shot.Origin = *c.moved
	}
	if o.Shot != nil && c.kind == Overpower {
		c.overpower(o.Shot)
	}
	c.splice(o)
	return true
}

// walls returns the level and the carried meshes, as they stand between the member and a body.
func (c *Client) walls(target *claim.Drawn) claim.Walls {
	return claim.Walls{Level: c.terms.Level, Meshes: c.meshes, But: target.ID}
}

// attack readies a shot for the cheat's own judge.
func (c *Client) attack(shot *claim.Shot) claim.Attack {
	a := c.terms.Attack(shot, nil)
	a.Meshes = c.meshes
	return a
}

func (c *Client) setTaint(by float64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.taint = by
}
