class_name LatchHandle
extends RefCounted
## One object near the player. A game's subclass connects to its own signals in [code]_init[/code].

## The object came into the view. The handle is filled in, and the signals below follow.
signal entered
## It left the view, or the world. Once any use of it is over, its signals are disconnected.
signal exited
signal visible_changed(visible: bool)
signal usable_changed(usable: bool)
signal side_changed(side: String)
signal rows_changed(rows: Array[LatchProtocol.Row])
signal focus_changed(focused: bool)
## The state changed, or a predicted one was shown or rolled back.
signal state_changed(state: String)
@warning_ignore_start("unused_signal")
## This player's use of the object entered a phase.
signal phase_changed(use: LatchUse)
## That use finished without completing.
signal interrupted(use: LatchUse)
signal refused(error: LatchError)
@warning_ignore_restore("unused_signal")


## How one object looks to one player, after the game's own conditions.
class Look:
	var visible := false
	var usable := false
	var reason := ""
	var side := ""
	var rows: Array[LatchProtocol.Row] = []
	## The game's conditions took a row away.
	var filtered := false


var player: LatchPlayer
var id: String
## As last heard.
var object: LatchProtocol.RoomObject
var has_menu := false
## The object's state, or the one that an optimistic press predicts.
var state := ""
var visible := false
var usable := false
## Why it is not usable.
var reason := ""
## Empty between sides.
var side := ""
var rows: Array[LatchProtocol.Row] = []
var focused := false
## Where a prompt pins. On a player it follows their pose, for which no view is sent.
var anchor: Vector3:
	get:
		return object.pos + Vector3.UP * _anchor_height_m if object.player else _near.anchor

var _near: LatchProtocol.NearObject
var _anchor_height_m := 0.0


## Merged parts can put several rows on one input: this is the first usable, or else the first.
func row(input := "interact") -> LatchProtocol.Row:
	var first: LatchProtocol.Row = null
	for each in rows:
		if each.input == input and each.usable:
			return each
		if each.input == input and not first:
			first = each
	return first


## Presses the row on that input, if there is one. Options: as for [method LatchPlayer.interact].
func press(input := "interact", options := {}) -> LatchResult:
	var chosen := row(input)
	return await press_row(chosen, options) if chosen else LatchResult.new()


## Presses one of its rows, on the attached part that the row names if it names one.
func press_row(chosen: LatchProtocol.Row, options := {}) -> LatchResult:
	var with_input := options.merged({"input": chosen.input}, true)
	return await player.interact(_object_of(chosen), chosen.option, with_input)


func open_menu() -> LatchResult:
	return await player.open_menu(id)


func _object_of(chosen: LatchProtocol.Row) -> String:
	return chosen.object if chosen.object else id


func _locate(current: LatchProtocol.RoomObject, near: LatchProtocol.NearObject) -> void:
	object = current
	has_menu = near.menu
	if near != _near:
		_anchor_height_m = near.anchor.y - object.pos.y
	_near = near


## Takes on the new look, and returns the emissions that tell of what changed.
func _take(look: Look, next_state: String, has_focus: bool, entering: bool) -> Array[Callable]:
	var news: Array[Callable] = []
	if entering:
		news.append(entered.emit)
	elif next_state != state:
		news.append(state_changed.emit.bind(next_state))
	if look.side != side:
		news.append(side_changed.emit.bind(look.side))
	if entering or look.visible != visible:
		news.append(visible_changed.emit.bind(look.visible))
	if entering or look.usable != usable:
		news.append(usable_changed.emit.bind(look.usable))
	if look.rows.map(_json_of) != rows.map(_json_of):
		rows = look.rows
		news.append(rows_changed.emit.bind(rows))
	if has_focus != focused:
		news.append(focus_changed.emit.bind(has_focus))
	state = next_state
	side = look.side
	visible = look.visible
	usable = look.usable
	reason = look.reason
	focused = has_focus
	return news


func _leave() -> Array[Callable]:
	var news := _take(Look.new(), state, false, false)
	news.append(exited.emit)
	return news


## A lambda that uses the handle keeps it alive for as long as it is connected to it.
func _disconnect_all() -> void:
	for described in get_signal_list():
		for connection in get_signal_connection_list(described.name):
			disconnect(described.name, connection.callable)


static func _json_of(record: LatchRecord) -> Dictionary:
	return record.json
