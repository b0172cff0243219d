package sidecar

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/sidecar/internal/codec"
)

// The words that a request can give in place of a file.
const (
	builtInMap = "arena"
	noMap      = "none"
)

// hold loads a level into the daemon. It returns nil for noMap.
func (c *conn) hold(path string) (*level.Level, error) {
	switch path {
	case noMap:
		return nil, nil
	case builtInMap:
		return level.Arena(), nil
	}
	l, err := level.Load(path)
	if err != nil {
		return nil, invalid("map", "%v", err)
	}
	if err := c.server.node.Levels().Add(l); err != nil {
		return nil, claim.Errorf(claim.ErrLimit, "map", "%v", err)
	}
	return l, nil
}

// pinMap returns the rules with a request's map as their level, or as they are if it gives none.
func (c *conn) pinMap(r *rules.Rules, path string) (*rules.Rules, error) {
	if path == "" {
		return r, nil
	}
	l, err := c.hold(path)
	if err != nil {
		return nil, err
	}
	if r, err = level.Pin(r, l); err != nil {
		return nil, invalid("map", "%v", err)
	}
	return r, nil
}

type loadLevelRequest struct {
	Map string `api:"required"`
}

type loadLevelReply struct{ Hash string }

func (c *conn) loadLevel(q *loadLevelRequest) (later, error) {
	return func(reply func(codec.Message, error)) {
		c.server.loading.Lock()
		defer c.server.loading.Unlock()
		var loaded loadLevelReply
		l, err := c.hold(q.Map)
		if l != nil {
			loaded.Hash = l.Hash()
		}
		reply(loaded, err)
	}, nil
}

type unloadLevelRequest struct {
	Hash string `api:"required"`
}

func (c *conn) unloadLevel(q *unloadLevelRequest) (none, error) {
	levels := c.server.node.Levels()
	if levels.Find(q.Hash) == nil {
		return none{}, invalid("hash", "the daemon holds no level with the hash %.64q", q.Hash)
	}
	levels.Remove(q.Hash)
	return none{}, nil
}
