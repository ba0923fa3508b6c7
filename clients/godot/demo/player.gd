extends CharacterBody3D
## Walks with WASD or the arrow keys, and drops what it carries with Q.

const SPEED := 4.5
const TURN_RATE := 12.0

@export var level: LatchLevel

@onready var _interactor: LatchInteractor3D = $LatchInteractor3D
@onready var _camera: Camera3D = $Camera3D
@onready var _carried: Label = $Carried


func _ready() -> void:
	level.client.inventory_changed.connect(_list)


func _physics_process(delta: float) -> void:
	var keys := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	keys += Vector2(_axis(KEY_A, KEY_D), _axis(KEY_W, KEY_S))
	if _interactor.approaching:
		keys = Vector2.ZERO
	keys = keys.limit_length()
	velocity = Vector3(keys.x * SPEED, velocity.y, keys.y * SPEED) + get_gravity() * delta
	move_and_slide()
	if keys:
		rotation.y = lerp_angle(rotation.y, atan2(-keys.x, -keys.y), TURN_RATE * delta)
	_camera.global_position = global_position + Vector3(0, 6, 5.5)


func _unhandled_key_input(event: InputEvent) -> void:
	var carried := level.client.inventory.instances
	if event.is_pressed() and (event as InputEventKey).physical_keycode == KEY_Q and carried:
		level.client.drop(carried[0].id, {"count": 1})


func _axis(less: Key, more: Key) -> float:
	return float(Input.is_physical_key_pressed(more)) - float(Input.is_physical_key_pressed(less))


func _list(inventory: LatchProtocol.ServerInventory) -> void:
	_carried.text = ""
	for stack in inventory.instances:
		_carried.text += "%d × %s\n" % [stack.count, level.client.content.items[stack.item].name]
