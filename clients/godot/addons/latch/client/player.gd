class_name LatchPlayer
extends LatchPeer
## What one player knows, and can ask for. Await a request for its [LatchResult], or ignore it.
##
## Options are spelt as in the protocol. Positions are in metres, with +Y up.

## Put the player here: after a join, a rejoin, a teleport or a refused move.
signal corrected(pos: Vector3)
## With the server's cause, [code]disconnected[/code], or the reason why a rejoin was refused.
signal left(cause: String, room: LatchRoom)
signal inventory_changed(inventory: LatchProtocol.ServerInventory)
signal character_changed(character: LatchProtocol.ServerCharacter)
## Null when it closes.
signal container_changed(container: LatchProtocol.ServerContainer)
## Null when it closes.
signal dialogue_changed(dialogue: LatchProtocol.ServerDialogue)
## Any request that failed, moves included.
signal refused(error: LatchError)
@warning_ignore_start("unused_signal")
## Null when it closes, with a cause.
signal menu_changed(menu: LatchProtocol.ServerMenu, cause: String)
## It opened or changed, whoever began it. Null when it is over, and [signal trade_ended] follows.
signal trade_changed(trade: LatchProtocol.ServerTrade)
## How it last stood. It has no outcome if the connection was lost after an acceptance.
signal trade_ended(trade: LatchProtocol.ServerTrade)
## An object came into the view.
signal handle_entered(handle: LatchHandle)
signal handle_exited(handle: LatchHandle)
signal focus_changed(focus: LatchHandle, previous: LatchHandle)
## The prompt to show: the rows of the focus.
signal rows_changed(rows: Array[LatchProtocol.Row])
signal interacting_changed(interacting: bool)
## This player's use entered a phase.
signal phase_changed(use: LatchUse)
@warning_ignore_restore("unused_signal")

const _KEYED: Array[String] = [
	"interact", "choose", "use_item", "drop", "transfer", "offer", "accept", "act"
]
const _PRESS_OPTIONS: Array[String] = [
	"input", "params", "validation", "optimistic", "predicted_state", "idempotency_key"
]

## Empty until a client has connected.
var id: String:
	get:
		return _acting if _acting else _session.identity
var room: LatchRoom
## The last position reported, or corrected to.
var pos := Vector3.ZERO
var inventory := LatchProtocol.ServerInventory.new()
var character := LatchProtocol.ServerCharacter.new()
var container: LatchProtocol.ServerContainer
var dialogue: LatchProtocol.ServerDialogue
var menu: LatchProtocol.ServerMenu:
	get:
		return _dealings.menu
var trade: LatchProtocol.ServerTrade:
	get:
		return _dealings.trade
## The objects in the view, by id, in focus order.
var handles: Dictionary[String, LatchHandle]:
	get:
		return _surroundings.handles
var focus: LatchHandle:
	get:
		return _surroundings.focus
var rows: Array[LatchProtocol.Row]:
	get:
		return _surroundings.rows
## The use that is running, or predicted.
var use: LatchUse:
	get:
		return _presses.current
var interacting: bool:
	get:
		return use != null
## The stack in the selected slot, or null.
var held: LatchProtocol.Instance:
	get:
		if not room:
			return null
		return LatchItems._in_hand(inventory.instances, inventory.selected, room.rules)
## Each currency of the room's rules, and how much of it the player has.
var balances: Dictionary[String, float]:
	get:
		var amounts: Dictionary[String, float] = {}
		if room:
			for attribute in room.rules.attributes:
				if room.rules.attributes[attribute].ledger:
					amounts[attribute] = balance(attribute)
		return amounts

## Set only on a host, whose messages must say whom they are for.
var _acting := LatchSession.SELF
var _surroundings := LatchSurroundings.new(self)
var _dealings := LatchDealings.new(self)
var _presses: LatchPresses
var _last_join := {}
var _configuration := {}
var _epoch := -1
var _departed := false
## They have left one room for another, whose snapshot has not come.
var _travelling := false
## How many requests of each type have no answer yet.
var _unanswered: Dictionary[String, int] = {}


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		_surroundings.release_all()
		if _acting:
			_session.forget(self)


## 0 for a currency that the player has never had.
func balance(currency: String) -> float:
	return character.attributes.get(currency, 0.0)


## An attribute's maximum, as effects have moved it. INF if it has none.
func max_of(attribute: String) -> float:
	var rule: LatchProtocol.RulesAttribute = room.rules.attributes.get(attribute) if room else null
	return character.max.get(attribute, rule.max if rule and rule.has("max") else INF)


## The object's handle or, for a part with [code]merge_rows[/code], the one that shows its rows.
func handle_for(object: String) -> LatchHandle:
	if handles.has(object) or not object:
		return handles.get(object)
	for handle: LatchHandle in handles.values():
		for row in handle.rows:
			if row.object == object:
				return handle
	return null


## Connects if need be, and returns once the room's snapshot is whole. Options: [code]layout[/code],
## [code]poses[/code], [code]resume[/code]; from a host, [code]name[/code] and [code]group[/code].
func join(room_id: String, given := {}) -> LatchResult:
	_session.open()
	var message := {"type": "join", "room": room_id}
	return await _request(message, given, ["layout", "poses", "resume", "name", "group"])._wait()


func leave() -> LatchResult:
	return await _request({"type": "leave"})._wait()


## Call it every frame: moves are throttled, and the latest goes ahead of any request.
func move(feet: Vector3, look := Vector3.ZERO, camera := Vector3.INF) -> void:
	if _epoch < 0:
		return
	pos = feet
	room._follow(id, feet, look)
	var message := _addressed({"type": "move", "pos": [feet.x, feet.y, feet.z], "epoch": _epoch})
	if look:
		message["look"] = [look.x, look.y, look.z]
	if camera != Vector3.INF:
		message["camera"] = [camera.x, camera.y, camera.z]
	_session.connection.move(message)


## Returns when the use has started. With an empty [param object], the option is the player's own.
## Options: [code]input[/code], [code]params[/code], [code]optimistic[/code],
## [code]predicted_state[/code], [code]idempotency_key[/code]; from a host, [code]validation[/code].
func interact(object: String, option: String, given := {}) -> LatchResult:
	return await _interact(object, option, given, LatchResult.new())._wait()


## Key-down: presses the focus's row on that input, if there is one. With [code]on_demand[/code]
## tracking the focus may be stale, so it asks for the view first, and later requests wait for it.
func press(input := "interact", given := {}) -> LatchResult:
	var result := LatchResult.new()
	if _interactor_rule("tracking") == "on_demand":
		_send({"type": "refresh"}, result, _press_focus.bind(input, given.duplicate(true), result))
	else:
		_press_focus(input, given, result)
	return await result._wait()


## Key-up.
func release() -> LatchResult:
	return await _request({"type": "release"})._wait()


## [param cause] is [code]ability[/code] or [code]damage[/code].
func cancel(cause: String) -> LatchResult:
	return await _request({"type": "cancel", "cause": cause})._wait()


## Closes the open container or dialogue, the menu and the trade.
func close() -> LatchResult:
	return await _request({"type": "close"})._wait()


## [param only] is [code]use[/code], [code]menu[/code] or [code]trade[/code].
func close_only(only: String) -> LatchResult:
	return await _request({"type": "close", "only": only})._wait()


## An object's menu, or with none the player's own.
func open_menu(object := "") -> LatchResult:
	var message := {"type": "menu", "object": object} if object else {"type": "menu"}
	return await _request(message)._wait()


## Presses a row of the open menu. Options: as for [method interact].
func press_menu_row(row: LatchProtocol.MenuRow, given := {}) -> LatchResult:
	if menu:
		return await interact(menu.object, row.option, given.merged({"input": row.input}, true))
	# Sent with no object, it could press an option of the player's own that has the same name.
	var error := LatchError.new("no_option", "No menu is open.")
	return await _conclude(LatchResult.new(), error)._wait()


## Replaces this player's side of the trade. Each of [param items] has an [code]instance[/code] and
## perhaps a [code]count[/code], and [param amounts] are currencies by name.
func offer(items: Array, amounts := {}, given := {}) -> LatchResult:
	return await _request({"type": "offer", "items": items, "amounts": amounts}, given)._wait()


## Give the version that the player was shown, so that they accept nothing unseen.
func accept(version: int, given := {}) -> LatchResult:
	return await _request({"type": "accept", "version": version}, given)._wait()


## Picks a choice in the open dialogue. Options: [code]params[/code].
func choose(choice: String, given := {}) -> LatchResult:
	return await _request({"type": "choose", "choice": choice}, given, ["params"])._wait()


## Puts a slot of the first section in hand, or with -1 nothing.
func select(slot: int) -> LatchResult:
	var message := {"type": "select", "slot": slot}
	if slot == -1:
		message["slot"] = null
	return await _request(message)._wait()


## If that is a hold, the result has its use. Options: [code]target[/code], [code]params[/code].
func use_item(instance: String, given := {}) -> LatchResult:
	var result := LatchResult.new()
	var message := {"type": "use_item", "instance": instance}
	if _complete(message, given, ["target", "params", "idempotency_key"], result):
		_presses.start(message, result)
	return await result._wait()


## The reply has the object on the ground. Options: [code]count[/code]; from a host,
## [code]pos[/code].
func drop(instance: String, given := {}) -> LatchResult:
	return await _request({"type": "drop", "instance": instance}, given, ["count", "pos"])._wait()


## [param to] is a place, such as [code]{"type": "carried"}[/code]. Options: [code]count[/code].
func transfer(instance: String, to: Dictionary, given := {}) -> LatchResult:
	# A mailbox is no destination to the server, which says why when asked for what is open.
	var place := to.merged({"type": "container"}, true) if str(to.get("type")) == "mail" else to
	var message := {"type": "transfer", "instance": instance, "to": place}
	return await _request(message, given, ["count"])._wait()


## Sets [code]detection[/code], [code]tracking[/code] or both. They hold across reconnections.
func configure(choices: Dictionary) -> LatchResult:
	return await _request({"type": "configure"}, choices, ["detection", "tracking"])._wait()


## Brings the handles up to date now, as [code]on_demand[/code] tracking needs.
func refresh() -> LatchResult:
	return await _request({"type": "refresh"})._wait()


## Hosts only: applies actions to this player, all or none. Options: [code]object[/code],
## [code]target[/code], [code]ref[/code].
func act(actions: Array, given := {}) -> LatchResult:
	var message := {"type": "act", "actions": actions}
	return await _request(message, given, ["object", "target", "ref"])._wait()


## Asks the game's conditions again. Call it when their answers may have changed.
func update() -> void:
	_surroundings.update()
	_dealings.filter_menu()


func _attach(session: LatchSession, acting: String) -> void:
	_session = session
	_acting = acting
	_presses = LatchPresses.new(self, session.connection)
	session.players[acting] = self


## `detection` or `tracking`, as this player has chosen or else as the room has it.
func _interactor_rule(rule: String) -> String:
	return _configuration.get(rule, room.rules.interactor.get(rule)) if room else ""


## The JSON of a row, or none. A part and its parent may each have an option of the same name.
func _row_for(object: String, option: String) -> Dictionary:
	var handle := handle_for(object)
	if handle:
		for row in handle.rows:
			if row.option == option and handle._object_of(row) == object:
				return row.json
	if menu and menu.object == object:
		for row in menu.rows:
			if row.option == option:
				return row.json
	return {}


func _press_focus(input: String, given: Dictionary, result: LatchResult) -> void:
	var row := focus.row(input) if focus else null
	if row:
		_interact(focus._object_of(row), row.option, given.merged({"input": input}, true), result)
	else:
		result._finish()


func _interact(
	object: String, option: String, given: Dictionary, result: LatchResult
) -> LatchResult:
	var message := {"type": "interact", "option": option}
	if object:
		message["object"] = object
	message["input"] = _row_for(object, option).get("input", "interact")
	if not _complete(message, given, _PRESS_OPTIONS, result):
		return result
	var state := LatchJson.text(message.get("predicted_state"))
	var optimistic := LatchJson.flag(message.get("optimistic")) or state != ""
	message.erase("predicted_state")
	message.erase("optimistic")
	# One spelling of the default, so that a retry by hand is the same request.
	if str(message["input"]) == "interact":
		message.erase("input")
	_presses.start(message, result, optimistic, state)
	return result


func _addressed(message: Dictionary) -> Dictionary:
	if _acting:
		message["player"] = _acting
	return message


## Adds a call's options, and a key if the message changes something. False if that failed it.
func _complete(message: Dictionary, given: Dictionary, known: Array, result: LatchResult) -> bool:
	var misuse := _add_options(_addressed(message), given, known)
	if misuse:
		_conclude(result, misuse)
	elif message.type in _KEYED and not message.has("idempotency_key"):
		message["idempotency_key"] = _session.new_idempotency_key()
	return not misuse


func _request(message: Dictionary, given := {}, known := []) -> LatchResult:
	var result := LatchResult.new()
	var keyed := ["idempotency_key"] if message.type in _KEYED else []
	if _complete(message, given, known + keyed, result):
		_send(message, result)
	return result


## With a [param follow_up], it is left to that to finish the result of a success.
func _send(message: Dictionary, result: LatchResult, follow_up := Callable()) -> void:
	_unanswered[message.type] = _unanswered.get(message.type, 0) + 1
	var answer := _answered.bind(message, result, not follow_up.is_null())
	_session.connection.request(_addressed(message), answer, follow_up)


func _answered(
	reply: LatchProtocol.ServerReply,
	error: LatchError,
	message: Dictionary,
	result: LatchResult,
	followed: bool
) -> void:
	_unanswered[message.type] -= 1
	if reply:
		_note_success(message, reply)
	elif message.type == "leave" and error.reason == "not_joined":
		# After a reconnection, another connection may have the player. This one has them no longer.
		_depart(error.reason)
	if error or not followed:
		result.reply = reply
		_conclude(result, error)


func _note_success(message: Dictionary, reply: LatchProtocol.ServerReply) -> void:
	match message.type:
		"join":
			_last_join = message
			_arrive(reply)
		"leave":
			_depart("leave")
		"configure":
			_configuration.merge(message, true)
		"refresh" when reply.view:
			_see(reply.view)


func _conclude(result: LatchResult, error: LatchError) -> LatchResult:
	result._finish(error)
	if error:
		refused.emit(error)
	return result


func _receive(message: LatchMessage) -> void:
	match message.type:
		"inventory":
			inventory = message
			inventory_changed.emit(inventory)
		"character":
			character = message
			character_changed.emit(character)
		"container":
			container = message
			container_changed.emit(container)
		"dialogue":
			dialogue = message
			dialogue_changed.emit(dialogue)
		"menu":
			_dealings.show_menu(message)
		"menu_closed":
			_dealings.close_menu((message as LatchProtocol.ServerMenuClosed).cause)
		"trade":
			_dealings.show_trade(message)
		"view":
			var view := LatchProtocol.View.new()
			view.focus = (message as LatchProtocol.ServerView).focus
			view.near = (message as LatchProtocol.ServerView).near
			_enter(message.room)
			_see(view)
		"correction":
			var correction := message as LatchProtocol.ServerCorrection
			_enter(message.room)
			_place(correction.pos, correction.epoch)
		"use":
			_session.touch(self)
			if (message as LatchProtocol.ServerUse).player == id:
				_presses.receive(message)
		"left" when not room or room.id == message.room:
			_depart((message as LatchProtocol.ServerLeft).cause)
		"reply":
			refused.emit(LatchError.from_reply(message))


func _enter(room_id: String) -> void:
	var next: LatchRoom = _session.rooms.get(room_id)
	if not next or next == room:
		return
	if room and room.id != next.id:
		_depart("travel")
	_session.listen(self, room.id if room else "", next.id)
	room = next
	_travelling = false
	_see(LatchProtocol.View.new())
	room_entered.emit(next)


## The frame is over.
func _settle() -> void:
	if _departed:
		_departed = false
		_presses.lose_track("left")
		_dealings.lose_trade("left", false)
	update()


func _lose_connection(for_good: bool) -> void:
	_close_windows()
	_dealings.close_menu("disconnected")
	var agreed: bool = _unanswered.get("accept", 0) > 0 or (trade and trade.mine.accepted)
	_dealings.lose_trade("disconnected", agreed)
	_presses.lose_track("disconnected")
	if for_good:
		_depart("disconnected")
	_departed = false


## The server has them in a room, or soon may.
func _may_be_joined() -> bool:
	return room != null or _travelling or _unanswered.get("join", 0) > 0


func _rejoin() -> void:
	var joined := room != null or (_travelling and not _last_join.is_empty())
	# A `leave` may have gone through unheard, and coming back would fire `join` wiring afresh.
	if not joined or _unanswered.get("leave", 0) > 0:
		return
	# `resume` finds the player wherever they have travelled, while their place is kept.
	var message := _last_join.merged({"type": "join", "room": room.id if room else ""})
	message["resume"] = true
	_session.connection.prepare(_addressed(message), _rejoined)


func _rejoined(reply: LatchProtocol.ServerReply, error: LatchError) -> void:
	if error:
		# A traveller has no room to be told that they have left.
		if _travelling:
			refused.emit(error)
		_depart(error.reason)
		return
	_arrive(reply)
	if _configuration:
		_session.connection.prepare(_configuration, Callable())


func _arrive(reply: LatchProtocol.ServerReply) -> void:
	_enter(reply.room)
	_place(reply.pos, reply.epoch)


func _depart(cause: String) -> void:
	var former := room
	_travelling = cause == "travel"
	if not former:
		return
	_session.listen(self, former.id, "")
	_session.connection.forget_move(_acting)
	_session.touch(self)
	room = null
	_epoch = -1
	_departed = true
	_close_windows()
	_dealings.close_menu("left")
	_see(LatchProtocol.View.new())
	left.emit(cause, former)


func _place(feet: Vector3, epoch: int) -> void:
	# A listener may have disconnected as the room was entered.
	if not room:
		return
	_session.connection.forget_move(_acting)
	pos = feet
	_epoch = epoch
	room._follow(id, feet)
	corrected.emit(feet)


func _see(view: LatchProtocol.View) -> void:
	if room:
		var objects := view.near.map(
			func(near: LatchProtocol.NearObject) -> String: return near.object
		)
		_session.members[room.id].note_view(self, objects)
	_surroundings.view = view
	update()


## Closes the container and the dialogue, or only those that a use had open.
func _close_windows(of: LatchUse = null) -> void:
	if container and (not of or container.object == of.object):
		container = null
		container_changed.emit(null)
	if dialogue and (not of or dialogue.object in ["", of.object]):
		dialogue = null
		dialogue_changed.emit(null)
