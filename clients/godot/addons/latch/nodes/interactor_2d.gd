class_name LatchInteractor2D
extends LatchInteractor
## Goes on the player's [Node2D], such as a [CharacterBody2D]. See [LatchInteractor].

## With it, the player looks along the body's +x, and a spawn or an approach turns the body. Without
## it, they look the way that they last moved.
@export var turns_body := false

var _heading := Vector3.BACK
var _last_feet := Vector3.INF


func _init() -> void:
	placed.connect(func() -> void: _last_feet = Vector3.INF)


func _fits(body: Node) -> bool:
	return body is Node2D


func _look() -> Vector3:
	if turns_body:
		return _level.space.forward_of(_body)
	if _last_feet.is_finite() and not _feet().is_equal_approx(_last_feet):
		_heading = _last_feet.direction_to(_feet())
	_last_feet = _feet()
	return _heading


func _face(look: Vector3) -> void:
	if turns_body:
		_turn_body(look)
	_heading = look
	_last_feet = _feet()


func _walk(step: Vector3) -> void:
	var pixels := _level.space.to_pixels(step)
	if _body is PhysicsBody2D:
		var hit := (_body as PhysicsBody2D).move_and_collide(pixels)
		if hit:
			(_body as PhysicsBody2D).move_and_collide(hit.get_remainder().slide(hit.get_normal()))
	else:
		(_body as Node2D).global_position += pixels
