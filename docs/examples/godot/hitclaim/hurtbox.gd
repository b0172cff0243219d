# One part of one member's body, in one stance.

const Client = preload("client.gd")
const Compat = preload("compat.gd")

# Physics layer 20. Keep it out of the collision masks of whatever moves.
const LAYER := 1 << 19

var member: int
var index: int  # in the stance
var part: Dictionary  # from the rules
var node := Compat.Capsule.new()

var _radius: float
var _length: float
var _centre: Vector3
var _axes := Basis()


func _init(member_id: int, part_index: int, part_rules: Dictionary) -> void:
	member = member_id
	index = part_index
	part = part_rules
	var a := Client.vector(part["shape"]["a"])
	var b := Client.vector(part["shape"]["b"])
	_radius = part["shape"]["radius"]
	_length = a.distance_to(b)
	_centre = (a + b) / 2.0
	if _length > 0.0:
		var y := (b - a) / _length
		var x := y.cross(Vector3.BACK if abs(y.z) < 0.9 else Vector3.RIGHT).normalized()
		_axes = Basis(x, y, x.cross(y))
	node.build(_radius, _length, _colour())
	node.collision_mask = 0
	set_present(false)


func set_present(present: bool) -> void:
	node.visible = present
	node.collision_layer = LAYER if present else 0


func place(orientation: Basis, feet: Vector3) -> void:
	Compat.move(node, orientation * _axes, feet + orientation * _centre)


func contains(point: Vector3) -> bool:
	return _nearest(point).distance_to(point) <= _radius


func is_ahead(origin: Vector3, direction: Vector3) -> bool:
	return (_nearest(origin) - origin).dot(direction) > 0.0


func is_hit_by(weapon: Dictionary) -> bool:
	return part["damageable"] and (int(weapon["mask"]) >> int(part["layer"])) & 1 == 1


func is_shield() -> bool:
	return part["multiplier"]["hitscan"] == 0


# The point of the capsule's axis that is nearest to another.
func _nearest(point: Vector3) -> Vector3:
	return node.to_global(Vector3(0, clamp(node.to_local(point).y, -_length / 2.0, _length / 2.0), 0))


func _colour() -> Color:
	if is_shield():
		return Color(0.3, 0.5, 0.9)
	return Color(0.95, 0.8, 0.3) if part["head"] else Color(0.85, 0.35, 0.25)
