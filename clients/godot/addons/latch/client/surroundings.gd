class_name LatchSurroundings
extends RefCounted
## Turns the server's view into handles, with the game's conditions and predictions applied.

var view := LatchProtocol.View.new()
var handles: Dictionary[String, LatchHandle] = {}
var focus: LatchHandle
var rows: Array[LatchProtocol.Row] = []

var _player: LatchPlayer
## Those that have left the view, and may still have a use to tell of.
var _exited: Array[LatchHandle] = []
var _updating := false
var _stale := false


func _init(player: LatchPlayer) -> void:
	_player = player


## A listener may press, and so ask for an update: that one waits for this one's signals.
func update() -> void:
	_stale = true
	if _updating:
		return
	_updating = true
	while _stale:
		_stale = false
		for tell in _apply():
			tell.call()
	_updating = false
	if _exited:
		_release_exited.call_deferred()


## The player is being freed.
func release_all() -> void:
	for handle: LatchHandle in _exited + handles.values():
		handle._disconnect_all()


## Those of a row's `client` conditions that the game's answers fail.
func failures(conditions: Array[String], handle: LatchHandle) -> Array[String]:
	var answers := _player._session.options.conditions
	var failed: Array[String] = []
	for condition in conditions:
		var name := condition.trim_prefix("!")
		if answers.has(name):
			var answer := true if answers[name].call(handle) else false
			if answer == condition.begins_with("!"):
				failed.append(condition)
	return failed


## Changes everything first, so that listeners see one consistent picture.
func _apply() -> Array[Callable]:
	var known := handles
	var looks := _look_around()
	var chosen := _choose_focus(looks)
	handles = {}
	for handle in looks:
		handles[handle.id] = handle

	var news: Array[Callable] = []
	for handle: LatchHandle in known.values():
		if not looks.has(handle):
			_exited.append(handle)
			news.append_array(handle._leave())
			news.append(_player.handle_exited.emit.bind(handle))
	var use := _player.use
	for handle in looks:
		var predicted := use._predicted_state if use and use.object == handle.id else ""
		var state := predicted if predicted else handle.object.state
		var entering := not known.has(handle.id)
		if entering:
			# The player hears first, so that its listener can connect to the handle in time.
			news.append(_player.handle_entered.emit.bind(handle))
		news.append_array(handle._take(looks[handle], state, handle == chosen, entering))

	if chosen != focus:
		news.append(_player.focus_changed.emit.bind(chosen, focus))
	focus = chosen
	var shown: Array[LatchProtocol.Row] = []
	if focus:
		shown = focus.rows
	if shown != rows:
		rows = shown
		news.append(_player.rows_changed.emit.bind(rows))
	return news


func _release_exited() -> void:
	for handle in _exited:
		if not _player._presses.concern(handle):
			handle._disconnect_all()
	_exited = _exited.filter(_player._presses.concern)


func _look_around() -> Dictionary[LatchHandle, LatchHandle.Look]:
	var looks: Dictionary[LatchHandle, LatchHandle.Look] = {}
	for near in view.near:
		if _player.room and _player.room.objects.has(near.object):
			var object := _player.room.objects[near.object]
			var handle := handles[object.id] if handles.has(object.id) else _create(object)
			handle._locate(object, near)
			looks[handle] = _look_of(handle, near)
	return looks


func _create(object: LatchProtocol.RoomObject) -> LatchHandle:
	var options := _player._session.options
	var script: GDScript = options.handle_scripts.get(object.interactable, options.handle_script)
	var handle: LatchHandle = script.new() if script else LatchHandle.new()
	handle.player = _player
	handle.id = object.id
	return handle


func _look_of(handle: LatchHandle, near: LatchProtocol.NearObject) -> LatchHandle.Look:
	var look := LatchHandle.Look.new()
	var any_visible := near.menu
	var any_usable := false
	for row in near.rows:
		var failed := failures(row.client, handle)
		# A condition of `usable` takes the row away, but leaves the object in sight.
		any_visible = any_visible or failed.all(row.client_usable.has)
		if failed:
			look.filtered = true
		else:
			look.rows.append(row)
			any_usable = any_usable or row.usable
	look.side = near.side
	look.visible = near.visible and (any_visible or not look.filtered)
	look.usable = near.usable and (any_usable or not look.filtered)
	look.reason = near.reason
	if look.filtered and not look.usable and not look.reason:
		look.reason = "condition_failed"
	return look


## The server's choice stands, unless the game's conditions took away what it was chosen for.
func _choose_focus(looks: Dictionary[LatchHandle, LatchHandle.Look]) -> LatchHandle:
	if not view.focus or looks.is_empty():
		return null
	# The view does not say what else is aimed at or overlapped.
	var only_chosen := _player._interactor_rule("detection") in ["aim", "overlap"]
	var candidates: Array[LatchHandle] = []
	for handle in looks:
		if handle.id == view.focus and not looks[handle].filtered:
			return handle
		if handle.id == view.focus or not only_chosen:
			candidates.append(handle)
	for handle in candidates:
		if looks[handle].usable:
			return handle
	for handle in candidates:
		if looks[handle].visible and (looks[handle].rows or handle.has_menu):
			return handle
	return null
