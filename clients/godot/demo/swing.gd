extends Node3D
## Takes another place and turn while its interactable is open or on.

@export var shift := Vector3.ZERO
@export var turn_degrees := Vector3.ZERO

@onready var _rest := position
@onready var _rest_degrees := rotation_degrees


func _on_state_changed(state: String, previous: String) -> void:
	var amount := 1.0 if state in ["open", "on"] else 0.0
	# A player who joins finds it as it is, and does not see it move.
	var seconds := 0.35 if previous else 0.0
	var tween := create_tween().set_parallel()
	tween.tween_property(self, "position", _rest + shift * amount, seconds)
	tween.tween_property(self, "rotation_degrees", _rest_degrees + turn_degrees * amount, seconds)
