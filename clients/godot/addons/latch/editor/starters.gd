@tool
## Definitions to begin with. One is made when a scene names it and the server has none of that id,
## and is never changed after that: it is the admin's to edit.

const _HOLD := {"hold_ms": 0}


static func interactable(id: String) -> Dictionary:
	var switch := [_turn("pull", "off", "on"), _turn("push", "on", "off")]
	var swing := [_turn("open", "closed", "open"), _turn("close", "open", "closed")]
	var press := {"id": "press", "verb": "Press", "duration_ms": "$hold_ms"}
	var barrier := {"states": ["closed", "open"], "blocks": ["closed"]}
	var starters := {
		"lever": {"states": ["off", "on"], "params": _HOLD, "options": switch},
		"button": {"params": _HOLD, "options": [press]},
		"door": barrier.merged({"params": _HOLD, "options": swing}),
		"gate": barrier,
	}
	return {"id": id, "name": id.capitalize()}.merged(starters[id]) if starters.has(id) else {}


static func item(id: String, count: int) -> Dictionary:
	return {"id": id, "name": id.capitalize(), "stack": maxi(count, 20)}


static func _turn(option: String, from: String, to: String) -> Dictionary:
	return {
		"id": option,
		"verb": option.capitalize(),
		"states": [from],
		"duration_ms": "$hold_ms",
		"actions": [{"type": "set_state", "state": to}],
	}
