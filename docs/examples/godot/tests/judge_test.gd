# The cases that a duel with one bot seldom or never reaches. It needs no daemon.
extends SceneTree

const Compat = preload("../hitclaim/compat.gd")
const Hurtboxes = preload("../hitclaim/hurtboxes.gd")
const Judge = preload("../hitclaim/judge.gd")

enum Stance { STAND, GUARD, PRONE }

const TEAM_MATE := 9
const UPRIGHT := [0, 0, 0, 1]
const TURNED_LEFT := [0, 0.7071068, 0, 0.7071068]
const AHEAD := [0, 0, -1]
const BEHIND := [0, 0, 1]


# A node, since ray casts need _physics_process.
class Cases:
	extends Node

	var hurtboxes := Hurtboxes.new()
	var judge := Judge.new(hurtboxes)
	var failures := 0

	func _physics_process(_delta: float) -> void:
		set_physics_process(false)
		add_child(hurtboxes)
		hurtboxes.set_rules(_rules())
		judge.set_rules(_rules())
		var near := _pose(2, [0, 0, -5])
		var far := _pose(3, [0, 0, -8])
		var dead := _pose(2, [0, 0, -5])
		dead["alive"] = false
		var guarding := _pose(2, [0, 0, -5], Stance.GUARD)

		_expect("the nearest body", "rifle", [far, near], [[2, [0]]])
		_expect("a body that has just moved away", "rifle", [_pose(2, [3, 0, -5])], [])
		_expect("and back, in the same step", "rifle", [near], [[2, [0]]])
		_expect("out of range", "rifle", [_pose(2, [0, 0, -21])], [])
		_expect("through the dead", "rifle", [dead, far], [[3, [0]]])
		_expect("through a team mate", "rifle", [_pose(TEAM_MATE, [0, 0, -2]), far], [[3, [0]]])
		_expect("two of three", "rail", [near, far, _pose(4, [0, 0, -11])], [[2, [0]], [3, [0]]])
		_expect("a shield stops it", "rail", [guarding, far], [[2, [1]]])
		_expect("a mask that leaves the shield out", "ghost", [guarding], [[2, [0]]])
		_expect("from inside a body, inwards", "rifle", [_pose(2, [0, 0, -0.1]), far], [[2, [0]]])
		_expect("from inside a body, outwards", "rifle", [_pose(2, [0, 0, 0.1]), far], [[3, [0]]])
		_expect("beside one who lies", "rifle", [_pose(2, [0.9, 0, -5], Stance.PRONE)], [])
		_expect("who then turns", "rifle", [_pose(2, [0.9, 0, -5], Stance.PRONE, TURNED_LEFT)], [[2, [0]]])
		_expect("a miss before a hit", "rifle", [near], [[2, [-1, 0]]], [BEHIND, AHEAD, BEHIND])
		var wall := Compat.Capsule.new()
		wall.build(1.0, 2.0, Color(1, 1, 1))
		add_child(wall)
		Compat.move(wall, Basis(), Vector3(0, 1, -6.5))
		_expect("up to a wall", "rail", [near, far], [[2, [0]]])

		if failures == 0:
			print("judge: all cases passed")
		get_tree().quit(failures)

	func _expect(what: String, weapon: String, poses: Array, want: Array, pellets: Array = [AHEAD]) -> void:
		var got := []
		for claim in judge.claims({"weapon": weapon, "origin": [0, 1, 0], "pellets": pellets}, {"poses": poses}):
			got.append([claim["target"], claim["parts"]])
		if str(got) != str(want):
			failures += 1
			printerr("%s: got %s, want %s" % [what, got, want])

	func _pose(member: int, feet: Array, stance: int = Stance.STAND, orientation: Array = UPRIGHT) -> Dictionary:
		return {
			"member": member, "alive": true, "damageable": member != TEAM_MATE, "position": feet, "stance": stance,
			"orientation": orientation,
		}

	func _part(a: Array, b: Array, layer: int, multiplier: float) -> Dictionary:
		return {
			"shape": {"a": a, "b": b, "radius": 0.3}, "head": false, "layer": layer, "damageable": true,
			"multiplier": {"hitscan": multiplier},
		}

	func _rules() -> Dictionary:
		var trunk := _part([0, 0.3, 0], [0, 1.5, 0], 0, 1.0)
		var stances := [
			{"parts": [trunk]},
			{"parts": [trunk, _part([0, 1, 0.5], [0, 1, 0.5], 1, 0.0)]},
			{"parts": [_part([0, 1, 0], [0, 1, -1], 0, 1.0)]},
		]
		var weapons := [
			{"name": "rifle", "range": 20.0, "targets": 0, "mask": 0xffffffff},
			{"name": "rail", "range": 20.0, "targets": 2, "mask": 0xffffffff},
			{"name": "ghost", "range": 20.0, "targets": 0, "mask": 1},
		]
		return {"stances": stances, "weapons": weapons}


func _initialize() -> void:
	root.add_child(Cases.new())
