@tool
@abstract class_name LatchObject
extends LatchMarker
## Makes its parent follow one of the room's objects.
##
## While the room lacks the object, the parent is hidden and disabled, so nothing collides with it.
## If the server moves the object, the parent moves with it.

## The object came or changed.
signal changed(object: LatchProtocol.RoomObject)
## It was taken, destroyed or edited away, or has gone out of range.
signal removed(cause: String)
## Anyone's use of it took effect.
signal used(option: String, player: String)
## Anyone's use of it entered a phase.
signal use_changed(use: LatchProtocol.ServerUse)
@warning_ignore("unused_signal")
signal cue_received(cue: LatchProtocol.ServerCue)
## Whether this player's prompt is for it.
signal focus_changed(focused: bool)
## Whether this player can use it now.
signal usable_changed(usable: bool)
## This player's press on it was refused.
signal refused(error: LatchError)

## Where a node keeps the values that hiding replaced, and how many hidden objects it is a part of.
const _SAVED := &"_latch_saved"

## What prompts call it. By default, the name in its definition.
@export var display_name := ""
## It comes back this long after it goes; 0 for never.
@export_range(0, 3_600_000, 1, "or_greater", "suffix:ms") var respawn_ms := 0

## What the server calls it. A spawner sets it for the scenes that it makes.
var id := ""
## As last heard, or null.
var object: LatchProtocol.RoomObject
## Null unless it is in this player's view.
var handle: LatchHandle:
	get:
		return _level.client.handles.get(id) if _level else null

var _level: LatchLevel
## Where the object stood when the parent was last put in its place.
var _pose: Transform3D
var _spawned := false
## While the parent is hidden: each node and property that was changed for that.
var _overridden: Array[Array] = []


func _notification(what: int) -> void:
	if what == NOTIFICATION_EXIT_TREE and _level:
		_level._unregister(self)
	elif what == NOTIFICATION_POST_ENTER_TREE and _is_in_layout():
		_level = LatchLevel.of(self)
		if _level and not id:
			# Measured before the parent's own _ready can add to it, and so as the editor did.
			id = LatchIds.of(self, _level.get_parent())
			var placed := LatchShapes.new(_level.space).placement(get_parent())
			_pose = LatchSpace.upright(LatchJson.vector(placed.pos), deg_to_rad(placed.yaw_deg))
		# By then the rest of the scene has connected to these signals.
		_register.call_deferred()


func _is_in_layout() -> bool:
	var above := get_parent()
	while above and not above.is_in_group(LatchShapes.IGNORE_GROUP):
		above = above.get_parent()
	return not above and not Engine.is_editor_hint() and LatchSpace.is_spatial(get_parent())


func _register() -> void:
	if _level and is_inside_tree() and not get_parent().is_queued_for_deletion():
		_level._register(self)


func _show(latest: LatchProtocol.RoomObject) -> void:
	object = latest
	var pose := LatchSpace.upright(object.pos, deg_to_rad(object.yaw_deg))
	if not _spawned and not pose.is_equal_approx(_pose):
		_level.space.shift(get_parent(), pose * _pose.inverse())
		_pose = pose
	_refresh()
	changed.emit(object)


func _lose(cause: String) -> void:
	var was_there := object != null
	object = null
	_refresh()
	if was_there:
		removed.emit(cause)


func _watch(entered: LatchHandle) -> void:
	entered.focus_changed.connect(focus_changed.emit)
	entered.usable_changed.connect(usable_changed.emit)
	entered.refused.connect(refused.emit)
	entered.state_changed.connect(_refresh.unbind(1))


func _hear(use: LatchProtocol.ServerUse) -> void:
	use_changed.emit(use)
	if use.phase == "committed":
		used.emit(use.option, use.player)


func _refresh() -> void:
	_set_hidden(object == null)


func _set_hidden(hidden: bool) -> void:
	if not hidden:
		for entry in _overridden:
			if is_instance_valid(entry[0]):
				_put_back(entry[0], entry[1])
		_overridden.clear()
	elif _overridden.is_empty():
		var thing := get_parent()
		_override(thing, &"visible", false)
		_override(thing, &"process_mode", PROCESS_MODE_DISABLED)
		# Unlike a body, these collide while disabled.
		for part: Node in [thing] + thing.find_children("*", "", true, false):
			if part is CSGShape3D:
				_override(part, &"use_collision", false)
			elif part is TileMapLayer:
				_override(part, &"collision_enabled", false)
			elif part is GridMap:
				_override(part, &"collision_layer", 0)


## An object inside another may be hidden by both, and shown again in either order.
func _override(node: Node, property: StringName, value: Variant) -> void:
	var saved: Dictionary = node.get_meta(_SAVED, {})
	saved.get_or_add(property, {"value": node.get(property), "count": 0}).count += 1
	node.set_meta(_SAVED, saved)
	node.set(property, value)
	_overridden.append([node, property])


static func _put_back(node: Node, property: StringName) -> void:
	var saved: Dictionary = node.get_meta(_SAVED)
	saved[property].count -= 1
	if saved[property].count == 0:
		node.set(property, saved[property].value)
		saved.erase(property)
