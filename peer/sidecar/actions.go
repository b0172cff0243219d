package sidecar

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer"
)

type reloadRequest struct {
	acting
	Slot uint8
}

func (*conn) reload(r *room, q *reloadRequest) (none, error) { return none{}, q.in(r).Reload(q.Slot) }

type adjustRequest struct {
	acting
	peer.Adjustment
}

func (*conn) adjust(r *room, q *adjustRequest) (none, error) {
	return none{}, q.in(r).Adjust(q.Adjustment)
}

type addBodyRequest struct {
	Kind string `api:"required"`
	Team uint8
}

func (*conn) addBody(r *room, q *addBodyRequest) (acting, error) {
	id, err := r.AddBody(q.Kind, q.Team)
	return acting{id}, err
}

type removeBodyRequest struct {
	Body claim.BodyID `api:"required"`
}

func (*conn) removeBody(r *room, q *removeBodyRequest) (none, error) {
	return none{}, r.RemoveBody(q.Body)
}

type reportRequest struct {
	acting
	Shooter claim.MemberID
	Shot    uint64
	Tag     *uint32
	Target  claim.MemberID
	Damage  float64
}

func (*conn) report(r *room, q *reportRequest) (none, error) {
	report := peer.Report{Shooter: q.Shooter, Shot: q.Shot, Target: q.Target, Damage: q.Damage}
	if q.Tag != nil {
		report.Tag, report.ByTag = *q.Tag, q.Shot == 0
	}
	return none{}, q.in(r).Report(report)
}

type sendRequest struct {
	To   claim.MemberID
	Data *[]byte
	Text *string
}

func (*conn) sendData(r *room, q *sendRequest) (none, error) {
	switch {
	case (q.Data == nil) == (q.Text == nil):
		return none{}, invalid("data", "give either data or text")
	case q.Data != nil:
		return none{}, r.Send(q.To, *q.Data)
	}
	err := r.Send(q.To, []byte(*q.Text))
	if refusal := coded(err); refusal != nil && refusal.Field == "data" {
		err = claim.Errorf(refusal.Code, "text", "%s", refusal.Message)
	}
	return none{}, err
}
