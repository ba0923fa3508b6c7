class_name LatchDecoder
extends RefCounted
## Turns one socket's frames, of either wire, into whole messages. docs/wire.md has the format.

enum Kind { TEXTS = 1, MESSAGE, POSES, VIEW }

const _PITCHES := 181

## The server has sent a binary frame, and so takes binary moves.
var compact := false
## Why the last frame was refused. The decoder is then of no more use.
var fault: String:
	get:
		return _reader.fault

var _reader := LatchFrameReader.new()
var _pages := LatchPages.new()
var _memory := LatchWireMemory.new()
var _phrases: Array[PackedByteArray] = []
var _reasons: Array[String] = []


func read_text(frame: String) -> Array[Dictionary]:
	_reader = LatchFrameReader.new()
	var pages: Variant = LatchJson.map(LatchJson.parse(frame)).get("messages")
	if pages is not Array:
		_reader.refuse("what answers there is not a Latch game port")
	var messages: Array[Dictionary] = []
	for page: Variant in LatchJson.list(pages):
		messages.append(_add_page(_reader.fields(page)))
	return _whole(messages)


func read_binary(frame: PackedByteArray) -> Array[Dictionary]:
	_reader = LatchFrameReader.new(frame)
	var messages: Array[Dictionary] = []
	while not _reader.done:
		messages.append(_read_record())
	return _whole(messages)


func _whole(messages: Array[Dictionary]) -> Array[Dictionary]:
	return messages.filter(func(message: Dictionary) -> bool: return message and not fault)


func _read_record() -> Dictionary:
	var kind := _reader.byte()
	if kind == Kind.TEXTS and not compact:
		_read_texts()
	elif not compact:
		_reader.refuse("no phrases came")
	elif kind == Kind.MESSAGE:
		return _add_page(_reader.json(_phrases))
	elif kind == Kind.POSES:
		return _read_poses()
	elif kind == Kind.VIEW:
		return _read_view()
	else:
		_reader.refuse("a record of kind %d does not belong" % kind)
	return {}


func _read_texts() -> void:
	var texts := _reader.json([])
	for phrase in _strings(texts.get("phrases")):
		_phrases.append(phrase.to_utf8_buffer())
	_reasons = _strings(texts.get("reasons"))
	compact = true


func _strings(list: Variant) -> Array[String]:
	var strings: Array[String] = []
	for value: Variant in _reader.list(list):
		if value is not String:
			_reader.refuse("a text is missing")
		strings.append(LatchJson.text(value))
	return strings


func _add_page(page: Dictionary) -> Dictionary:
	var message := _pages.add(page)
	if compact:
		_memory.complete(_reader, message)
	return message


func _read_room() -> LatchWireMemory.KnownRoom:
	var room: LatchWireMemory.KnownRoom = _memory.rooms_by_handle.get(_reader.unsigned())
	if room:
		return room
	_reader.refuse("a room is unknown")
	return LatchWireMemory.KnownRoom.new()


func _player(room: LatchWireMemory.KnownRoom, handle: int) -> String:
	if not room.players.has(handle):
		_reader.refuse("a player is unknown")
	return room.players.get(handle, "")


func _read_poses() -> Dictionary:
	var room := _read_room()
	var poses := []
	var x := 0
	var y := 0
	var z := 0
	for count in _reader.unsigned():
		var head := _reader.unsigned()
		x += _reader.signed()
		z += _reader.signed()
		if head & 1:
			y += _reader.signed()
		var player := _player(room, head >> 1)
		var look := _direction(_reader.u16())
		if _reader.fault:
			break
		poses.append({"player": player, "pos": [x / 100.0, y / 100.0, z / 100.0], "look": look})
	return {"type": "poses", "room": room.id, "poses": poses}


static func _direction(look: int) -> Array:
	@warning_ignore("integer_division")
	var yaw := deg_to_rad(look / _PITCHES)
	var pitch := deg_to_rad(look % _PITCHES - 90)
	# Rounding to an int turns -0 into 0, which atan2 tells apart.
	return [
		roundi(sin(yaw) * cos(pitch) * 1000) / 1000.0,
		roundi(sin(pitch) * 1000) / 1000.0,
		roundi(cos(yaw) * cos(pitch) * 1000) / 1000.0,
	]


func _read_view() -> Dictionary:
	var room := _read_room()
	var handle := _reader.unsigned()
	var player := _player(room, handle) if handle else ""
	var focus := _reader.unsigned()
	var kept := []
	var near := []
	for count in _reader.unsigned():
		var source := _reader.unsigned()
		if source:
			kept.append(_memory.recall(_reader, player, "view", source - 1))
		else:
			kept.append(var_to_bytes(_reader.json(_phrases)))
		if _reader.fault:
			return {}
		near.append(_with_status(bytes_to_var(kept.back()), _reader.unsigned()))
	_memory.keep(player, "view", kept)

	var view := {"type": "view", "room": room.id, "focus": null, "near": near}
	if focus > near.size():
		_reader.refuse("the focus is not in the view")
	elif focus:
		view["focus"] = LatchJson.map(near[focus - 1]).get("object")
	if player:
		view["for_player"] = player
		room.hosted[player] = true
	return view


func _with_status(entry: Dictionary, status: int) -> Dictionary:
	entry["visible"] = status & 1 != 0
	entry["usable"] = status & 2 != 0
	entry.erase("reason")
	var reason := status >> 2
	if reason and reason >= _reasons.size():
		_reader.refuse("a reason is unknown")
	elif reason:
		entry["reason"] = _reasons[reason]
	return entry
