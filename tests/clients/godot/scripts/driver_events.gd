## Reports the library's signals as the events that the scenarios name.
##
## Each row has a signal, its event, and where each of the event's arguments comes from: the place
## of an argument of the signal, and perhaps a property of it. "?" is whether it is there.

const Mirrors := preload("driver_mirrors.gd")

const SHARED := [
	["status_changed", "status", "0", "1.reason"],
	["content_changed", "content"],
	["room_entered", "room", "0.id"],
	["vars_changed", "vars"],
	["object_changed", "object", "0.id", "2"],
	["object_removed", "object_removed", "0.id", "2", "3"],
	["player_joined", "player_joined", "0.id", "2"],
	["player_left", "player_left", "0.id", "2"],
	["appearance_changed", "appearance", "0.player"],
	["use_seen", "use", "0.player", "0.phase"],
	["cue_received", "cue", "0.name"],
]
const PLAYER := [
	["left", "left", "0"],
	["corrected", "correction", "0"],
	["inventory_changed", "inventory"],
	["character_changed", "character"],
	["container_changed", "container", "0.?"],
	["dialogue_changed", "dialogue", "0.?"],
	["trade_changed", "trade", "0.?"],
	["menu_changed", "menu", "0.?", "1"],
	["trade_ended", "trade_ended", "0.outcome", "0.cause"],
	["focus_changed", "focus", "0.id"],
	["rows_changed", "rows", "0.option"],
	["interacting_changed", "interacting", "0"],
	["phase_changed", "phase", "0.object", "0.phase", "0.outcome", "0.cause"],
	["refused", "refused", "0.reason"],
]
const HANDLE := [
	["entered", "handle.enter"],
	["exited", "handle.exit"],
	["visible_changed", "handle.visible", "0"],
	["usable_changed", "handle.usable", "0"],
	["focus_changed", "handle.focus", "0"],
	["side_changed", "handle.side", "0"],
	["state_changed", "handle.state", "0"],
	["phase_changed", "handle.phase", "0.phase"],
	["interrupted", "handle.interrupted", "0.cause"],
	["refused", "handle.refused", "0.reason"],
]


static func listen(peer: LatchPeer, report: Callable) -> void:
	_connect(peer, SHARED, [], report)
	if peer is LatchPlayer:
		_connect(peer, PLAYER, [], report)
		(peer as LatchPlayer).handle_entered.connect(
			func(handle: LatchHandle) -> void: _connect(handle, HANDLE, [handle.id], report)
		)


static func _connect(source: Object, table: Array, first: Array, report: Callable) -> void:
	for row: Array in table:
		source.connect(
			row[0],
			func(...values: Array) -> void:
				var event := [row[1]] + first
				for path: String in row.slice(2):
					event.append(_read(values[int(path[0])], path.substr(2)))
				report.call(event)
		)


static func _read(value: Variant, property: String) -> Variant:
	if property == "?":
		return value != null
	if not property or value == null:
		return Mirrors.plain(value)
	if value is Array:
		return (value as Array).map(_read.bind(property))
	var member: Variant = (value as Object).get(property)
	return member if property == "object" else Mirrors.plain(member)
