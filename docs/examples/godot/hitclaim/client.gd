# A game's connection to its hitclaim daemon. No call waits: what comes back comes as signals, from poll.
extends Node

# The daemon has answered hello, and takes requests.
signal connected(hello)
signal replied(reply)
# The daemon has turned one request down. The connection carries on.
signal refused(reply)
signal event_received(event)
# The daemon is missing or has gone. launch or attach may be called again.
signal failed(message)
# Follows stop, once a daemon that launch started has left its rooms.
signal stopped

const Compat = preload("compat.gd")
const LineSocket = preload("line_socket.gd")

enum State { IDLE, LAUNCHING, GREETING, CONNECTED, STOPPING }

const API_VERSION := 1

# For the daemon to start or to stop.
var patience_us := 10000000
# For any word from a daemon that owes a reply. A join that nobody answers takes 20 s.
var silence_us := 30000000

var _state: int = State.IDLE
var _socket: LineSocket
var _state_dir := ""
var _pid := 0  # of a daemon that this node started
var _since_us := 0  # when the present wait began
var _last_id := 0
var _owed := {}  # IDs of requests that await a reply


# Starts a daemon that ends with the game, even if the game crashes. Either path may begin with user://.
func launch(executable: String, state_dir: String, flags: Array = []) -> void:
	if not _begin(state_dir):
		return
	var path := ProjectSettings.globalize_path(executable)
	if not Compat.file_exists(path):
		_fail("the hitclaim daemon is missing: there is no file at " + path)
		return
	_pid = Compat.spawn(path, ["daemon", "--state-dir", _state_dir, "--parent-pid", str(OS.get_process_id())] + flags)
	if _pid <= 0:
		_fail("the hitclaim daemon did not start: cannot run " + path)


# Connects to a daemon that is already running, and that is left running afterwards.
func attach(state_dir: String) -> void:
	if not _begin(state_dir):
		return
	var ready_line := _read_ready_line()
	if ready_line.has_all(["api", "token"]):
		_greet(ready_line)
	else:
		_fail("no hitclaim daemon is running in %s: it has no readable daemon.json" % _state_dir)


func stop() -> void:
	if _state == State.CONNECTED and _pid > 0:
		_send({"op": "shutdown"})
		_enter(State.STOPPING)
	elif _state != State.STOPPING:
		_abandon()
		emit_signal("stopped")


func is_connected_to_daemon() -> bool:
	return _state == State.CONNECTED


# Returns the id that the reply will have, or 0 if there is no connection. A Vector3 may be a field's value.
func request(op: String, fields: Dictionary = {}) -> int:
	if _state != State.CONNECTED:
		return 0
	if _owed.size() == 0:
		_since_us = Compat.now_us()
	_last_id += 1
	_owed[_last_id] = true
	_send({"op": op, "id": _last_id}, fields)
	return _last_id


# As request, for a reply that needs no id to be understood. With "quiet": true only a refusal comes back.
func send(op: String, fields: Dictionary = {}) -> void:
	if _state == State.CONNECTED:
		_send({"op": op}, fields)


# Runs each frame by itself. Call it too wherever the newest replies matter.
func poll() -> void:
	if _state == State.LAUNCHING:
		_await_ready_line()
	if _socket == null:
		return
	var socket := _socket
	for line in socket.receive():
		_dispatch(Compat.decode(line))
		if _socket != socket:  # a handler has stopped the client
			return
	if _state == State.CONNECTED and _owed.size() > 0 and _has_waited(silence_us):
		socket.close("it has stopped answering")
	elif _state != State.CONNECTED and _has_waited(patience_us):
		socket.close("it does not answer")
	if socket.trouble != "":
		_end(socket.trouble)


static func vector(xyz: Array) -> Vector3:
	return Vector3(xyz[0], xyz[1], xyz[2])


func _process(_delta: float) -> void:
	poll()


func _exit_tree() -> void:
	if _state != State.IDLE:
		stop()


func _begin(state_dir: String) -> bool:
	if _state != State.IDLE:
		push_error("the hitclaim client is in use; stop it first")
		return false
	_state_dir = ProjectSettings.globalize_path(state_dir)
	_enter(State.LAUNCHING)
	return true


func _read_ready_line() -> Dictionary:
	return Compat.decode(Compat.read_text(_state_dir + "/daemon.json"))


# Godot cannot read a running child's output. The pid tells this daemon's file from one that a crash left.
func _await_ready_line() -> void:
	var ready_line := _read_ready_line()
	if int(ready_line.get("pid", 0)) == _pid:
		_greet(ready_line)
	elif _has_waited(patience_us):
		_fail(("the hitclaim daemon did not start: its standard error says why. Check that the file is executable, "
				+ "and that no other daemon is using %s") % _state_dir)


func _greet(ready_line: Dictionary) -> void:
	_enter(State.GREETING)
	_socket = LineSocket.new()
	_socket.open(str(ready_line["api"]))
	_send({"op": "hello", "version": API_VERSION, "token": ready_line["token"], "events": true})


func _send(message: Dictionary, fields: Dictionary = {}) -> void:
	for key in fields:
		message[key] = _plain(fields[key])
	_socket.send(Compat.encode(message))


# Godot's JSON would write a Vector3 as a string. Godot 3 has no name for the type of any value.
func _plain(value):
	match typeof(value):
		TYPE_VECTOR3:
			return [value.x, value.y, value.z]
		TYPE_ARRAY:
			var list := []
			for item in value:
				list.append(_plain(item))
			return list
		TYPE_DICTIONARY:
			var object := {}
			for key in value:
				object[key] = _plain(value[key])
			return object
	return value


func _dispatch(message: Dictionary) -> void:
	if _state == State.STOPPING:
		return
	_since_us = Compat.now_us()
	if message.has("event"):
		emit_signal("event_received", message)
	elif not message.has("ok"):
		_socket.close("what answered is not a hitclaim daemon")
	elif _state == State.GREETING and message["ok"]:
		_enter(State.CONNECTED)
		emit_signal("connected", message)
	elif _state == State.GREETING:
		_socket.close(message["error"]["message"])
	else:
		var id := int(message.get("id", 0))  # Godot parses every number as a float
		if _owed.erase(id):
			message["id"] = id
		if message["ok"]:
			emit_signal("replied", message)
		else:
			emit_signal("refused", message)


func _end(why: String) -> void:
	if _state == State.STOPPING:
		_reset()
		emit_signal("stopped")
	elif _state == State.GREETING:
		_fail("no hitclaim daemon is running in %s: %s" % [_state_dir, why])
	else:
		_fail("the hitclaim daemon has gone: " + why)


func _fail(message: String) -> void:
	_abandon()
	emit_signal("failed", message)


# A daemon of this node's that cannot be told to stop would keep its directory locked against the next launch.
func _abandon() -> void:
	if _pid > 0:
		var _error := OS.kill(_pid)  # it may well have ended already
	_reset()


func _reset() -> void:
	if _socket != null:
		_socket.close("the game closed it")
	_socket = null
	_pid = 0
	_owed.clear()
	_enter(State.IDLE)


func _enter(state: int) -> void:
	_state = state
	_since_us = Compat.now_us()


func _has_waited(limit_us: int) -> bool:
	return Compat.now_us() - _since_us > limit_us
