@tool
@abstract class_name LatchMarker
extends Node
## Makes its parent, a [Node3D] or a [Node2D], a part of the level's layout.

static var _keys_given := 0

## What its id is made from. The editor fills it in when the scene is saved, and gives a copy
## another. To change it is to make a new object, whose live state starts afresh.
@export var key := "":
	set(value):
		key = value.strip_edges()
		_keys_given += 1
		_age = _keys_given

## Lower for one that has had its key for longer.
var _age := 0


## The marker among a node's children, or null.
static func on(thing: Node) -> LatchMarker:
	for child in thing.get_children():
		if child is LatchMarker:
			return child
	return null


func _get_configuration_warnings() -> PackedStringArray:
	if LatchSpace.is_spatial(get_parent()):
		return []
	return ["Make this a child of the Node3D or Node2D that it marks."]
