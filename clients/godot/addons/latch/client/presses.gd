class_name LatchPresses
extends RefCounted
## Follows one player's presses, from prediction through the server's events to the end.


class Press:
	var use: LatchUse
	## Kept, since the object may be gone by the time that its use finishes.
	var handle: LatchHandle
	## Empty if the use was started elsewhere: by the player's host, say.
	var message: Dictionary
	var awaiting_reply := false
	var shown := false


var current: LatchUse:
	get:
		var latest: LatchUse
		for press in _live:
			if press.shown:
				latest = press.use
		return latest

var _player: LatchPlayer
var _connection: LatchConnection
var _live: Array[Press] = []
var _interacting := false


func _init(player: LatchPlayer, connection: LatchConnection) -> void:
	_player = player
	_connection = connection


## [param message] is an `interact` or a `use_item`.
func start(message: Dictionary, result: LatchResult, optimistic := false, state := "") -> void:
	var press := _add(message.get("object", ""), message.get("option", "use"))
	press.message = message
	_ask(press, result)
	if optimistic and press in _live and not current:
		var use := press.use
		var row := _player._row_for(use.object, use.option)
		use.details = LatchProtocol.ServerUse.new({"duration_ms": row.get("duration_ms")})
		use._acting_since_ms = LatchConnection._ticks_ms()
		use._predicted_state = state
		_advance(press, "started")
		_player.update()


func receive(event: LatchProtocol.ServerUse) -> void:
	var press := _press_of(event)
	if not press:
		return
	var use := press.use
	use.id = event.use
	use.details = LatchProtocol.ServerUse.new(use.details.json.merged(event.json, true))
	# A predicted bar keeps its head start, unless there is a walk to make first.
	if event.phase == "moving":
		use._acting_since_ms = 0
	if use._acting_since_ms == 0 and event.has("acting_since_ms"):
		var elapsed_ms := _connection.server_now_ms - event.acting_since_ms
		use._acting_since_ms = LatchConnection._ticks_ms() - elapsed_ms
	_advance(press, event.phase, event.outcome, event.cause)


## The rest of their events will not come. Repeating a press's key asks how it turned out.
func lose_track(cause: String) -> void:
	for press: Press in _live.duplicate():
		if press.awaiting_reply:
			continue
		if press.message and not press.use.committed:
			_ask(press, null)
		else:
			_advance(press, "finished", "", cause)


func concern(handle: LatchHandle) -> bool:
	return _live.any(func(press: Press) -> bool: return press.handle == handle)


func _press_of(event: LatchProtocol.ServerUse) -> Press:
	for press in _live:
		if press.use.id == event.use:
			return press
	for press in _live:
		var use := press.use
		if not use.id and use.object == event.object and use.option == event.option:
			return press
	return null if event.phase == "finished" else _add(event.object, event.option)


func _add(object: String, option: String) -> Press:
	var press := Press.new()
	press.use = LatchUse.new(object, option)
	press.handle = _player.handle_for(object)
	_live.append(press)
	return press


## There is no [param result] when the library asks again by itself.
func _ask(press: Press, result: LatchResult) -> void:
	press.awaiting_reply = true
	_connection.request(press.message, _answered.bind(press, result))


func _answered(
	reply: LatchProtocol.ServerReply, error: LatchError, press: Press, result: LatchResult
) -> void:
	press.awaiting_reply = false
	if error:
		if press.shown:
			_advance(press, "finished", "", error.reason)
		_live.erase(press)
	else:
		_confirm(press, reply)
	_player.update()
	if not result:
		return
	result.reply = reply
	result.use = press.use if press.use.id else null
	if error and press.handle:
		press.handle.refused.emit(error)
	_player._conclude(result, error)


func _confirm(press: Press, reply: LatchProtocol.ServerReply) -> void:
	if not reply.use and not press.shown:
		# An item's use that is no hold: the server starts no use for it.
		_live.erase(press)
		return
	for other in _live:
		if other != press and other.use.id == reply.use:
			# The game repeated the key of a use that is still running.
			_live.erase(press)
			press.use = other.use
			return
	var heard := press.use.id == reply.use
	press.use.id = reply.use
	if reply.phase and (not heard or reply.replayed or reply.phase == "finished"):
		_advance(press, reply.phase, reply.outcome, reply.cause)


func _advance(press: Press, phase: String, outcome := "", cause := "") -> void:
	var use := press.use
	if press not in _live or (press.shown and use.phase == phase):
		return
	press.shown = true
	var handle := _player.handle_for(use.object)
	press.handle = handle if handle else press.handle
	use.phase = phase
	if phase == "committed" or phase == "open" or outcome == "completed":
		use.committed = true
		use._predicted_state = ""
	if phase == "finished":
		_live.erase(press)
		use._end(outcome, cause)
		if use.id:
			_player._close_windows(use)
	else:
		_tell_interacting()
	if press.handle:
		press.handle.phase_changed.emit(use)
	_player.phase_changed.emit(use)
	if press.handle and phase == "finished" and use.outcome == "cancelled":
		press.handle.interrupted.emit(use)
	_tell_interacting()


func _tell_interacting() -> void:
	if _interacting != (current != null):
		_interacting = not _interacting
		_player.interacting_changed.emit(_interacting)
