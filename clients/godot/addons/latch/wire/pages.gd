class_name LatchPages
extends RefCounted
## Holds the pages of a message until the last has come, and then joins them all at once.

var _waiting: Dictionary[Array, Array] = {}


## The whole message if this page completes one, or else an empty dictionary.
func add(page: Dictionary) -> Dictionary:
	if not page.has("more") and _waiting.is_empty():
		return page
	var more := LatchJson.flag(page.get("more"))
	page.erase("more")
	var key := [page.get("type"), page.get("room"), page.get("for_player")]
	if not _waiting.has(key):
		_waiting[key] = []
	var pages := _waiting[key]
	pages.append(page)
	if more:
		return {}
	_waiting.erase(key)
	# A trade's lists are one level down, in its sides.
	return _join(pages, 2 if LatchJson.text(page.get("type")) == "trade" else 1)


## A page may leave out a list or a map to which it has nothing to add.
static func _join(pages: Array, depth: int) -> Dictionary:
	var members: Dictionary[String, Array] = {}
	for page: Dictionary in pages:
		for name: String in page:
			if not members.has(name):
				members[name] = []
			members[name].append(page[name])
	var whole := {}
	for name in members:
		var parts := members[name]
		if depth > 0 and parts.all(func(part: Variant) -> bool: return part is Array):
			var joined := []
			for part: Array in parts:
				joined.append_array(part)
			whole[name] = joined
		elif depth > 0 and parts.all(func(part: Variant) -> bool: return part is Dictionary):
			whole[name] = _join(parts, depth - 1)
		else:
			whole[name] = parts.back()
	return whole
