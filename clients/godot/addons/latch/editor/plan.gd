@tool
extends RefCounted
## Lays a scene over the server's content: the save to make, and what it changes.
##
## The scene has the last word on the entries whose ids have its prefix, but only on the fields that
## its nodes can say. All else that was added in Latch stays.

const SceneReader := preload("scene_reader.gd")
const Starters := preload("starters.gd")

const _SCENE_FIELDS: Array[String] = [
	"interactable", "item", "pos", "yaw_deg", "shape", "look", "name", "state", "params", "count",
	"respawn_ms", "attached_to"
]
const _NOUNS := {"objects": "object", "zones": "zone", "spawns": "spawn"}

## The body of a PATCH of the content.
var patch := {"items": [], "interactables": [], "layouts": []}
var layout: Dictionary
## Sentences, each beginning with Add, Change or Remove.
var changes: Array[String] = []
var errors: Array[String] = []
var warnings: Array[String] = []

var _scene: SceneReader
var _items: Dictionary
var _interactables: Dictionary
var _objects: Dictionary


func _init(scene: SceneReader, content: Dictionary) -> void:
	_scene = scene
	_items = _by_id(content.get("items"))
	_interactables = _by_id(content.get("interactables"))
	_objects = _by_id(scene.lists["objects"])
	warnings.assign(scene.warnings)
	_start_layout(_by_id(content.get("layouts")).get(scene.layout_id, {}))
	for object: Dictionary in scene.lists["objects"]:
		_define(object)
		_check_fit(object)
	for list: String in _NOUNS:
		_merge(list)
	_merge_solids()
	patch["layouts"].append(layout)


## One of the server's errors as a sentence, which names the node at fault if there is one.
func explain(error: Dictionary) -> String:
	var path := LatchJson.text(error.get("path"))
	var pattern := r"^layouts\[0\]\.(objects|zones|spawns)\[(\d+)\]\.?(.*)"
	var found := RegEx.create_from_string(pattern).search(path)
	if found:
		var id: String = layout[found.get_string(1)][int(found.get_string(2))].id
		path = ("%s, %s" % [_scene.paths.get(id, id), found.get_string(3)]).trim_suffix(", ")
	return "%s: %s" % [path, error.get("message")]


static func _by_id(list: Variant) -> Dictionary:
	var entries := {}
	for entry: Dictionary in LatchJson.list(list):
		entries[entry.get("id")] = entry
	return entries


static func _is_scenes(id: Variant) -> bool:
	return LatchJson.text(id).begins_with(LatchIds.PREFIX)


func _start_layout(saved: Dictionary) -> void:
	layout = saved.duplicate(true) if saved else {"id": _scene.layout_id, "on_demand": true}
	var props: Dictionary = layout.get_or_add("props", {})
	var source := str(props.get("godot_scene", "somewhere other than Godot"))
	if not saved or layout.erase("archived"):
		changes.append("Add the layout %s" % layout.id)
	if saved and source != _scene.scene_path:
		var sentence := 'The layout %s came from %s. To keep both, give the level another id.'
		warnings.push_front(sentence % [layout.id, source])
	props["godot_scene"] = _scene.scene_path
	if _scene.ground_y < layout.get("ground_y", 0):
		layout["ground_y"] = _scene.ground_y
		changes.append("Change the ground's height to %s m" % _scene.ground_y)


func _define(object: Dictionary) -> void:
	if object.has("item") and not _items.has(object.item):
		_items[object.item] = Starters.item(object.item, object.count)
		patch["items"].append(_items[object.item])
		changes.append("Add the item %s, which the server does not have yet" % object.item)
	elif object.has("interactable") and not _interactables.has(object.interactable):
		# For any other id, the server says what is wrong.
		var starter := Starters.interactable(object.interactable)
		if starter:
			_interactables[starter.id] = starter
			patch["interactables"].append(starter)
			changes.append(
				"Add the interactable %s, which the server does not have yet" % starter.id
			)


## A loose box does no harm round a lever, but does round what stops players.
func _check_fit(object: Dictionary) -> void:
	if _scene.loose[object.id] and _interactables.get(object.get("interactable"), {}).get("blocks"):
		var sentence := "%s blocks as one box, which is much larger than its shapes."
		warnings.append(sentence % _scene.paths[object.id])


func _merge(list: String) -> void:
	var saved := _by_id(layout.get(list))
	var merged := []
	for entry: Dictionary in _scene.lists[list]:
		var before: Dictionary = saved.get(entry.id, {})
		var after := _merge_entry(entry, before)
		merged.append(after)
		saved.erase(entry.id)
		var label := "%s %s" % [_NOUNS[list], _scene.paths[entry.id]]
		var fields := _differences(before, after)
		if not before:
			changes.append("Add the %s, as %s" % [label, entry.id])
		elif fields:
			changes.append("Change the %s: %s" % [label, ", ".join(fields)])
			for loss in _losses(before, after):
				changes.append("Remove from the %s: %s" % [label, loss])
	# Moving a node in the tree is no change, but for a spawn: players join at the first.
	if list != "spawns":
		merged.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return a.id < b.id)
	elif merged and layout.get(list) and merged[0].id != layout[list][0].id:
		changes.append("Change where players join to %s" % _scene.paths[merged[0].id])
	for id: String in saved:
		if _is_scenes(id):
			changes.append("Remove the %s %s" % [_NOUNS[list], id])
		else:
			merged.append(saved[id])
	layout[list] = merged


func _merge_entry(entry: Dictionary, before: Dictionary) -> Dictionary:
	var after := entry.duplicate()
	for field: String in before:
		if field not in _SCENE_FIELDS and field != "on":
			after[field] = before[field]
	var wiring := _wiring_of(entry)
	var saved := LatchJson.map(before.get("on"))
	for event: String in saved:
		var kept := LatchJson.list(saved[event]).filter(_is_admins_action)
		if kept:
			wiring[event] = wiring.get(event, []) + kept
	if wiring:
		after["on"] = wiring
	return after


## All but what "Opens" makes: a bare `set_state` of one of the scene's objects.
static func _is_admins_action(action: Dictionary) -> bool:
	var bare: bool = action.size() == 3 and action.type == "set_state"
	return not (bare and _is_scenes(action.get("object")))


func _wiring_of(entry: Dictionary) -> Dictionary:
	var wiring := {}
	var own := _open_and_shut(entry)
	for target: String in _scene.opens.get(entry.id, []):
		var states := _open_and_shut(_objects[target])
		if not states:
			var sentence := '%s opens %s, which has no state "open" or "on".'
			errors.append(sentence % [_scene.paths[entry.id], _scene.paths[target]])
			continue
		var events := own.map(func(state: String) -> String: return "state:" + state)
		if not own:
			events = ["option:*" if entry.has("interactable") else "enter"]
		for at in events.size():
			var action := {"type": "set_state", "object": target, "state": states[at]}
			wiring.get_or_add(events[at], []).append(action)
	return wiring


## An object's state `open` or `on`, and the one that it goes back to. None if it has no such pair.
func _open_and_shut(entry: Dictionary) -> Array:
	var definition: Dictionary = _interactables.get(entry.get("interactable"), {})
	var states: Array = definition.get("states", [])
	for pair: Array in [["open", "closed"], ["on", "off"]]:
		var others := states.filter(func(state: String) -> bool: return state != pair[0])
		if pair[0] in states and others:
			return pair if pair[1] in others else [pair[0], others[0]]
	return []


static func _differences(before: Dictionary, after: Dictionary) -> Array:
	return before.merged(after).keys().filter(
		func(field: String) -> bool:
			return [LatchJson.plain(before.get(field))] != [LatchJson.plain(after.get(field))]
	)


## Spelt out, since any of these may have been typed in the admin, and not in the scene.
static func _losses(before: Dictionary, after: Dictionary) -> Array[String]:
	var losses: Array[String] = []
	for field: String in before:
		if not after.has(field) and field not in ["on", "params"]:
			losses.append("%s %s" % [field, LatchJson.write(before[field])])
	for param: String in LatchJson.map(before.get("params")):
		if not after.get("params", {}).has(param):
			losses.append("the param %s %s" % [param, LatchJson.write(before.params[param])])
	for event: String in LatchJson.map(before.get("on")):
		for action: Dictionary in LatchJson.list(before.on[event]):
			if action not in after.get("on", {}).get(event, []):
				losses.append("on %s, setting %s to %s" % [event, action.object, action.state])
	return losses


## A solid has no lasting id. One that is as it was keeps what it was given, such as `blocks`.
func _merge_solids() -> void:
	var fresh: Dictionary[String, Dictionary] = {}
	for solid: Dictionary in _scene.lists["solids"]:
		fresh[_geometry(solid)] = solid
	var saved: Array = layout.get("solids", [])
	var kept := []
	for solid: Dictionary in saved:
		if not _is_scenes(solid.get("id")) or fresh.erase(_geometry(solid)):
			kept.append(solid)
		elif solid.has("blocks"):
			var where := [LatchJson.write(solid.pos), LatchJson.write(solid.blocks)]
			changes.append("Remove from the solid that was at %s: blocks %s" % where)
	var added := fresh.size()
	var removed := saved.size() - kept.size()
	if added:
		changes.append("Add %d solid%s" % [added, "" if added == 1 else "s"])
	if removed:
		changes.append("Remove %d solid%s" % [removed, "" if removed == 1 else "s"])
	layout["solids"] = kept + fresh.values()


static func _geometry(solid: Dictionary) -> String:
	return LatchJson.write([solid.pos, solid.get("yaw_deg", 0), solid.shape])
