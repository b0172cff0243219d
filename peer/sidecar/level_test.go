package sidecar

import (
	"os"
	"path/filepath"
	"testing"
)

func TestLevelsAreLoadedPinnedAndChanged(t *testing.T) {
	path := filepath.Join(t.TempDir(), "yard.obj")
	if err := os.WriteFile(path, []byte("o Door 1\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	host, guest := connect(t, newServer(t), framings[0]), connect(t, newServer(t), framings[0])
	host.refused("create", object{"map": path + ".absent"}, "invalid", "map")
	host.refused("create", object{"map": path, "set": []string{"level.off=Door 2"}}, "invalid", "map")
	room := host.ok("create", object{"map": path, "set": []string{"level.off=Door 1", "level.up=z"}})
	hash := host.ok("load_level", object{"map": path})["hash"]
	expect(t, room, object{"rules.level.hash": hash, "rules.level.off": []string{"Door 1"}})

	guest.refused("join", object{"invite": room["invite"]}, "wrong_level", "")
	guest.ok("join", object{"invite": room["invite"], "map": path})

	host.ok("unload_level", object{"hash": hash})
	host.refused("unload_level", object{"hash": hash}, "invalid", "hash")
	expect(t, host.ok("set", object{"toml": "health = 50"}), object{"round": 1})
	expect(t, host.ok("rules", nil), object{"rules.level": room["level"], "rules.health": 50})
	expect(t, host.ok("set", object{"map": "arena"}), object{"round": 2, "level.up": "y", "level.off": []any{}})
	expect(t, host.ok("set", object{"map": "none"}), object{"round": 3})
	expect(t, host.ok("rules", nil), object{"rules.level.hash": "", "rules.health": 50})
}

func TestARocketsHitComesAsAnEventAndIsRecorded(t *testing.T) {
	d := newDuel(t, framings[0])
	d.shooter.refused("samples", nil, "invalid", "room")
	d.shooter.refused("record", object{"attacks": 257}, "limit", "attacks")
	d.shooter.ok("record", object{"attacks": 2})
	d.frame()
	expect(t, d.shooter.ok("fire", object{"slot": 5, "direction": []int{0, -90, -500}, "tag": 9}), object{"hits": []any{}})
	eventually(t, "damage", func() bool {
		d.frame()
		return d.target.ok("ledger", nil).has(object{"ledger.1.damage_taken": 45})
	})
	expect(t, d.shooter.await(object{"event": "hit"}), object{"shot": 1, "tag": 9, "target": d.targetID, "damage": 45})
	expect(t, d.shooter.ok("samples", nil), object{"samples.0.attack": 1, "samples.0.frame": 1, "samples.0.target": 0})
}
