class_name LatchOccupant
extends RefCounted
## A player in a room, as the others see them.

var id: String
var name: String
## Of the feet.
var pos: Vector3
var look: Vector3


func _init(joined: LatchProtocol.ServerPlayersJoined) -> void:
	id = joined.player
	name = joined.name
	pos = joined.pos
	look = joined.look
