# Every call and class name that differs in Godot 4, in its Godot 3 form. docs/godot.md gives the other form of each.


# A solid, visible capsule about its own Y axis.
class Capsule:
	extends StaticBody

	# length is between the centres of the two ends, so 0 makes a sphere.
	func build(radius: float, length: float, colour: Color) -> void:
		var collider := CollisionShape.new()
		var drawing := MeshInstance.new()
		if length > 0.0:
			var shape := CapsuleShape.new()
			shape.radius = radius
			shape.height = length
			collider.shape = shape
		else:
			var shape := SphereShape.new()
			shape.radius = radius
			collider.shape = shape
		var mesh := CapsuleMesh.new()
		mesh.radius = radius
		mesh.mid_height = length
		var material := SpatialMaterial.new()
		material.albedo_color = colour
		drawing.mesh = mesh
		drawing.material_override = material
		collider.rotation.x = PI / 2.0  # Godot 3 lays a capsule along Z
		collider.add_child(drawing)
		add_child(collider)


# Ray casts see the move at once. Otherwise the physics server would hear of it only at the end of the step.
static func move(node: Node, basis: Basis, origin: Vector3) -> void:
	var spatial := node as Spatial
	spatial.global_transform = Transform(basis, origin)
	spatial.force_update_transform()


static func basis_of(quaternion: Array) -> Basis:
	return Basis(Quat(quaternion[0], quaternion[1], quaternion[2], quaternion[3]).normalized())


# exclude holds RIDs. Call it only during _physics_process.
static func cast_ray(node: Node, from: Vector3, to: Vector3, layers: int, exclude: Array) -> Dictionary:
	return node.get_viewport().find_world().direct_space_state.intersect_ray(from, to, exclude, layers)


static func listen(source: Object, signal_name: String, target: Object, method: String) -> void:
	if source.connect(signal_name, target, method) != OK:
		push_error("cannot connect %s to %s" % [signal_name, method])


static func now_us() -> int:
	return OS.get_ticks_usec()


static func arguments() -> Array:
	return Array(OS.get_cmdline_args())


# Returns the process ID, or -1.
static func spawn(path: String, args: Array) -> int:
	return OS.execute(path, PoolStringArray(args), false)


static func file_exists(path: String) -> bool:
	return File.new().file_exists(path)


# Returns "" if the file cannot be read.
static func read_text(path: String) -> String:
	var file := File.new()
	return file.get_as_text() if file.open(path, File.READ) == OK else ""


static func encode(message: Dictionary) -> String:
	return JSON.print(message)


# Returns {} for anything but a JSON object.
static func decode(text: String) -> Dictionary:
	if validate_json(text) != "" or not text.begins_with("{"):
		return {}
	return JSON.parse(text).result


static func utf8(text: String) -> PoolByteArray:
	return text.to_utf8()


# end is exclusive.
static func slice(bytes: PoolByteArray, begin: int, end: int) -> PoolByteArray:
	return bytes.subarray(begin, end - 1) if begin < end else PoolByteArray()


static func poll_status(socket: StreamPeerTCP) -> int:
	return socket.get_status()
