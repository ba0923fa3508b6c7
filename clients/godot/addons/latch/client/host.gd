class_name LatchHost
extends LatchPeer
## A trusted game server's one connection, for many players in many rooms. It works while it is in
## the tree, also when the game is paused.

## Change them before connecting. They need a host's token.
@export var options: LatchOptions:
	get:
		return _session.options
	set(value):
		_session.options = value if value else LatchOptions.new()

## The rooms that its players are in, by id.
var rooms: Dictionary[String, LatchRoom]:
	get:
		return _session.rooms


func _init() -> void:
	_session = LatchSession.new(self)
	process_mode = PROCESS_MODE_ALWAYS
	set_process_internal(true)


# Internal processing is not switched off by a subclass that has a _process of its own.
func _notification(what: int) -> void:
	if what == NOTIFICATION_INTERNAL_PROCESS:
		_session.connection.poll()
	elif what == NOTIFICATION_PREDELETE:
		_session.shut_down()


func connect_to_server() -> LatchResult:
	return await _session.open()._wait()


func disconnect_from_server() -> void:
	_session.connection.close()


## The same node for the same id, until [method remove]. Connect to it, then join it to a room.
func player(id: String) -> LatchPlayer:
	assert(id != LatchSession.SELF, "A host's player needs an id.")
	if not _session.players.has(id):
		var added := LatchPlayer.new()
		added._attach(_session, id)
		add_child(added)
	return _session.players[id]


## Takes the player out of their room, and frees their node.
func remove(id: String) -> LatchResult:
	var leaving: LatchPlayer = _session.players.get(id)
	var result := LatchResult.new()
	if leaving and leaving._may_be_joined():
		result = await leaving.leave()
	if is_instance_valid(leaving) and not leaving.room:
		_session.forget(leaving)
		leaving.queue_free()
	return result


## Applies actions that need no player. Options: [code]object[/code], [code]ref[/code]. They take no
## idempotency key, so they are never sent twice: a lost socket fails them as disconnected.
func act(room: String, actions: Array, given := {}) -> LatchResult:
	var result := LatchResult.new()
	var message := {"type": "act", "room": room, "actions": actions}
	var misuse := _add_options(message, given, ["object", "ref"])
	if misuse:
		result._finish(misuse)
	else:
		_session.connection.request(
			message,
			func(reply: LatchProtocol.ServerReply, error: LatchError) -> void:
				result.reply = reply
				result._finish(error)
		)
	return await result._wait()
