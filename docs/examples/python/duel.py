"""Joins a hitclaim room, stands still, and fires a rifle at whoever it sees.

Usage: python3 duel.py STATE_DIR INVITE
STATE_DIR is that of a running daemon. It stops once it has hit and been hit.
"""
import json
import socket
import sys
import time
from pathlib import Path
from typing import Any

Message = dict[str, Any]
RIFLE, MUZZLE, CHEST = 3, 170, 130  # a slot and heights, in the default rules


class Daemon:
    def __init__(self, state_dir: str) -> None:
        try:
            ready = json.loads(Path(state_dir, "daemon.json").read_text())
        except FileNotFoundError:
            sys.exit(f"no daemon is running in {state_dir}")
        host, port = ready["api"].rsplit(":", 1)
        self.socket = socket.create_connection((host.strip("[]"), int(port)))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.lines = self.socket.makefile("rb")
        self.events: list[Message] = []
        self.call("hello", version=1, token=ready["token"], events=True)

    def call(self, op: str, **fields: Any) -> Message:
        """Returns the reply, and keeps the events that come before it."""
        self.socket.sendall(json.dumps({"op": op, **fields}).encode() + b"\n")
        for line in self.lines:
            message: Message = json.loads(line)
            if "event" in message:
                self.events.append(message)
            elif message["ok"] or message["error"]["code"] == "dead":
                return message  # a verdict can kill between any two calls
            else:
                sys.exit(f"{op}: {message['error']['message']}")
        sys.exit("the daemon has gone")


def play(daemon: Daemon, invite: str) -> None:
    me = daemon.call("join", invite=invite, name="python")["self"]
    dealt = taken = 0.0
    waiting: set[int] = set()  # claims that have no verdict yet
    while waiting or not (dealt and taken):
        frame = daemon.call("frame", position=[0, 0, 0])
        living = [pose for pose in frame["poses"] if pose["alive"]]
        rifle = frame["status"]["slots"][RIFLE]
        if living and rifle["ready"] and not dealt:
            x, y, z = living[0]["position"]
            aim = [x, y + CHEST - MUZZLE, z]
            shot = daemon.call("fire", slot=RIFLE, direction=aim)
            for hit in shot.get("hits", []):
                print(f"shown {hit['damage']} on {hit['part_names'][0]}")
                waiting.add(hit["claim"])
        elif frame["status"]["alive"] and rifle["magazine"] == 0:
            daemon.call("reload", slot=RIFLE)
        for verdict in (e for e in daemon.events if e["event"] == "verdict"):
            if verdict["shooter"] == me:
                dealt += verdict["damage"]
                waiting.discard(verdict["claim"])
            taken += verdict["damage"] * (verdict["target"] == me)
        daemon.events.clear()
        time.sleep(1 / 60)
    print(f"dealt {dealt:g}, taken {taken:g}")
    daemon.call("leave")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    play(Daemon(sys.argv[1]), sys.argv[2])
