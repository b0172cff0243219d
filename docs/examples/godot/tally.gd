# Compares the damage that the game showed with what the verdicts credited.

var living := 0  # hits shown, less those on a life that had already ended
var matched := 0  # of those, credited as shown

var _shown := {}  # "shot/target" -> damage, until its verdict comes


func show_hit(shot: int, hit: Dictionary) -> void:
	_shown["%d/%d" % [shot, hit["target"]]] = hit["damage"]
	living += 1


# verdict answers one of this member's shots.
func credit(verdict: Dictionary) -> void:
	var key := "%d/%d" % [verdict["shot"], verdict["target"]]
	var shown: float = _shown.get(key, 0.0)
	if not _shown.erase(key):
		return
	if verdict["reason"] == "wrong_life":
		living -= 1
	elif verdict["damage"] == shown:
		matched += 1


func unanswered() -> int:
	return _shown.size()
