class_name LatchMessage
extends LatchRecord
## One message from the server, with its pages joined. [LatchProtocol] has a class for each type.

var type: String
var room: String
## To a host: the one player that it is meant for.
var for_player: String


func _init(from: Dictionary = {}) -> void:
	super(from)
	type = LatchJson.text(from.get("type"))
	room = LatchJson.text(from.get("room"))
	for_player = LatchJson.text(from.get("for_player"))
