# The frame loop: gives poses, draws views, fires, and claims what the pellets hit.
extends Node

const Autopilot = preload("autopilot.gd")
const Client = preload("hitclaim/client.gd")
const Compat = preload("hitclaim/compat.gd")
const Hurtboxes = preload("hitclaim/hurtboxes.gd")
const Judge = preload("hitclaim/judge.gd")

# From the stance's muzzle to the tip of a gun held on the right. It must be shorter than origin_tolerance.
const GUN_OFFSET_M := Vector3(0.25, -0.2, -0.45)

var holding_fire := false

var _client: Client
var _hurtboxes: Hurtboxes
var _judge: Judge
var _pilot := Autopilot.new()
var _rules := {}
var _newest := {}  # the last view to arrive
var _drawn := {}  # the view on the screen
var _view_request := 0  # the ID of the one under way, or 0
var _fired_at := {}  # ID of a fire request -> the view that was on the screen
var _unjudged := []  # replies to fire
var _claims_under_way := 0


# room is the reply to join or create.
func begin(client: Client, room: Dictionary) -> void:
	_client = client
	_hurtboxes = $Hurtboxes as Hurtboxes
	_judge = Judge.new(_hurtboxes)
	_set_terms(room)
	Compat.listen(client, "replied", self, "_on_replied")
	Compat.listen(client, "refused", self, "_on_refused")
	Compat.listen(client, "event_received", self, "_on_event")


func has_shots_in_hand() -> bool:
	return _fired_at.size() > 0 or _claims_under_way > 0


func _process(_delta: float) -> void:
	if _client == null:
		return
	_client.poll()
	if _view_request == 0:
		_view_request = _client.request("view")
	if _newest.size() > 0:
		_drawn = _newest
		_hurtboxes.place(_drawn)


func _physics_process(delta: float) -> void:
	if _drawn.size() == 0:
		return
	_client.poll()
	_claim_hits()

	var muzzle := Client.vector(_rules["stances"][0]["muzzle"])
	_pilot.step(delta, _drawn, muzzle.y)
	var facing := Basis(Vector3.UP, _pilot.yaw)
	Compat.move($Player, facing, _pilot.feet)
	_client.send("pose", {
		"quiet": true, "position": _pilot.feet, "velocity": _pilot.velocity, "yaw": _pilot.yaw, "pitch": _pilot.pitch,
	})
	if _newest["status"]["alive"] and _fired_at.size() == 0:
		_use_weapons(_pilot.feet + facing * (muzzle + GUN_OFFSET_M))


func _use_weapons(gun_tip: Vector3) -> void:
	var slot := _pilot.slot_to_fire(_newest["status"], _rules)
	if slot >= 0 and _pilot.has_target and not holding_fire:
		var id := _client.request("fire", {
			"slot": slot, "origin": gun_tip, "at": _pilot.aim_point, "judge": "game", "view": _drawn["view"],
		})
		_fired_at[id] = _drawn
	var empty_slot := _pilot.slot_to_reload(_newest["status"])
	if empty_slot >= 0:
		_client.send("reload", {"quiet": true, "slot": empty_slot})


# The pellets come a frame after the trigger, when the screen has moved on, so each shot has kept its view.
func _claim_hits() -> void:
	while _unjudged.size() > 0:
		var shot: Dictionary = _unjudged.pop_front()
		var view := _take_view(shot["id"])
		var claims := _judge.claims(shot, view)
		if claims.size() > 0:
			_client.send("claim", {"shot": shot["shot"], "view": view["view"], "claims": claims})
			_claims_under_way += 1


func _take_view(id: int) -> Dictionary:
	var view: Dictionary = _fired_at.get(id, {})
	return view if _fired_at.erase(id) else {}


func _set_terms(terms: Dictionary) -> void:
	_rules = terms["rules"]
	_hurtboxes.set_rules(_rules)
	_judge.set_rules(_rules)


func _on_replied(reply: Dictionary) -> void:
	match reply["op"]:
		"view":
			_newest = reply
			_view_request = 0
		"fire":
			_unjudged.append(reply)
		"claim":
			_claims_under_way -= 1


func _on_refused(reply: Dictionary) -> void:
	match reply["op"]:
		"view":
			_view_request = 0
		"fire":
			var _view := _take_view(reply["id"])
		"claim":
			_claims_under_way -= 1


func _on_event(event: Dictionary) -> void:
	if event["event"] == "terms":
		_set_terms(event)
