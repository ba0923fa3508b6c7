class_name LatchLevel
extends Node
## Makes its parent, and all below that, a layout, and joins a room of it when the scene runs.

## The room is there whole: after a join, and again after each fresh snapshot of it.
signal entered(room: LatchRoom)
## The server has taken the player to a room of another layout. Time to change the scene.
signal travelled(layout: String)
## The join failed. If nothing is connected to this, the error is printed.
signal failed(error: LatchError)
## One of the level's own markers has taken that id.
signal _claimed(id: String)

const _GROUP := &"latch_levels"

## The layout's id. The editor fills it in from the name of the scene's file.
@export var layout := ""
## The room to join, which is made if need be. By default it has the layout's id.
@export var room_id := ""
## Turn it off to set a token or a room first, and then call [method join].
@export var join_on_ready := true

@export_group("Connection")
@export var url := "ws://127.0.0.1:7420"
@export var guest := "Player"
## A [LatchClient] that outlives the scene, such as [code]/root/Latch[/code], in place of the two
## above.
@export var client_path: NodePath

@export_group("Shapes")
## The static bodies on these layers are the layout's walls and floors.
@export_flags_3d_physics var solid_layers := 0xffff_ffff
## For a 2D scene.
@export_range(1, 1024, 1, "or_greater") var pixels_per_metre := 64.0
## For a 2D scene.
@export_range(0.1, 10, 0.1, "or_greater", "suffix:m") var wall_height_m := 3.0

var client: LatchClient:
	get:
		if not client:
			client = _find_client()
		return client
## The player's room, if it is of this layout. Null while the level is out of the tree.
var room: LatchRoom:
	get:
		var current := client.room if is_inside_tree() else null
		return current if current and current.layout == layout else null
var space: LatchSpace

var _own_client: LatchClient
var _objects: Dictionary[String, LatchObject] = {}
## The room whose snapshot has wholly come.
var _shown: LatchRoom


## The innermost level that a node is in. If there is none, that is reported.
static func of(node: Node) -> LatchLevel:
	var found: LatchLevel = null
	for level: LatchLevel in node.get_tree().get_nodes_in_group(_GROUP):
		var scope := level.get_parent()
		if scope.is_ancestor_of(node) and (not found or found.get_parent().is_ancestor_of(scope)):
			found = level
	if not found:
		push_warning(
			"%s does nothing: add a LatchLevel to the root of its scene." % node.get_path()
		)
	return found


func _enter_tree() -> void:
	add_to_group(_GROUP)
	layout = LatchIds.layout_of(self)
	space = LatchSpace.new(self)
	if is_node_ready():
		# Whatever happened while it was out of the tree went unheard.
		_shown = null
		_show_room.call_deferred()


func _ready() -> void:
	client.room_entered.connect(_on_room_entered)
	client.corrected.connect(_show_room.unbind(1))
	client.inventory_changed.connect(_on_inventory_changed.unbind(1))
	client.object_changed.connect(_on_object_changed.unbind(2))
	client.object_removed.connect(_on_object_removed.unbind(1))
	client.handle_entered.connect(_on_handle_entered)
	client.use_seen.connect(_on_use_seen.unbind(1))
	client.cue_received.connect(_on_cue_received)
	_start.call_deferred()


# A client that goes with the scene will not be back, so the others need not see it stand there.
func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and is_instance_valid(_own_client) and _own_client.room:
		_own_client._request({"type": "leave"})


## Joins [member room_id], unless a teleport has already brought the player to this layout.
func join() -> LatchResult:
	if room:
		return LatchResult.new()
	var result := await client.join(room_id if room_id else layout, {"layout": layout})
	if result.error and failed.has_connections():
		failed.emit(result.error)
	elif result.error:
		var unsent := result.error.reason == "unknown_room"
		var hint := ' Has the scene been sent, with "Send to Latch"?' if unsent else ""
		push_error('Latch could not join "%s". %s%s' % [layout, result.error.message, hint])
	return result


## The marker of the object with that id, or null.
func find_object(id: String) -> LatchObject:
	return _objects.get(id)


func _find_client() -> LatchClient:
	var shared := get_node_or_null(client_path) as LatchClient
	if shared:
		return shared
	if client_path:
		push_error("The client_path %s leads to no LatchClient." % client_path)
	_own_client = LatchClient.new()
	_own_client.options.url = url.strip_edges()
	_own_client.options.guest = guest
	add_child(_own_client)
	return _own_client


func _start() -> void:
	_show_room()
	if join_on_ready and is_inside_tree():
		join()


func _show_room() -> void:
	# Until the player has been placed in a room, its snapshot is still coming.
	if not room or room == _shown or client._epoch < 0:
		return
	_shown = room
	for marker: LatchObject in _objects.values():
		_catch_up(marker)
	entered.emit(_shown)


func _catch_up(marker: LatchObject) -> void:
	var object: LatchProtocol.RoomObject = _shown.objects.get(marker.id)
	if not object:
		marker._lose("")
	elif object != marker.object:
		marker._show(object)


func _register(marker: LatchObject) -> void:
	if not marker._spawned:
		_claimed.emit(marker.id)
	if _objects.get(marker.id, marker) != marker:
		var sentence := "%s is a copy of %s. Save the scene with the Latch plugin enabled."
		push_error(sentence % [marker.get_path(), _objects[marker.id].get_path()])
		return
	_objects[marker.id] = marker
	if room and room == _shown:
		_catch_up(marker)
	if marker.handle and not marker.handle.refused.is_connected(marker.refused.emit):
		marker._watch(marker.handle)
		marker.usable_changed.emit(marker.handle.usable)
		marker.focus_changed.emit(marker.handle.focused)


func _unregister(marker: LatchObject) -> void:
	if _objects.get(marker.id) == marker:
		_objects.erase(marker.id)


func _marker(id: String) -> LatchObject:
	return _objects.get(id) if room else null


func _on_room_entered(entered_room: LatchRoom) -> void:
	if entered_room.layout != layout and is_inside_tree():
		travelled.emit(entered_room.layout)


## A room that moves to another server is sent afresh, with no placing of the player to end its
## snapshot. Their inventory follows every snapshot.
func _on_inventory_changed() -> void:
	if _shown and room and _shown.id == room.id:
		_show_room()


func _on_object_changed(object: LatchProtocol.RoomObject) -> void:
	if _marker(object.id):
		_marker(object.id)._show(object)


func _on_object_removed(object: LatchProtocol.RoomObject, _room: LatchRoom, cause: String) -> void:
	if _marker(object.id):
		_marker(object.id)._lose(cause)


func _on_handle_entered(handle: LatchHandle) -> void:
	if _marker(handle.id):
		_marker(handle.id)._watch(handle)


func _on_use_seen(use: LatchProtocol.ServerUse) -> void:
	if _marker(use.object):
		_marker(use.object)._hear(use)


func _on_cue_received(cue: LatchProtocol.ServerCue) -> void:
	if _marker(cue.object):
		_marker(cue.object).cue_received.emit(cue)
