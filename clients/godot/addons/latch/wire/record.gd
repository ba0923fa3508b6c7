class_name LatchRecord
extends RefCounted
## Something that the server sent. A field that it left out is 0, empty or null, but a slot is -1.

## As it came, with any fields that a newer server has added.
var json: Dictionary


func _init(from: Dictionary = {}) -> void:
	json = from


## Whether the server sent that field, with a value other than null.
func has(field: String) -> bool:
	return json.get(field) != null
