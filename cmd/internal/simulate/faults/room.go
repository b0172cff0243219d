package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"runtime/debug"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/simulate/invariant"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/peer/sim"
)

const (
	// faultGap is the mean time between the starts of faults. Most last longer, so several are under way at once.
	faultGap = 150 * clock.Millisecond
	// A room is given calmLimit to agree once the last fault has ended, and must then stay so for steady.
	calmLimit = 90 * clock.Second
	steady    = clock.Second
	weighGap  = 20 * clock.Second
	// quietStart is how long a third of the rooms play before the first fault.
	quietStart = 10 * clock.Second
)

// room is one seed's room.
type room struct {
	*sim.World
	*totals
	random  *rand.Rand
	trace   io.Writer
	checker *invariant.Checker
	levels  level.Library
	walls   []invariant.Wall
	doorway invariant.Wall
	base    impair.Profile
	frame   clock.Micros

	size, started int
	largestSize   int
	refereed      bool
	limbed        bool // standing bodies have an arm and a pack that move
	bodied        bool // the rules have kinds of body
	armed         bool // the rules have the arsenal
	gameHealth    bool
	lying         bool      // one member lies about books
	liarKey       claim.Key // zero until it first does
	colluding     bool      // pairs of members accuse others falsely
	upheaval      float64   // scales the chance of faults that change the members or the rules
	players       []*player
	spells        []*spell
	calmAt        clock.Micros // when the last fault so far ends
	ceasefire     bool
}

// play runs one room, adds it to the totals, and returns what went wrong in it.
func play(seed uint64, t *totals, trace io.Writer) (errs []error) {
	defer func() {
		if cause := recover(); cause != nil {
			errs = append(errs, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
		}
	}()
	r := &room{totals: t, random: rand.New(rand.NewPCG(seed, 0x6661756c7473)), trace: trace}
	t.rooms++
	if err := r.open(seed); err != nil {
		return []error{err}
	}
	span := 30 * clock.Second
	if r.chance(0.02) {
		span *= 10
	}
	r.storm(span)
	r.calm()
	r.weigh()
	t.seconds += r.Now().Seconds()
	r.checker.Finish(r.survivors())
	for _, v := range r.checker.Violations() {
		errs = append(errs, &v)
	}
	return errs
}

// hasBodies reports whether the games of a seed's room add bodies.
func hasBodies(seed uint64) bool { return seed%3 == 0 }

func (r *room) open(seed uint64) error {
	r.size, r.base, r.refereed, r.upheaval = r.drawSize(), r.drawLink(), r.chance(0.35), pick(r, 0.5, 1, 2, 4)
	r.lying = hasLiar(seed)
	r.colluding = hasCollusion(seed)
	if r.lying || r.colluding { // custody takes two accusers, and a referee keeps every book
		r.size = max(r.size, pick(r, 3, 4, 4, 5))
		r.refereed = r.refereed && r.chance(0.4)
	}
	r.bodied = hasBodies(seed)
	r.armed = hasArsenal(seed)
	r.gameHealth = r.armed && r.chance(0.3)
	r.limbed = r.chance(0.4)
	r.walls = r.drawWalls()
	r.doorway = r.drawWall(400, 800)
	first, err := r.drawRules()
	if err != nil {
		return err
	}
	r.World, r.frame, r.checker = sim.New(seed, r.base), first.PoseInterval(), invariant.New(r.walls, r.examined)
	r.Fault = r.copies
	r.checker.Clear = r.clear
	r.checker.Now = r.Now
	r.checker.Door = invariant.Door{Kind: door, Wall: r.doorway}
	if r.limbed || r.bodied {
		r.checker.Girth = limbedGirth
	}
	r.note("room of %d, link %+v, %d walls", r.size, r.base, len(r.walls))
	host, err := r.start(sim.Config{}, func(c sim.Config) (*sim.Member, error) { return r.Create(c, first) })
	if err != nil {
		return err
	}
	for range r.size - 1 {
		r.join(sim.Config{})
	}
	if r.refereed {
		r.appoint(host)
	}
	r.Run(pick(r, clock.Second, clock.Second, quietStart))
	return nil
}

func (r *room) storm(span clock.Micros) {
	for end, weighAt := r.Now()+span, r.Now()+weighGap; r.Now() < end; {
		r.Run(clock.Micros(r.between(0, 2) * float64(faultGap)))
		if r.inject(); r.Now() > weighAt {
			weighAt += weighGap
			r.weigh()
		}
	}
}

// calm lets the faults end, stops the fighting, and waits for the room to agree and stay agreed.
func (r *room) calm() {
	r.ceasefire = true
	r.Run(max(r.calmAt-r.Now(), rules.Default().Lasts(rules.Default().Weapon("rocket"))))
	// Past the limit, the checker says what is wrong.
	for since, end := r.Now(), r.Now()+calmLimit; r.Now() < end; r.Run(steady / 4) {
		if !r.agreed() {
			since = r.Now()
		} else if r.Now() > since+steady {
			return
		}
	}
}

// agreed reports whether there is nothing left to wait for.
func (r *room) agreed() bool {
	all := r.survivors()
	return len(all) == len(r.players) && !slices.ContainsFunc(all, func(s invariant.Survivor) bool {
		return s.Terms.Epoch != all[0].Terms.Epoch || len(s.Terms.Members) != len(all) || s.Terms.Warming
	}) && r.checker.WouldPass(all)
}

func (r *room) survivors() (all []invariant.Survivor) {
	for _, p := range slices.Clone(r.players) {
		var status peer.Status
		p.drain()
		if ledger, err := p.Ledger(); err == nil && p.Status(&status) == nil {
			bodies, _ := p.Bodies() // it fails only when Ledger does
			all = append(all, invariant.Survivor{ID: status.ID, Terms: status.Terms, Ledger: ledger, Bodies: bodies})
		}
	}
	return all
}

func (r *room) weigh() {
	if len(r.players) > 0 {
		p := pick(r, r.players...)
		r.largest = max(r.largest, p.watcher.Weigh(p.Game, r.largestSize))
	}
}

// start adds a process.
func (r *room) start(config sim.Config, enter func(sim.Config) (*sim.Member, error)) (*player, error) {
	r.started++
	p := &player{room: r, name: fmt.Sprint("p", r.started), role: config.Role, watcher: r.checker.Watch()}
	p.pasts = map[claim.BodyID]*past{}
	p.ghosts = map[claim.MemberID]uint32{}
	config.Name = p.name
	config.Levels = &r.levels
	config.Log = p.log
	member, err := enter(config)
	if err != nil {
		return nil, err
	}
	p.Member = member
	p.key = keyOf(member)
	p.modify(false)
	p.fighter = fighter{game: member.Game, owner: p, spot: r.anywhere()}
	r.players = append(r.players, p)
	p.frames = r.drawPace().Start(r.random.Uint64())
	p.playedAt = p.frames.Played(r.Now())
	r.After(clock.Micros(r.random.Int64N(int64(r.frame))), func() { p.Loop(p.frames.Gap, p.play) })
	r.retune()
	return p, nil
}

// join adds a process with any member's invite. It returns nil if nobody can give one.
func (r *room) join(config sim.Config) *player {
	inviter := r.anyone((*player).active)
	if inviter == nil {
		return nil
	}
	invite, err := inviter.Invite()
	if err != nil {
		return nil
	}
	p, _ := r.start(config, func(c sim.Config) (*sim.Member, error) { return r.Join(c, invite) }) // nil if it failed
	return p
}

// anyone returns one of the players that fit, or nil.
func (r *room) anyone(fits func(*player) bool) *player {
	for i, first := 0, r.random.IntN(1<<16); i < len(r.players); i++ {
		if p := r.players[(first+i)%len(r.players)]; fits(p) {
			return p
		}
	}
	return nil
}

func (r *room) remove(p *player) {
	p.watcher.Stops()
	r.players = slices.DeleteFunc(r.players, func(q *player) bool { return q == p })
}

func (r *room) note(format string, args ...any) {
	if r.trace != nil {
		_, _ = fmt.Fprintf(r.trace, "%10.6f %s\n", r.Now().Seconds(), fmt.Sprintf(format, args...))
	}
}
