package sidecar

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/node"
)

// ruleSet is the rules as an object rather than as text.
type ruleSet rules.Rules

// describeRules fills in what each kind of body takes from a player, since an empty list could mean either that or none, and
// what each weapon leaves to a default.
func describeRules(r *rules.Rules) *ruleSet {
	described := ruleSet(*r)
	described.Movement.ImpulseTime = r.Movement.ImpulseLasts()
	described.Weapons = make([]rules.Weapon, len(r.Weapons))
	for i := range r.Weapons {
		described.Weapons[i] = describeWeapon(r, &r.Weapons[i])
	}
	described.Bodies = slices.Clone(r.Bodies)
	for i := range described.Bodies {
		kind := &described.Bodies[i]
		of := r.Of(kind.Name)
		kind.Health, kind.Armour = &of.Health, &of.Armour
		kind.Loadout = of.Loadout
		kind.Speed = new(of.Movement.Ground())
		kind.PoseRate = of.PoseRate
		kind.Stances = of.Stances
	}
	return &described
}

func describeWeapon(r *rules.Rules, w *rules.Weapon) rules.Weapon {
	described := *w
	least, most := w.Powers()
	described.MinPower, described.MaxPower = &least, &most
	described.MaxCone = max(w.Cone, w.MaxCone)
	sides := []rules.Side{rules.Enemies, rules.Team, rules.Self}
	described.Affects = slices.DeleteFunc(sides, func(side rules.Side) bool { return !r.Reaches(w, side) })
	described.Bounciness = new(0.0)
	if w.Kind == rules.Projectile {
		described.Bounciness = new(w.Rebound())
	}
	return described
}

type terms struct {
	Self           claim.MemberID
	Host           claim.MemberID
	Referee        claim.MemberID
	RefereeAwaited bool
	Epoch          claim.Epoch
	Round          uint64
	Mode           rules.Mode
	Level          rules.Level
	Members        []claim.Member
}

func describeTerms(self claim.MemberID, t *claim.Terms) terms {
	members := slices.Clone(t.Members)
	for i := range members {
		members[i].Loadout = t.Loadout(members[i].ID)
	}
	awaited := t.Referee() == 0 && t.Rules.Referee != ""
	return terms{self, t.Host().ID, t.Referee(), awaited, t.Epoch, t.Round, t.Mode(), t.Rules.Level, members}
}

type termsInfo struct {
	Room claim.RoomID
	terms
}

func (r *room) current() (peer.Status, error) { return acting{}.status(r) }

func (r *room) termsInfo() (*termsInfo, error) {
	s, err := r.current()
	if err != nil {
		return nil, err
	}
	return &termsInfo{r.ID(), describeTerms(s.ID, s.Terms)}, nil
}

// allTerms leaves out rooms that the daemon is between being in.
func (s *Server) allTerms() (all []termsInfo) {
	for _, r := range s.allRooms() {
		if info, err := r.termsInfo(); err == nil {
			all = append(all, *info)
		}
	}
	return all
}

type status struct {
	Life  uint32
	Alive bool
	claim.Vitals
	RespawnIn clock.Micros
	Slots     []peer.Slot
}

func describeStatus(s *peer.Status) status {
	return status{s.Life, s.Alive, s.Vitals, s.RespawnIn, s.Slots}
}

// roomState is all that a game needs to take up a room.
type roomState struct {
	termsInfo
	Invite string
	Rules  *ruleSet
	Status status
	Ledger []claim.Score
	Bodies []claim.BodyScore
	Links  []peer.Link
	Relays []node.Relay
}

func (r *room) state() (*roomState, error) {
	s, err := r.current()
	if err != nil {
		return nil, err
	}
	invite, err := r.Invite()
	if err != nil {
		return nil, err
	}
	books, err := r.ledger()
	return &roomState{
		termsInfo{r.ID(), describeTerms(s.ID, s.Terms)},
		invite.String(), describeRules(s.Terms.Rules), describeStatus(&s), books.Ledger, books.Bodies, r.Links(nil), r.Relays(),
	}, err
}

func (*conn) show(r *room, _ *none) (*roomState, error) { return r.state() }

type listReply struct{ Rooms []termsInfo }

func (c *conn) list(*none) (listReply, error) { return listReply{c.server.allTerms()}, nil }

type statusReply struct{ Status status }

func (*conn) status(r *room, q *acting) (statusReply, error) {
	s, err := q.status(r)
	return statusReply{describeStatus(&s)}, err
}

type ledgerReply struct {
	Ledger []claim.Score
	Bodies []claim.BodyScore
}

func (*conn) ledger(r *room, _ *none) (ledgerReply, error) { return r.ledger() }

func (r *room) ledger() (books ledgerReply, err error) {
	if books.Ledger, err = r.Ledger(); err == nil {
		books.Bodies, err = r.Bodies()
	}
	return books, err
}

type linksReply struct{ Links []peer.Link }

func (*conn) links(r *room, _ *none) (linksReply, error) { return linksReply{r.Links(nil)}, nil }

type rulesReply struct {
	Rules *ruleSet
	TOML  string
}

func (*conn) rules(r *room, _ *none) (*rulesReply, error) {
	s, err := r.current()
	if err != nil {
		return nil, err
	}
	return &rulesReply{describeRules(s.Terms.Rules), s.Terms.Rules.Text()}, nil
}
