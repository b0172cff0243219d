package sidecar

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/sidecar/internal/codec"
)

// checkVersion comes before the rest of a hello is read, since a newer one may have fields that are unknown here.
func checkVersion(hello *codec.Value) error {
	var given struct {
		Version uint32 `api:"required"`
	}
	field, _ := hello.Take("version")
	switch err := codec.Bind(&field, &given); {
	case err != nil:
		return err
	case given.Version == 0:
		return claim.Errorf(errVersion, "version", "versions count from 1")
	case given.Version > Version:
		return claim.Errorf(errVersion, "version",
			"the game speaks version %d of the API, and this daemon only %d; upgrade hitclaim", given.Version, Version)
	}
	return nil
}

type helloRequest struct {
	Token  string
	Events bool
}

type helloReply struct {
	Version int
	claim.Contact
	Rooms []termsInfo
}

func (c *conn) hello(q *helloRequest) (*helloReply, error) {
	// Digests have one length, so the comparison tells nothing of the token's either.
	given, wanted := sha256.Sum256([]byte(q.Token)), sha256.Sum256([]byte(c.server.config.Token))
	if subtle.ConstantTimeCompare(given[:], wanted[:]) != 1 {
		return nil, claim.Errorf(errBadToken, "token", "wrong token; the daemon prints its own when it starts")
	}
	if q.Events {
		c.outbox.subscribe(&subscription{})
	}
	if err := c.server.admit(c); err != nil {
		return nil, err
	}
	c.greeted = true
	if greeted := c.server.config.Greeted; greeted != nil {
		greeted()
	}
	return &helloReply{Version, c.server.node.Contact(), c.server.allTerms()}, nil
}

type subscribeRequest struct {
	Rooms []string
	Kinds []peer.EventKind
}

func (c *conn) subscribe(q *subscribeRequest) (none, error) {
	wanted := subscription{kinds: q.Kinds}
	for i, kind := range q.Kinds {
		if eventBodies[kind] == nil {
			return none{}, invalid(fmt.Sprintf("kinds[%d]", i), "there is no event %.64q", kind)
		}
	}
	for i, name := range q.Rooms {
		r, err := c.server.findRoom(fmt.Sprintf("rooms[%d]", i), name)
		if err != nil {
			return none{}, err
		}
		wanted.rooms = append(wanted.rooms, r.ID())
	}
	c.outbox.subscribe(&wanted)
	return none{}, nil
}

func (c *conn) unsubscribe(*none) (none, error) {
	c.outbox.subscribe(nil)
	return none{}, nil
}

func (c *conn) shutdown(*none) (none, error) {
	stop := c.server.config.Shutdown
	if stop == nil {
		return none{}, claim.Errorf(claim.ErrForbidden, "op", "the program that serves this API cannot be stopped through it")
	}
	stop()
	return none{}, nil
}
