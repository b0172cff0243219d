package sidecar

import (
	"reflect"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer/sidecar/internal/codec"
)

// op is one call of the API.
type op struct {
	run            func(c *conn, fields *codec.Value) (codec.Message, error)
	request, reply reflect.Type // which tests hold the reference to
}

// none is a request or a reply with no fields of its own.
type none struct{}

var ops = map[string]op{
	"hello":       plain((*conn).hello),
	"subscribe":   plain((*conn).subscribe),
	"unsubscribe": plain((*conn).unsubscribe),
	"shutdown":    plain((*conn).shutdown),

	"load_level":   plain((*conn).loadLevel),
	"unload_level": plain((*conn).unloadLevel),

	"create":     plain((*conn).create),
	"join":       plain((*conn).join),
	"list":       plain((*conn).list),
	"show":       inRoom((*conn).show),
	"leave":      inRoom((*conn).leave),
	"set":        inRoom((*conn).set),
	"set_member": inRoom((*conn).setMember),
	"reset":      inRoom((*conn).reset),
	"kick":       inRoom((*conn).kick),

	"frame":    inRoom((*conn).frame),
	"pose":     inRoom((*conn).pose),
	"view":     inRoom((*conn).view),
	"spawn":    inRoom((*conn).spawn),
	"teleport": inRoom((*conn).teleport),
	"fire":     inRoom((*conn).fire),
	"claim":    inRoom((*conn).claim),
	"reload":   inRoom((*conn).reload),
	"adjust":   inRoom((*conn).adjust),
	"report":   inRoom((*conn).report),
	"send":     inRoom((*conn).sendData),

	"equip":      inRoom((*conn).equip),
	"cancel":     inRoom((*conn).cancel),
	"impulse":    inRoom((*conn).impulse),
	"die":        inRoom((*conn).die),
	"trajectory": inRoom((*conn).trajectory),

	"add_body":    inRoom((*conn).addBody),
	"remove_body": inRoom((*conn).removeBody),

	"status": inRoom((*conn).status),
	"ledger": inRoom((*conn).ledger),
	"links":  inRoom((*conn).links),
	"rules":  inRoom((*conn).rules),

	"record":  inRoom((*conn).record),
	"samples": inRoom((*conn).samples),
}

func plain[Request, Reply any](handle func(*conn, *Request) (Reply, error)) op {
	run := func(c *conn, fields *codec.Value) (codec.Message, error) {
		var request Request
		if err := codec.Bind(fields, &request); err != nil {
			return nil, err
		}
		return handle(c, &request)
	}
	return op{run, reflect.TypeFor[Request](), reflect.TypeFor[Reply]()}
}

// inRoom is for an op that also takes the field "room".
func inRoom[Request, Reply any](handle func(*conn, *room, *Request) (Reply, error)) op {
	run := func(c *conn, fields *codec.Value) (codec.Message, error) {
		var (
			where   struct{ Room string }
			request Request
		)
		named, _ := fields.Take("room")
		if err := codec.Bind(&named, &where); err != nil {
			return nil, err
		}
		if err := codec.Bind(fields, &request); err != nil {
			return nil, err
		}
		r, err := c.server.findRoom("room", where.Room)
		if err != nil {
			return nil, err
		}
		reply, err := handle(c, r, &request)
		if err != nil {
			// A room that has just ended refuses with the reason, until its last event makes the server forget it.
			if _, out := r.current(); out != nil {
				err = claim.Errorf(claim.ErrNotInRoom, "room", "%s", coded(out).Message)
			}
		}
		return reply, err
	}
	return op{run, reflect.TypeFor[Request](), reflect.TypeFor[Reply]()}
}

func (c *conn) dispatch(r *request) (codec.Message, error) {
	o, known := ops[r.Op]
	switch {
	case !c.greeted && r.Op != "hello":
		return nil, claim.Errorf(errHelloFirst, "op", "the first request must be hello, with a version and the token")
	case !c.greeted:
		c.encoding = r.encoding
		if err := checkVersion(&r.fields); err != nil {
			return nil, err
		}
	case !known:
		return nil, claim.Errorf(errUnknownOp, "op", "there is no op %.64q", r.Op)
	case r.Op == "hello":
		return nil, invalid("op", "this connection has already said hello")
	}
	return o.run(c, &r.fields)
}
