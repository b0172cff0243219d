package sidecar

import (
	"cmp"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/node"
	"github.com/hitclaim/hitclaim/peer/sidecar/internal/codec"
)

func (c *conn) named(as node.Member) node.Member {
	as.Name = cmp.Or(as.Name, c.server.config.Name)
	return as
}

type createRequest struct {
	node.Member
	rulesChange
}

func (c *conn) create(q *createRequest) (state *roomState, err error) {
	r, err := q.over(rules.Default())
	if err == nil {
		r, err = c.pinMap(r, q.Map)
	}
	if err == nil && q.Role == claim.Referee && r.Referee == "" {
		r, err = r.With("referee=" + c.server.node.Contact().Key.String())
	}
	if err != nil {
		return nil, err
	}
	created, err := c.server.node.Create(c.named(q.Member), r)
	if err != nil {
		return nil, err
	}
	c.server.adopt(created, q.Member, func(s *roomState, failed error) { state, err = s, failed })
	return state, err
}

type joinRequest struct {
	Invite string `api:"required"`
	Map    string
	node.Member
}

func (c *conn) join(q *joinRequest) (later, error) {
	invite, err := peer.ParseInvite(q.Invite)
	if err == nil && q.Map != "" {
		_, err = c.hold(q.Map)
	}
	return func(reply func(codec.Message, error)) {
		joined, err := c.server.node.Join(c.ctx, c.named(q.Member), invite)
		if err != nil {
			reply(nil, err)
			return
		}
		c.server.adopt(joined, q.Member, func(s *roomState, err error) { reply(s, err) })
	}, err
}

func (*conn) leave(r *room, _ *none) (later, error) {
	return func(reply func(codec.Message, error)) {
		r.Leave()
		<-r.gone
		reply(none{}, nil)
	}, nil
}

// changed returns the terms after a host's call.
func (r *room) changed(err error) (*termsInfo, error) {
	if err != nil {
		return nil, err
	}
	return r.termsInfo()
}

func (c *conn) set(r *room, q *rulesChange) (*termsInfo, error) {
	switch {
	case q.TOML == nil && len(q.Set) == 0 && q.Map == "":
		return nil, invalid("set", `give set, such as ["mode=shooter"], or toml or map`)
	case q.TOML == nil && q.Map == "":
		return r.changed(r.Set(q.Set...))
	}
	s, err := r.current()
	if err != nil {
		return nil, err
	}
	next, err := q.over(s.Terms.Rules)
	if err == nil {
		next, err = c.pinMap(next, q.Map)
	}
	if err != nil {
		return nil, err
	}
	return r.changed(r.SetRules(next))
}

type setMemberRequest struct {
	Member  claim.MemberID `api:"required"`
	Team    *uint8
	Loadout []string
}

func (*conn) setMember(r *room, q *setMemberRequest) (*termsInfo, error) {
	s, err := r.current()
	if err != nil {
		return nil, err
	}
	m := cmp.Or(s.Terms.Member(q.Member), &claim.Member{}) // SetMember has the words for a stranger
	if q.Loadout == nil {
		q.Loadout = m.Loadout
	}
	return r.changed(r.SetMember(q.Member, *cmp.Or(q.Team, &m.Team), q.Loadout))
}

type resetRequest struct{ Set []string }

func (*conn) reset(r *room, q *resetRequest) (*termsInfo, error) { return r.changed(r.Reset(q.Set...)) }

type kickRequest struct {
	Member    claim.MemberID `api:"required"`
	NewInvite bool
}

type kickReply struct{ Invite string }

func (*conn) kick(r *room, q *kickRequest) (kickReply, error) {
	if err := r.Kick(q.Member, q.NewInvite); err != nil {
		return kickReply{}, err
	}
	invite, err := r.Invite()
	return kickReply{invite.String()}, err
}
