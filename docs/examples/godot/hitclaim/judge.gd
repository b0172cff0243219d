# Turns a hitscan shot into claims, with Godot's ray casts.

const Client = preload("client.gd")
const Compat = preload("compat.gd")
const Hurtbox = preload("hurtbox.gd")
const Hurtboxes = preload("hurtboxes.gd")

const MISS := -1

# The physics layers that stop a pellet.
var wall_layers := 1

var _hurtboxes: Hurtboxes
var _weapons := {}  # by name


func _init(hurtboxes: Hurtboxes) -> void:
	_hurtboxes = hurtboxes


func set_rules(rules: Dictionary) -> void:
	for weapon in rules["weapons"]:
		_weapons[weapon["name"]] = weapon


# shot is the reply to fire, and view the one that it cited. Call it during _physics_process. It leaves the hurtboxes
# where that view has them.
func claims(shot: Dictionary, view: Dictionary) -> Array:
	_hurtboxes.place(view)
	var origin := Client.vector(shot["origin"])
	var pellets: Array = shot["pellets"]
	var spared := []
	for pose in view["poses"]:
		if not pose["damageable"]:
			spared.append(int(pose["member"]))
	var by_target := {}
	for i in pellets.size():
		for box in _trace(_weapons[shot["weapon"]], origin, Client.vector(pellets[i]), spared):
			if not by_target.has(box.member):
				by_target[box.member] = {"target": box.member, "parts": []}
			var parts: Array = by_target[box.member]["parts"]
			while parts.size() < i:
				parts.append(MISS)
			parts.append(box.index)
	return by_target.values()


# Returns the nearest Hurtbox of each body that one pellet goes through, in order.
func _trace(weapon: Dictionary, origin: Vector3, direction: Vector3, spared: Array) -> Array:
	var end: Vector3 = origin + direction * weapon["range"]
	var passed := spared.duplicate()
	var struck := []
	while struck.size() < max(1, weapon["targets"]):
		var box := _first(weapon, origin, end, passed)
		if box == null:
			break
		struck.append(box)
		passed.append(box.member)
		if box.is_shield():
			break
	return struck


# Returns null for a wall, or for nothing.
func _first(weapon: Dictionary, origin: Vector3, end: Vector3, passed: Array) -> Hurtbox:
	var exclude := []
	var candidates := {}
	for box in _hurtboxes.present:
		if passed.has(box.member) or not box.is_hit_by(weapon):
			exclude.append(box.node.get_rid())
		elif not box.is_ahead(origin, end - origin):  # the daemon's rule for a pellet that starts inside a part
			exclude.append(box.node.get_rid())
		elif box.contains(origin):  # a ray cast may not count this as a hit
			return box
		else:
			candidates[box.node] = box
	var hit := Compat.cast_ray(_hurtboxes, origin, end, Hurtbox.LAYER | wall_layers, exclude)
	return candidates.get(hit.get("collider"))
