@abstract class_name LatchInteractor
extends Node
## Goes on the player's body. It sends the pose, presses for input actions, walks approaches, and
## puts the body where the server says. Use [LatchInteractor3D] or [LatchInteractor2D].

## The server has put the body somewhere: after a join, a teleport or a refused move.
signal placed
## While an approach lasts, the game should not steer the body itself.
signal approaching_changed(approaching: bool)

const _DEFAULT_KEYS := {
	"interact": KEY_E, "secondary": KEY_F, "tertiary": KEY_R, "quaternary": KEY_T
}

## The input action for each of Latch's inputs. One that the project lacks is made, on E, F, R or T.
@export var actions: Dictionary[String, StringName] = {
	"interact": &"latch_interact",
	"secondary": &"latch_secondary",
	"tertiary": &"latch_tertiary",
	"quaternary": &"latch_quaternary",
}
## A hold's ring begins to fill at the press, before the server has agreed.
@export var optimistic := true
## At 0 the game walks approaches itself, to the use's [code]details.spot[/code].
@export_range(0, 10, 0.1, "or_greater", "suffix:m/s") var approach_speed := 3.0

var approaching := false

var _level: LatchLevel
var _body: Node
## From the body's origin down to its feet.
var _feet_offset := Vector3.ZERO
## The use whose approach is being walked or has been, until it finishes.
var _approach: LatchUse
## The input whose key is down.
var _held := ""
var _sent: Array[Vector3] = []
## The room that the body has been put in.
var _room_id := ""


func _ready() -> void:
	_body = get_parent()
	_level = LatchLevel.of(self)
	if not _fits(_body):
		push_error("%s needs a parent of its own kind: a Node3D, or a Node2D." % get_path())
		_level = null
	if not _level:
		process_mode = PROCESS_MODE_DISABLED
		return
	_feet_offset = feet_of(_body, _level.space) - _level.space.frame_of(_body).origin
	_add_missing_actions()
	_level.entered.connect(_on_entered, CONNECT_DEFERRED)
	_level.client.corrected.connect(_place)
	_level.client.left.connect(set.bind(&"_room_id", "").unbind(2))
	_level.client.phase_changed.connect(_on_phase_changed)
	if _level.room and _level.room == _level._shown:
		_on_entered(_level.room)


func _physics_process(delta: float) -> void:
	if approaching:
		var to_spot := (_approach.details.spot - _feet()) * Vector3(1, 0, 1)
		_walk(to_spot.limit_length(approach_speed * delta))
		_face(_approach.details.spot_look)
	_send_pose()


func _unhandled_input(event: InputEvent) -> void:
	for input in actions:
		if event.is_action_pressed(actions[input]) and _level.room:
			if _level.client.focus and _level.client.focus.row(input):
				get_viewport().set_input_as_handled()
			press(input)


# Not in _unhandled_input: a window that the press opened may take the key's release.
func _input(event: InputEvent) -> void:
	if _held and event.is_action_released(actions[_held]):
		release()


func _notification(what: int) -> void:
	if what in [NOTIFICATION_APPLICATION_FOCUS_OUT, NOTIFICATION_PAUSED, NOTIFICATION_EXIT_TREE]:
		release()


## Where a body's feet are: below its origin, at the bottom of its shapes.
static func feet_of(body: Node, space: LatchSpace) -> Vector3:
	var feet := space.frame_of(body).origin
	if body is Node3D:
		feet.y = LatchShapes.new(space).placement(body).pos[1]
	return feet


## As if that input's key went down, for a button on a touch screen, say.
func press(input := "interact") -> void:
	_held = input
	_send_pose()
	_level.client.press(input, {"optimistic": optimistic})


func release() -> void:
	if _held and _level.client.room:
		_level.client.release()
	_held = ""


@abstract func _fits(body: Node) -> bool

@abstract func _look() -> Vector3

@abstract func _face(look: Vector3) -> void

## Moves the body by that many metres, as far as it can go.
@abstract func _walk(step: Vector3) -> void


## Where the camera is, if the server should know.
func _camera() -> Vector3:
	return Vector3.INF


func _feet() -> Vector3:
	return _level.space.frame_of(_body).origin + _feet_offset


func _send_pose() -> void:
	# Where a host moves the players, the server would refuse each of these.
	if not _level.room or _level.room.id != _room_id or _level.room.rules.movement == "host":
		return
	var pose: Array[Vector3] = [_feet(), _look(), _camera()]
	if approaching:
		pose[1] = _approach.details.spot_look
	if pose != _sent:
		_sent = pose
		_level.client.move(pose[0], pose[1], pose[2])


func _place(feet: Vector3) -> void:
	if not _level.room or _level.room.id != _room_id:
		return
	_sent = []
	_level.space.shift(_body, Transform3D(Basis.IDENTITY, feet - _feet()))
	_body.reset_physics_interpolation()
	if _body is CharacterBody3D or _body is CharacterBody2D:
		_body.set("velocity", _body.get("velocity") * 0)
	placed.emit()


func _turn_body(look: Vector3) -> void:
	if look.x or look.z:
		var origin := _level.space.frame_of(_body).origin
		_level.space.place(_body, LatchSpace.upright(origin, LatchSpace.yaw_facing(_body, look)))


func _on_entered(room: LatchRoom) -> void:
	# After a reconnection the player keeps the look that they have.
	if room.id == _room_id or room != _level.room:
		return
	_room_id = room.id
	_place(_level.client.pos)
	if room.players.has(_level.client.id):
		_face(room.players[_level.client.id].look)


func _on_phase_changed(use: LatchUse) -> void:
	if use.phase == "moving":
		_approach = use
	var over := use.phase in ["arrived", "finished"]
	var walking := use.phase == "moving" or (approaching and not over)
	if use == _approach and walking != approaching and approach_speed > 0:
		approaching = walking
		approaching_changed.emit(approaching)


func _add_missing_actions() -> void:
	for input in actions:
		if not InputMap.has_action(actions[input]):
			var key := InputEventKey.new()
			key.physical_keycode = _DEFAULT_KEYS.get(input, KEY_NONE)
			InputMap.add_action(actions[input])
			InputMap.action_add_event(actions[input], key)
