class_name LatchMembers
extends RefCounted
## A connection's players in one room. A host may have thousands there, so each piece of news costs
## only those whom it concerns.

## With the ids of the objects in each one's view.
var views: Dictionary[LatchPlayer, Array] = {}

var _by_object: Dictionary[String, Dictionary] = {}
## Godot does not tell when a signal is connected, so these are found again for each frame.
var _by_signal: Dictionary[StringName, Array] = {}


func add(player: LatchPlayer) -> void:
	views[player] = []
	forget_listeners()


func remove(player: LatchPlayer) -> void:
	note_view(player, [])
	views.erase(player)
	forget_listeners()


func note_view(player: LatchPlayer, objects: Array) -> void:
	if not views.has(player):
		return
	for object: String in views[player]:
		if _by_object.has(object):
			_by_object[object].erase(player)
			if _by_object[object].is_empty():
				_by_object.erase(object)
	for object: String in objects:
		_by_object.get_or_add(object, {})[player] = true
	views[player] = objects


func viewing(object: String) -> Array:
	return _by_object[object].keys() if _by_object.has(object) else []


func listening_to(event: StringName) -> Array:
	if not _by_signal.has(event):
		var listens := func(player: LatchPlayer) -> bool: return player.has_connections(event)
		_by_signal[event] = views.keys().filter(listens)
	return _by_signal[event]


func forget_listeners() -> void:
	_by_signal.clear()
