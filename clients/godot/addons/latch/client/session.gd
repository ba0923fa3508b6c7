class_name LatchSession
extends RefCounted
## What one connection knows, and who hears each message: a client's player, or a host's many.

## The key of a client's one player, whose messages name nobody.
const SELF := ""

var content := LatchContent.new()
var connection := LatchConnection.new(content)
var rooms: Dictionary[String, LatchRoom] = {}
var players: Dictionary[String, LatchPlayer] = {}
var members: Dictionary[String, LatchMembers] = {}
## Who the server says that the connection is.
var identity := ""
var options := LatchOptions.new()

var _host: LatchHost
var _saved_content := ""
var _unsettled: Dictionary[LatchPlayer, bool] = {}
## Keys rise in order, which costs the server's index far fewer pages than random ones.
var _key_prefix := Crypto.new().generate_random_bytes(12).hex_encode()
var _key_count := 0


func _init(host: LatchHost = null) -> void:
	_host = host
	connection.received.connect(_receive)
	connection.frame_ended.connect(_settle)
	connection.greeted.connect(_greet)
	connection.status_changed.connect(_change_status)


func open() -> LatchResult:
	var node: LatchPeer = _everyone()[0]
	if not node.get_parent():
		push_warning("A Latch client or host does nothing until it is added to the tree.")
	load_saved_content()
	return connection.open(options)


## A game may set that option at any time before it connects.
func load_saved_content() -> void:
	if content.revision == 0 and options.saved_content != _saved_content:
		_saved_content = options.saved_content
		content._import(_saved_content)


## Its node is being freed, perhaps with the whole scene, so nobody is told.
func shut_down() -> void:
	for peer: LatchPeer in _everyone():
		peer.set_block_signals(true)
	connection.close()
	for peer: LatchPeer in _everyone():
		peer.set_block_signals(false)


func new_idempotency_key() -> String:
	_key_count += 1
	return "%s%08x" % [_key_prefix, _key_count]


## Moves a player's ears from one room to another. A room that nobody hears is forgotten.
func listen(player: LatchPlayer, from: String, to: String) -> void:
	if from == to:
		return
	if to:
		if not members.has(to):
			members[to] = LatchMembers.new()
		members[to].add(player)
	if members.has(from):
		members[from].remove(player)
		if members[from].views.is_empty():
			members.erase(from)
			rooms.erase(from)


## Has the player's handles brought up to date once the whole frame is applied.
func touch(player: LatchPlayer) -> void:
	_unsettled[player] = true


func forget(player: LatchPlayer) -> void:
	listen(player, player.room.id if player.room else "", "")
	_unsettled.erase(player)
	if players.get(player._acting) == player:
		players.erase(player._acting)


func _everyone() -> Array:
	var peers := [_host] if _host else []
	return peers + players.values()


func _settle() -> void:
	while _unsettled:
		var touched := _unsettled.keys()
		_unsettled.clear()
		for player: LatchPlayer in touched:
			player._settle()
	for room in members:
		members[room].forget_listeners()


func _announce(event: StringName, values: Array, player: LatchPlayer, room: LatchMembers) -> void:
	var hearers: Array = [_host] if _host else []
	if player:
		hearers.append(player)
	elif room:
		hearers.append_array(room.listening_to(event))
	for hearer: LatchPeer in hearers:
		hearer.callv(&"emit_signal", [event] + values)


func _greet(hello: LatchProtocol.ServerReply) -> void:
	var role := "host" if _host else "player"
	if hello.role != role:
		var sentence := "This needs a %s's token, and was given a %s's." % [role, hello.role]
		connection.close(LatchError.new("forbidden", sentence))
		return
	identity = hello.player
	for player: LatchPlayer in players.values():
		player._rejoin()


func _change_status(status: String, error: LatchError) -> void:
	if status == "reconnecting" or status == "closed":
		for player: LatchPlayer in players.values():
			player._lose_connection(status == "closed")
	for peer: LatchPeer in _everyone():
		peer.status_changed.emit(status, error)


func _receive(fields: Dictionary) -> void:
	var message := LatchProtocol.read(fields)
	var player: LatchPlayer = players.get(message.for_player)
	var present: LatchMembers = members.get(message.room)
	var announce := _announce.bind(player, null if message.for_player else present)
	if message.type == "content":
		# Applied first, so that what is kept for export is as the server sent it.
		content._apply(message)
	announce.call(&"message_received", [message])

	match message.type:
		"content":
			for peer: LatchPeer in _everyone():
				peer.content_changed.emit(content)
		"room":
			_start_snapshot(message, player)
		"cue":
			announce.call(&"cue_received", [message])
		_:
			_apply(message, present, announce)
			if _host and message.type == "use":
				player = players.get((message as LatchProtocol.ServerUse).player)
			if player:
				player._receive(message)


func _apply(message: LatchMessage, present: LatchMembers, announce: Callable) -> void:
	var mirror: LatchRoom = rooms.get(message.room)
	if not mirror:
		return
	if present:
		for object in mirror._objects_changed_by(message):
			for viewer: LatchPlayer in present.viewing(object):
				touch(viewer)
	mirror._apply(message, announce)


func _start_snapshot(message: LatchProtocol.ServerRoom, newcomer: LatchPlayer) -> void:
	var room := LatchRoom.new(message)
	rooms[room.id] = room
	if _host:
		_host.room_entered.emit(room)
	if members.has(room.id):
		for player: LatchPlayer in members[room.id].views.keys():
			player._enter(room.id)
	if newcomer:
		newcomer._enter(room.id)
