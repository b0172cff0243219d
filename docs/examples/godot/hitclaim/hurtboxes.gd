# The other members' bodies, built from the room's rules and placed from a view.
extends Node

const Client = preload("client.gd")
const Compat = preload("compat.gd")
const Hurtbox = preload("hurtbox.gd")

# The Hurtboxes of the living, as last placed.
var present := []

var _stances := []
var _bodies := {}  # member ID -> for each stance, a list of Hurtboxes


# Drops every body, so call it on each terms event: that also rids the scene of those who have left.
func set_rules(rules: Dictionary) -> void:
	_stances = rules["stances"]
	_clear()
	_bodies.clear()
	for child in get_children():
		child.queue_free()


# The poses are already interpolated, and a claim is verified against exactly them, so nothing is smoothed.
func place(view: Dictionary) -> void:
	_clear()
	for pose in view["poses"]:
		var stance := int(pose["stance"])
		if not pose["alive"] or stance >= _stances.size():  # a view can be older than the rules
			continue
		var orientation := Compat.basis_of(pose["orientation"])
		for box in _body(int(pose["member"]))[stance]:
			box.set_present(true)
			box.place(orientation, Client.vector(pose["position"]))
			present.append(box)


func _clear() -> void:
	for box in present:
		box.set_present(false)
	present.clear()


func _body(member: int) -> Array:
	if not _bodies.has(member):
		_bodies[member] = []
		for stance in _stances:
			var boxes := []
			for part in stance["parts"]:
				var box := Hurtbox.new(member, boxes.size(), part)
				add_child(box.node)
				boxes.append(box)
			_bodies[member].append(boxes)
	return _bodies[member]
