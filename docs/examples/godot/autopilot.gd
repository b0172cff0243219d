# Stands in for a player: walks in a circle, faces the nearest enemy, and picks a weapon and a point to shoot at.

const Client = preload("hitclaim/client.gd")

const CIRCLE_RADIUS_M := 4.0
const SPEED_M_PER_S := 3.0
# The aim wanders over the whole body and past its edges, where a wrong hurtbox would show.
const AIM_HALF_WIDTH_M := 0.35
const AIM_HEIGHT_M := 2.0

var feet := Vector3()
var velocity := Vector3()
var yaw := 0.0
var pitch := 0.0
var has_target := false
var aim_point := Vector3()

var _angle := 0.0
var _random := RandomNumberGenerator.new()


func step(delta: float, view: Dictionary, muzzle_height: float) -> void:
	_angle += delta * SPEED_M_PER_S / CIRCLE_RADIUS_M
	feet = Vector3(cos(_angle), 0, sin(_angle)) * CIRCLE_RADIUS_M
	velocity = Vector3(-sin(_angle), 0, cos(_angle)) * SPEED_M_PER_S
	has_target = false
	var target := Vector3()
	for pose in view["poses"]:
		var other := Client.vector(pose["position"])
		if pose["alive"] and (not has_target or feet.distance_to(other) < feet.distance_to(target)):
			has_target = true
			target = other
	if not has_target:
		return
	var towards := target - feet
	yaw = atan2(-towards.x, -towards.z)
	var across := _random.randf_range(-AIM_HALF_WIDTH_M, AIM_HALF_WIDTH_M)
	aim_point = target + Basis(Vector3.UP, yaw) * Vector3(across, _random.randf() * AIM_HEIGHT_M, 0)
	pitch = atan2(aim_point.y - feet.y - muzzle_height, Vector2(towards.x, towards.z).length())


# Returns a hitscan slot that can fire now, or -1.
func slot_to_fire(status: Dictionary, rules: Dictionary) -> int:
	var slots: Array = status["slots"]
	var usable := []
	for weapon in rules["weapons"]:
		for i in slots.size():
			if weapon["kind"] == "hitscan" and slots[i]["weapon"] == weapon["name"] and slots[i]["ready"]:
				usable.append(i)
	return usable[_random.randi() % usable.size()] if usable.size() > 0 else -1


# Returns a slot that is empty and can be filled, or -1.
func slot_to_reload(status: Dictionary) -> int:
	var slots: Array = status["slots"]
	for i in slots.size():
		if slots[i]["magazine"] == 0 and slots[i]["reserve"] > 0:
			return i
	return -1
