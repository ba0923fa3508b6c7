@tool
class_name LatchItem
extends LatchObject
## Makes its parent an item that lies in the level until somebody takes it.

## The id of its definition. If the server has none, sending the scene makes a plain one.
@export var item := ""
@export_range(1, 1000, 1, "or_greater") var count := 1
