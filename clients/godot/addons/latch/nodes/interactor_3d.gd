class_name LatchInteractor3D
extends LatchInteractor
## Goes on the player's [Node3D], such as a [CharacterBody3D]. See [LatchInteractor].

## If it is set, the player looks where this does. Otherwise they look along the body's -Z.
@export var camera: Camera3D
## Whether the body is turned to face as a spawn or an approach says.
@export var turns_body := true


func _fits(body: Node) -> bool:
	return body is Node3D


func _look() -> Vector3:
	return _level.space.forward_of(camera if camera else _body)


func _face(look: Vector3) -> void:
	if turns_body:
		_turn_body(look)


func _camera() -> Vector3:
	return camera.global_position if camera else Vector3.INF


func _walk(step: Vector3) -> void:
	if _body is PhysicsBody3D:
		var hit := (_body as PhysicsBody3D).move_and_collide(step)
		if hit:
			(_body as PhysicsBody3D).move_and_collide(hit.get_remainder().slide(hit.get_normal()))
	else:
		(_body as Node3D).global_position += step
