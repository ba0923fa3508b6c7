class_name LatchContent
extends RefCounted
## The definitions that a game draws from.

const _LISTS: Array[String] = ["items", "interactables"]

var revision := 0
var items: Dictionary[String, LatchProtocol.Item] = {}
var interactables: Dictionary[String, LatchProtocol.Interactable] = {}

## With it, a hello asks for only what is newer. An older server gives none.
var _digest := ""
## Each definition as it came. The game may change the ones above; the digest names these.
var _copies: Dictionary[String, Dictionary] = {"items": {}, "interactables": {}}


func _apply(message: LatchProtocol.ServerContent) -> void:
	if message.full:
		items.clear()
		interactables.clear()
		_copies = {"items": {}, "interactables": {}}
	for item in message.items:
		items[item.id] = item
		_copies["items"][item.id] = item.json.duplicate(true)
	for interactable in message.interactables:
		interactables[interactable.id] = interactable
		_copies["interactables"][interactable.id] = interactable.json.duplicate(true)
	revision = message.revision
	_digest = message.digest


## A `content` message that has everything.
func _export() -> String:
	if not _digest:
		return ""
	var whole := {"type": "content", "revision": revision, "digest": _digest, "full": true}
	for list in _LISTS:
		whole[list] = _copies[list].values()
	return LatchJson.write(whole)


## If the text is damaged, the server sends everything, as without it.
func _import(text: String) -> void:
	var saved := LatchJson.map(LatchJson.parse(text))
	for list in _LISTS:
		if saved.get(list) is not Array or not LatchJson.list(saved[list]).all(_is_named):
			return
	var message := LatchProtocol.ServerContent.new(saved)
	# The server would refuse a hello with any other digest, and so would never replace it.
	var sendable := RegEx.create_from_string(r"^[!-~]{1,64}\z").search(message.digest) != null
	if sendable and message.full and message.has("revision"):
		_apply(message)


static func _is_named(definition: Variant) -> bool:
	return LatchJson.map(definition).get("id") is String
