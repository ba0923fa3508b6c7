class_name LatchRoom
extends RefCounted
## A mirror of one room. Each snapshot makes a new one.

var id: String
var layout: String
var rules: LatchProtocol.Rules
var solids: Array[LatchProtocol.Solid] = []
var vars: Dictionary = {}
var objects: Dictionary[String, LatchProtocol.RoomObject] = {}
var players: Dictionary[String, LatchOccupant] = {}
## The uses that are running, by player.
var uses: Dictionary[String, LatchProtocol.ServerUse] = {}
## By player. One who has had nothing to show has none.
var appearances: Dictionary[String, LatchProtocol.ServerAppearance] = {}

## The objects that are players. The server sends no `objects` as they move, only poses.
var _bodies: Dictionary[String, LatchProtocol.RoomObject] = {}
## A position and a look. Kept, since a pose may overtake an older message about the object.
var _poses: Dictionary[String, PackedVector3Array] = {}


func _init(snapshot: LatchProtocol.ServerRoom) -> void:
	id = snapshot.room
	layout = snapshot.layout
	rules = snapshot.rules


## Whether a solid stops [code]"movement"[/code], which smoke does not, or [code]"sight"[/code],
## which glass does not.
static func blocks(solid: LatchProtocol.Solid, what: String) -> bool:
	return not solid.has("blocks") or what in solid.blocks


## The stack that a player has in hand, or null.
func held_by(player: String) -> LatchProtocol.Instance:
	var shown: LatchProtocol.ServerAppearance = appearances.get(player)
	return LatchItems._in_hand(shown.instances, shown.selected, rules) if shown else null


## The object that a player is, if the rules make them one. It follows their pose.
func object_of(player: String) -> LatchProtocol.RoomObject:
	return _bodies.get(player)


func _follow(player: String, pos: Vector3, look := Vector3.ZERO) -> void:
	_poses[player] = PackedVector3Array([pos, look])
	var body := object_of(player)
	if body:
		body.pos = pos
		if look.x or look.z:
			body.yaw_deg = rad_to_deg(atan2(look.x, look.z))


## The ids of the objects that applying the message will add, change or remove.
func _objects_changed_by(message: LatchMessage) -> Array[String]:
	var ids: Array[String] = []
	if message is LatchProtocol.ServerObjects:
		var news := message as LatchProtocol.ServerObjects
		ids.append_array(news.removed)
		for object in news.changed:
			ids.append(object.id)
	elif message is LatchProtocol.ServerPlayers:
		for player in (message as LatchProtocol.ServerPlayers).left:
			if _bodies.has(player):
				ids.append(_bodies[player].id)
	return ids


## [param announce] takes the name of a signal of [LatchPeer], and a list of its arguments.
func _apply(message: LatchMessage, announce: Callable) -> void:
	match message.type:
		"rules":
			rules = (message as LatchProtocol.ServerRules).rules
			announce.call(&"rules_changed", [rules, self])
		"solids":
			solids = (message as LatchProtocol.ServerSolids).solids
			announce.call(&"solids_changed", [solids, self])
		"vars":
			vars = (message as LatchProtocol.ServerVars).vars
			announce.call(&"vars_changed", [vars, self])
		"objects":
			_apply_objects(message, announce)
		"players":
			_apply_players(message, announce)
		"poses":
			_apply_poses(message, announce)
		"appearance":
			var shown := message as LatchProtocol.ServerAppearance
			if players.has(shown.player):
				appearances[shown.player] = shown
				announce.call(&"appearance_changed", [shown, self])
		"use":
			var use := message as LatchProtocol.ServerUse
			uses[use.player] = use
			if use.phase == "finished":
				uses.erase(use.player)
			announce.call(&"use_seen", [use, self])


func _apply_objects(news: LatchProtocol.ServerObjects, announce: Callable) -> void:
	for object in _take_objects(news.removed):
		var cause: String = news.causes.get(object.id, "")
		announce.call(&"object_removed", [object, self, cause, news.by_range])
	for object in news.changed:
		objects[object.id] = object
		if object.player:
			_bodies[object.player] = object
		if _poses.has(object.player):
			_follow(object.player, _poses[object.player][0], _poses[object.player][1])
	for object in news.changed:
		announce.call(&"object_changed", [object, self, news.by_range])


func _apply_players(news: LatchProtocol.ServerPlayers, announce: Callable) -> void:
	var returning := {}
	for joined in news.joined:
		returning[joined.player] = true
	for player in news.left:
		var gone: LatchOccupant = players.get(player)
		if not gone:
			continue
		for mirror: Dictionary in [players, uses, appearances, _poses]:
			mirror.erase(player)
		if _bodies.has(player) and not returning.has(player):
			var cause := "out_of_range" if news.by_range else "left"
			for body in _take_objects([_bodies[player].id]):
				announce.call(&"object_removed", [body, self, cause, news.by_range])
		announce.call(&"player_left", [gone, self, news.by_range])
	for joined in news.joined:
		var known := players.has(joined.player)
		var occupant := LatchOccupant.new(joined)
		players[occupant.id] = occupant
		if known or news.by_range:
			_follow(occupant.id, occupant.pos, occupant.look)
		if known:
			announce.call(&"player_moved", [occupant, self])
		else:
			announce.call(&"player_joined", [occupant, self, news.by_range])


func _apply_poses(news: LatchProtocol.ServerPoses, announce: Callable) -> void:
	for pose in news.poses:
		# Poses may overtake the news that a player came.
		var occupant: LatchOccupant = players.get(pose.player)
		if occupant:
			occupant.pos = pose.pos
			occupant.look = pose.look
			_follow(pose.player, pose.pos, pose.look)
			announce.call(&"player_moved", [occupant, self])


func _take_objects(ids: Array[String]) -> Array[LatchProtocol.RoomObject]:
	var taken: Array[LatchProtocol.RoomObject] = []
	for object_id in ids:
		var object: LatchProtocol.RoomObject = objects.get(object_id)
		if object:
			taken.append(object)
			objects.erase(object_id)
			if object_of(object.player) == object:
				_bodies.erase(object.player)
	return taken
