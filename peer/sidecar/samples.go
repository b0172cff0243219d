package sidecar

import (
	"cmp"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/contract"
)

const (
	// defaultSamples holds any attack with the default weapons.
	defaultSamples = 256
	// maxRecorded bounds a room's recorder, and so the reply that lists it.
	maxRecorded = 1 << 16
)

type recordRequest struct {
	Attacks     uint16 `api:"required"`
	SamplesEach *uint16
}

func (*conn) record(r *room, q *recordRequest) (_ none, err error) {
	var recorder *contract.Recorder
	attacks, each := int(q.Attacks), int(*cmp.Or(q.SamplesEach, new(uint16(defaultSamples))))
	if attacks > 0 && each == 0 {
		return none{}, invalid("samples_each", "samples_each must be at least 1")
	}
	if attacks*each > maxRecorded {
		return none{}, claim.Errorf(claim.ErrLimit, "attacks",
			"attacks times samples_each is %d, and the limit is %d", attacks*each, maxRecorded)
	}
	if attacks > 0 {
		if recorder, err = contract.NewRecorder(attacks, each); err != nil {
			return none{}, invalid("attacks", "%v", err)
		}
	}
	r.recorder.Store(recorder)
	r.Record(recorder)
	return none{}, nil
}

type samplesReply struct{ Samples []contract.Sample }

func (*conn) samples(r *room, _ *none) (samplesReply, error) {
	recorder := r.recorder.Load()
	if recorder == nil {
		return samplesReply{}, invalid("room", "nothing is being recorded in this room; call record first")
	}
	return samplesReply{recorder.Samples(nil)}, nil
}
