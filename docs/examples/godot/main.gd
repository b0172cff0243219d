# Gets the game into a room and out again, and reports its hits.
extends Node

const Client = preload("hitclaim/client.gd")
const Compat = preload("hitclaim/compat.gd")
const Duel = preload("duel.gd")
const Options = preload("options.gd")
const Tally = preload("tally.gd")

# A status is a frame old, and a verdict can kill between any two calls.
const ROUTINE_REFUSALS := ["dead", "too_soon", "no_ammo", "too_late", "not_in_room"]
const LAST_VERDICT_WAIT_US := 5000000

var _client: Client
var _duel: Duel
var _options := Options.new()
var _tally := Tally.new()
var _self_id := 0
var _last_hit_us := 0
var _ending := false
var _exit_status := 0


func _ready() -> void:
	_client = $Client as Client
	_duel = $Duel as Duel
	for signal_name in ["connected", "replied", "refused", "event_received", "failed", "stopped"]:
		Compat.listen(_client, signal_name, self, "_on_" + signal_name)
	if _options.invite == "":
		_on_failed(Options.USAGE)
	elif _options.attach:
		_client.attach(_options.state_dir)
	else:
		_client.launch(_options.daemon, _options.state_dir, _options.daemon_flags)


func _physics_process(_delta: float) -> void:
	_duel.holding_fire = _ending or (_options.hits > 0 and _tally.living >= _options.hits)
	if _ending or not _duel.holding_fire or _duel.has_shots_in_hand():
		return
	if _tally.unanswered() == 0 or Compat.now_us() - _last_hit_us > LAST_VERDICT_WAIT_US:
		print("done: %d of %d hits on living targets were credited as shown" % [_tally.matched, _tally.living])
		_end()


func _end() -> void:
	_ending = true
	if _self_id == 0 or _client.request("leave") == 0:  # an attached daemon would otherwise stay in the room
		_client.stop()


func _say(line: String) -> void:
	print(line)
	($Hud as Label).text = "%s\n%d of %d credited as shown" % [line, _tally.matched, _tally.living]


func _take_terms(terms: Dictionary) -> void:
	_self_id = int(terms["self"])
	if terms["rules"]["units_per_metre"] != 1:
		_on_failed("this scene is in metres: create the room with --set units_per_metre=1")


func _on_connected(_hello: Dictionary) -> void:
	_client.send("join", {"invite": _options.invite, "name": "godot"})


func _on_replied(reply: Dictionary) -> void:
	match reply["op"]:
		"join":
			_take_terms(reply)
			if not _ending:
				_duel.begin(_client, reply)
		"claim":
			for hit in reply["hits"]:
				_last_hit_us = Compat.now_us()
				_tally.show_hit(int(reply["shot"]), hit)
				_say("shot %d: shown %s on %s" % [reply["shot"], hit["damage"], hit["part_names"].back()])
		"leave":
			_client.stop()


func _on_refused(reply: Dictionary) -> void:
	if reply["op"] == "leave":
		_client.stop()
	elif reply["op"] == "join" or not ROUTINE_REFUSALS.has(reply["error"]["code"]):
		_on_failed("%s: %s" % [reply["op"], reply["error"]["message"]])


func _on_event_received(event: Dictionary) -> void:
	match event["event"]:
		"terms":
			_take_terms(event)
		"verdict":
			if int(event["shooter"]) == _self_id:
				_tally.credit(event)
				var answer := ("%s %s" % [event["outcome"], event["reason"]]).strip_edges()
				_say("shot %d: credited %s, %s" % [event["shot"], event["damage"], answer])
		"closed":
			_on_failed("the daemon is out of the room. " + event["message"])


func _on_failed(message: String) -> void:
	if not _ending:
		printerr("failed: " + message)
		_exit_status = 1
		_end()
	elif not _client.is_connected_to_daemon():
		_client.stop()


func _on_stopped() -> void:
	get_tree().quit(_exit_status)
