class_name LatchSpawner
extends Node
## Makes a scene, beside itself, for each other player, and for each object that the level has no
## node for, such as a dropped item. Where it is given no scene it makes a plain stand-in.
##
## A scene's origin is at its feet. A [LatchItem] or [LatchInteractable] on its root follows the
## object.

## These come before the node enters the tree.
signal player_spawned(node: Node, player: LatchOccupant)
signal object_spawned(node: Node, object: LatchProtocol.RoomObject)

## The share of the way to a player's last pose that is left after a second.
const _LAG := 0.000_01
## A player who is further than this from their pose has been teleported.
const _JUMP_M := 5.0

## It faces -Z in 3D, and +x in 2D.
@export var player_scene: PackedScene
## Turn it off for a sprite that stays upright, and read the player's look instead.
@export var turns_players := true
## By the id of an item.
@export var item_scenes: Dictionary[String, PackedScene] = {}
## By the id of an interactable.
@export var interactable_scenes: Dictionary[String, PackedScene] = {}
## For the objects that neither has.
@export var default_scene: PackedScene

## The nodes that it has made, by id.
var players: Dictionary[String, Node] = {}
var objects: Dictionary[String, Node] = {}

var _level: LatchLevel


func _ready() -> void:
	_level = LatchLevel.of(self)
	set_process(_level != null)
	if not _level:
		return
	# Deferred, so that every marker of the scene has claimed its object first.
	_level.entered.connect(_rebuild.unbind(1), CONNECT_DEFERRED)
	_level._claimed.connect(_give_way)
	_level.client.left.connect(_rebuild.unbind(2))
	_level.client.player_joined.connect(_add_player.unbind(2))
	_level.client.player_left.connect(_remove_player.unbind(2))
	_level.client.object_changed.connect(_show_object.unbind(2))
	_level.client.object_removed.connect(_remove_object.unbind(1))


func _process(delta: float) -> void:
	for id in players:
		if _level.room and _level.room.players.has(id) and is_instance_valid(players[id]):
			_follow(players[id], _level.room.players[id], 1 - _LAG ** delta)


func _rebuild() -> void:
	var room := _level.room
	for id: String in players.keys():
		if not room or not room.players.has(id):
			_free(players, id)
	for id: String in objects.keys():
		if not room or not room.objects.has(id):
			_free(objects, id)
	if room:
		for player: LatchOccupant in room.players.values():
			_add_player(player)
		for object: LatchProtocol.RoomObject in room.objects.values():
			_show_object(object)


func _add_player(player: LatchOccupant) -> void:
	if not _level.room or player.id == _level.client.id or players.has(player.id):
		return
	var node := player_scene.instantiate() if player_scene else _stand_ins().player(player)
	players[player.id] = node
	player_spawned.emit(node, player)
	get_parent().add_child(node)
	_follow(node, player, 1)
	node.reset_physics_interpolation()


func _follow(node: Node, player: LatchOccupant, share: float) -> void:
	var from := _level.space.pose_of(node)
	var to := Transform3D(from.basis, player.pos)
	if turns_players and (player.look.x or player.look.z):
		to = LatchSpace.upright(player.pos, LatchSpace.yaw_facing(node, player.look))
	var jumped := from.origin.distance_to(to.origin) > _JUMP_M
	_level.space.place(node, to if jumped else from.interpolate_with(to, share))


func _show_object(object: LatchProtocol.RoomObject) -> void:
	if not _level.room or object.player:
		return
	if not objects.has(object.id) and not _level.find_object(object.id):
		_add_object(object)
	if is_instance_valid(objects.get(object.id)):
		var pose := LatchSpace.upright(object.pos, deg_to_rad(object.yaw_deg))
		_level.space.place(objects[object.id], pose)
		objects[object.id].reset_physics_interpolation()


func _add_object(object: LatchProtocol.RoomObject) -> void:
	var scene: PackedScene = (
		item_scenes.get(object.instance.item, default_scene)
		if object.instance
		else interactable_scenes.get(object.interactable, default_scene)
	)
	var node := scene.instantiate() if scene else _stand_ins().object(object)
	var marker := LatchMarker.on(node) as LatchObject
	if marker:
		marker.id = object.id
		marker._spawned = true
	objects[object.id] = node
	object_spawned.emit(node, object)
	get_parent().add_child(node)


func _remove_player(player: LatchOccupant) -> void:
	_free(players, player.id)


func _remove_object(object: LatchProtocol.RoomObject, _room: LatchRoom, cause: String) -> void:
	_free(objects, object.id, cause)


## A part of the level has been loaded late, with its own node for the object.
func _give_way(id: String) -> void:
	_free(objects, id)


func _free(made: Dictionary[String, Node], id: String, cause := "") -> void:
	if is_instance_valid(made.get(id)):
		# The id may come again before the node is gone.
		var marker := LatchMarker.on(made[id]) as LatchObject
		if marker:
			_level._unregister(marker)
			marker._lose(cause)
		made[id].queue_free()
	made.erase(id)


func _stand_ins() -> LatchStandIns:
	return LatchStandIns.new(_level, get_parent() is Node2D or _level.get_parent() is Node2D)
