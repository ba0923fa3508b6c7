## The library's mirrors, in the shape that the scenarios compare.


static func of(peer: LatchPeer) -> Dictionary:
	var name_of := func(definition: LatchRecord) -> String: return definition.get("name")
	var content := {
		"items": _map(peer.content.items, name_of),
		"interactables": _map(peer.content.interactables, name_of),
	}
	var mirrors := {"status": peer.status, "content": content}
	if peer is LatchHost:
		return mirrors.merged({"rooms": _map((peer as LatchHost).rooms, _of_room)})
	var player := peer as LatchPlayer
	mirrors.merge(pick(player, ["guest_token", "id", "pos", "inventory", "character", "container"]))
	mirrors.merge(pick(player, ["dialogue", "menu", "trade", "rows", "held", "balances"]))
	mirrors["use"] = of_use(player.use)
	mirrors["handles"] = _map(player.handles, _of_handle)
	if player.room:
		mirrors["room"] = _of_room(player.room)
	if player.focus:
		mirrors["focus"] = player.focus.id
	return mirrors


static func of_use(use: LatchUse) -> Variant:
	if not use:
		return null
	var fields := pick(use, ["option", "phase", "outcome", "cause", "predicted"])
	return fields.merged({"object": use.object})


static func pick(from: Object, properties: Array) -> Dictionary:
	var picked := {}
	for property: String in properties:
		picked[property] = plain(from.get(property))
	return picked


## A record is read from its typed members, so that the generated classes are tested too.
static func plain(value: Variant) -> Variant:
	if value is LatchRecord:
		var record: LatchRecord = value
		var fields := record.json.duplicate()
		for field: String in fields:
			if field in record and record.has(field):
				var member: Variant = record.get(field)
				fields[field] = member if member is String else plain(member)
		return fields
	if value is Vector3:
		return [snappedf(value.x, 0.0001), snappedf(value.y, 0.0001), snappedf(value.z, 0.0001)]
	if value is Array:
		return (value as Array).map(plain)
	if value is Dictionary:
		return _map(
			value, func(each: Variant) -> Variant: return each if each is String else plain(each)
		)
	# The library has an empty string where the protocol has null.
	return null if value is String and not value else value


static func _map(from: Dictionary, read: Callable) -> Dictionary:
	var mapped := {}
	for key: String in from:
		mapped[key] = read.call(from[key])
	return mapped


static func _of_room(room: LatchRoom) -> Dictionary:
	var fields := pick(room, ["id", "layout", "rules", "vars", "solids"])
	fields.merge(pick(room, ["objects", "uses", "appearances"]))
	return fields.merged({"players": _map(room.players, _of_occupant)})


static func _of_occupant(occupant: LatchOccupant) -> Dictionary:
	return pick(occupant, ["name", "pos", "look"]).merged({"player": occupant.id})


static func _of_handle(handle: LatchHandle) -> Dictionary:
	var fields := pick(handle, ["state", "visible", "usable", "reason", "side"])
	return fields.merged(pick(handle, ["rows", "has_menu", "focused", "anchor"]))
