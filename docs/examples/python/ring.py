"""A game that plays by itself: it runs round a ring, and shoots at the others.

Usage: hitclaim match --exec 'python3 ring.py'
       hitclaim soak --chaos --exec 'python3 ring.py'

Its daemon is in the room already. It takes its weapon and its units from the
room's rules, and needs 5 m of open floor round the origin, as the arena has.
"""
import json
import math
import os
import random
import socket
import sys
import time
from pathlib import Path
from typing import Any

Message = dict[str, Any]

FRAME_S = 1 / 60
SHOT_S = 0.15
SHAKE_M = 0.3  # an audit flags a player that never misses
RADIUS_M = 4
SPEED_M_S = 2
GOLDEN_ANGLE = 2.4  # spreads any number of players round the ring

# A game meets these in ordinary play, and tries again in a later frame. Its
# daemon is not_in_room while it joins afresh, after a long silence.
PASSING = {"dead", "too_soon", "no_ammo", "not_in_room", "unknown_view"}


class Refused(Exception):
    """A call failed for one of the PASSING reasons."""


class Connection:
    """A connection that asks for no events, so each line is a reply."""

    def __init__(self, state_dir: Path) -> None:
        ready = json.loads((state_dir / "daemon.json").read_text())
        host, _, port = ready["api"].rpartition(":")
        link = socket.create_connection((host.strip("[]"), int(port)))
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.stream = link.makefile("rwb")
        self.call("hello", version=1, token=ready["token"])

    def call(self, op: str, **fields: Any) -> Message:
        self.stream.write(json.dumps({"op": op, **fields}).encode() + b"\n")
        self.stream.flush()
        line = self.stream.readline()
        if not line:
            sys.exit("the daemon has gone")
        reply: Message = json.loads(line)
        if reply["ok"]:
            return reply
        if reply["error"]["code"] in PASSING:
            raise Refused
        sys.exit(f"{op}: {reply['error']['message']}")


class Runner:
    def __init__(self, daemon: Connection, player: int) -> None:
        self.daemon = daemon
        self.start_angle = player * GOLDEN_ANGLE
        self.next_shot = 0.0
        self.rules = daemon.call("rules")["rules"]
        self.slot = quickest_gun(self.rules)

    def pose(self, now: float) -> Message:
        angle = self.start_angle + now * SPEED_M_S / RADIUS_M
        radius = RADIUS_M * self.rules["units_per_metre"]
        speed = SPEED_M_S * self.rules["units_per_metre"]
        cos, sin = math.cos(angle), math.sin(angle)
        return {
            "position": [radius * cos, 0, radius * sin],
            "velocity": [-speed * sin, 0, speed * cos],
        }

    def frame(self, now: float) -> None:
        view = self.daemon.call("frame", **self.pose(now))
        status = view["status"]
        if status["alive"] and now >= self.next_shot:
            self.next_shot = now + SHOT_S
            self.shoot(status["slots"][self.slot], view["poses"])
        elif not status["alive"] and status["respawn_in_us"] == 0:
            if self.rules["manual_respawn"]:
                self.daemon.call("spawn", **self.pose(now))

    def shoot(self, gun: Message, poses: list[Message]) -> None:
        targets = [p for p in poses if p["damageable"] and not p["kind"]]
        if gun["ready"] and targets:
            x, y, z = random.choice(targets)["position"]
            chest = 0.75 * self.rules["stances"][0]["muzzle"][1]
            shake = SHAKE_M * self.rules["units_per_metre"]
            at = [random.gauss(centre, shake) for centre in (x, y + chest, z)]
            self.daemon.call("fire", slot=self.slot, at=at)
        elif not (gun["ready"] or gun["magazine"] or gun["reloading"]):
            self.daemon.call("reload", slot=self.slot)


def quickest_gun(rules: Message) -> int:
    """Returns the slot of the hitscan weapon with the shortest interval."""
    intervals: dict[int, int] = {
        rules["loadout"].index(weapon["name"]): weapon["interval_us"]
        for weapon in rules["weapons"]
        if weapon["name"] in rules["loadout"]
        and weapon["kind"] == "hitscan" and not weapon["heals"]
    }
    if not intervals:
        sys.exit("the loadout has no hitscan weapon")
    return min(intervals, key=lambda slot: intervals[slot])


def main() -> None:
    if "HITCLAIM_STATE_DIR" not in os.environ:
        sys.exit(__doc__)
    daemon = Connection(Path(os.environ["HITCLAIM_STATE_DIR"]))
    runner = Runner(daemon, int(os.environ.get("HITCLAIM_PLAYER", 1)))
    while True:  # until the match ends this process
        try:
            runner.frame(time.monotonic())
        except Refused:
            pass
        time.sleep(FRAME_S - time.monotonic() % FRAME_S)


if __name__ == "__main__":
    main()
