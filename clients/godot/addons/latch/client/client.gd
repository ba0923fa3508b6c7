class_name LatchClient
extends LatchPlayer
## One player's own connection. It works while it is in the tree, also when the game is paused.

## Change them before connecting.
@export var options: LatchOptions:
	get:
		return _session.options
	set(value):
		_session.options = value if value else LatchOptions.new()

## Keep it, and give it as the token next time, for a guest to come back as the same player.
var guest_token: String:
	get:
		return _session.connection.guest_token


func _init() -> void:
	_attach(LatchSession.new(), LatchSession.SELF)
	process_mode = PROCESS_MODE_ALWAYS
	set_process_internal(true)


# Internal processing is not switched off by a subclass that has a _process of its own.
func _notification(what: int) -> void:
	if what == NOTIFICATION_INTERNAL_PROCESS:
		_session.connection.poll()
	elif what == NOTIFICATION_PREDELETE:
		_session.shut_down()


## Logs in without joining a room.
func connect_to_server() -> LatchResult:
	return await _session.open()._wait()


## The server keeps the player's place for [code]rejoin_ms[/code]. To give it up, leave first.
func disconnect_from_server() -> void:
	_session.connection.close()
