class_name LatchWireMemory
extends RefCounted
## What came earlier on a compact socket, and may be referred to. Values are kept as bytes and
## unpacked for each use, so no two messages share anything, and a game may change what it is given.

## The list that each of these messages may take from the last of its type.
const _LISTS := {"inventory": "instances", "container": "instances", "menu": "rows"}


class KnownRoom:
	var id: String
	var handle: int
	## Ids by handle. The server hands out the same handles again, so this stays small.
	var players: Dictionary[int, String] = {}
	var objects: Dictionary[String, PackedByteArray] = {}
	## Those of a host's players who are there.
	var hosted: Dictionary[String, bool] = {}


var rooms_by_handle: Dictionary[int, KnownRoom] = {}

var _rooms: Dictionary[String, KnownRoom] = {}
## By `for_player`, and then by the type of the message.
var _lists: Dictionary[String, Dictionary] = {}


## One element of the list in that player's last message of that type. Empty if it is refused.
func recall(reader: LatchFrameReader, player: String, type: String, place: int) -> PackedByteArray:
	var list: Array = LatchJson.map(_lists.get(player)).get(type, [])
	if place < 0 or place >= list.size():
		reader.refuse("an element is unknown")
		return PackedByteArray()
	var element: PackedByteArray = list[place]
	return element if reader.spend(element.size()) else PackedByteArray()


func keep(player: String, type: String, list: Array) -> void:
	_lists.get_or_add(player, {})[type] = list


## Makes a message, whose pages are joined, what the JSON wire would have sent, and notes it.
func complete(reader: LatchFrameReader, message: Dictionary) -> void:
	var type := LatchJson.text(message.get("type"))
	var player := LatchJson.text(message.get("for_player"))
	if type == "room":
		_start_room(message)
	# What is said of an unknown room is noted in one that is then thrown away.
	var room: KnownRoom = _rooms.get(LatchJson.text(message.get("room")), KnownRoom.new())
	if _LISTS.has(type):
		_complete_list(reader, message, player, type)
	elif type == "objects":
		_complete_objects(reader, message, room)
	elif type == "players":
		_note_players(reader, message, room)
	elif type == "view":
		keep(player, type, reader.list(message.get("near")).map(reader.fields).map(var_to_bytes))

	if not player:
		return
	if type != "left":
		# A join's reply, or a travel's correction: only a player who is there is told of a room.
		room.hosted[player] = true
		return
	if LatchJson.text(message.get("cause")) != "travel":
		_lists.erase(player)
	if room.hosted.erase(player) and room.hosted.is_empty():
		_forget(room)


func _start_room(message: Dictionary) -> void:
	var room := KnownRoom.new()
	room.id = LatchJson.text(message.get("room"))
	room.handle = LatchJson.integer(message.get("handle"), -1)
	message.erase("handle")
	if _rooms.has(room.id):
		room.hosted = _rooms[room.id].hosted
	_forget(_rooms.get(room.id))
	_forget(rooms_by_handle.get(room.handle))
	_rooms[room.id] = room
	rooms_by_handle[room.handle] = room


func _forget(room: KnownRoom) -> void:
	if room:
		_rooms.erase(room.id)
		rooms_by_handle.erase(room.handle)


func _note_players(reader: LatchFrameReader, message: Dictionary, room: KnownRoom) -> void:
	for value: Variant in reader.list(message.get("joined")):
		var joined := reader.fields(value)
		var handle := LatchJson.integer(joined.get("handle"), -1)
		room.players[handle] = LatchJson.text(joined.get("player"))
		joined.erase("handle")


func _complete_objects(reader: LatchFrameReader, message: Dictionary, room: KnownRoom) -> void:
	for id: Variant in reader.list(message.get("removed")):
		room.objects.erase(LatchJson.text(id))
	var objects := reader.list(message.get("set"))
	for at in objects.size():
		var object := reader.fields(objects[at])
		var id := LatchJson.text(object.get("id"))
		if not object.has("interactable"):
			if not room.objects.has(id):
				reader.refuse("an object is unknown")
			if reader.fault or not reader.spend(room.objects[id].size()):
				return
			object = _changed(bytes_to_var(room.objects[id]), object)
		room.objects[id] = var_to_bytes(object)
		objects[at] = object


static func _changed(object: Dictionary, changes: Dictionary) -> Dictionary:
	for name: String in changes:
		if changes[name] == null and name != "state":
			object.erase(name)
		else:
			object[name] = changes[name]
	return object


func _complete_list(
	reader: LatchFrameReader, message: Dictionary, player: String, type: String
) -> void:
	var elements := []
	for element: Variant in reader.list(message.get(_LISTS[type])):
		if element is not Array:
			elements.append(var_to_bytes(reader.fields(element)))
			continue
		var run: Array = element
		if run.size() != 2 or not run.all(_is_count):
			reader.refuse("a run of elements is malformed")
			return
		for taken in int(run[1]):
			elements.append(recall(reader, player, type, int(run[0]) + taken))
			if reader.fault:
				return
	keep(player, type, elements)
	message[_LISTS[type]] = elements.map(bytes_to_var)


static func _is_count(value: Variant) -> bool:
	return value is float and value >= 0 and value < 1 << 32 and value == floorf(value)
