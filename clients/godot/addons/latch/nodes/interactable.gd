@tool
class_name LatchInteractable
extends LatchObject
## Makes its parent, such as a door or a lever, something that players use.

## Also when it is first heard of, with an empty [param previous], and for a predicted state.
signal state_changed(state: String, previous: String)

## The id of its definition. If the server has none, sending the scene makes any of the suggested
## four.
@export_custom(PROPERTY_HINT_ENUM_SUGGESTION, "lever,button,door,gate") var interactable := ""
## Interactables, or their parents, that are open while this is [code]on[/code] or
## [code]open[/code]. If it has no such state, they open when it is used.
@export var opens: Array[Node] = []
## In these states the parent is hidden, and nothing collides with it.
@export var hidden_in: PackedStringArray
## By default, the first of its definition's.
@export var starting_state := ""
## Overrides its definition's, such as [code]hold_ms[/code].
@export var params: Dictionary[String, Variant] = {}

var state := ""


func _refresh() -> void:
	var previous := state
	if object:
		var use := _level.client.use
		var predicted := use._predicted_state if use and use.object == id else ""
		state = predicted if predicted else object.state
	_set_hidden(not object or state in hidden_in)
	if state != previous:
		state_changed.emit(state, previous)
