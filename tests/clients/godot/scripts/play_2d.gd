extends SceneTree
## A 2D level at 32 pixels to the metre, with content that was made in the admin.

const Check := preload("check.gd")
const Sender := preload("sender.gd")

var _scene: Node
var _level: LatchLevel
var _body: CharacterBody2D


func _initialize() -> void:
	await process_frame
	var plan := await Sender.send(Check.open(_build()))
	Check.same([plan.errors, plan.warnings], [[], []])
	var wall := {"pos": [0, 0, 3], "yaw_deg": -30, "shape": {"box": [4, 3, 0.5]}}
	Check.same(plan.layout.solids[0], wall.merged({"id": "scene_solid"}))
	Check.same(plan.layout.solids[1].shape, {"sphere": 0.5})
	Check.same(plan.layout.spawns, [{"id": "scene_start", "pos": [1, 0, 0], "look": [0, 0, -1]}])

	_scene = Check.open(_build(), "Ada")
	_level = _scene.get_node("LatchLevel")
	_body = _scene.get_node("Player")
	await _scene.get_node("Player/Interactor").placed
	Check.that(_scene.get_node("Unsent").visible, "an ignored marker to do nothing")
	await _meet_the_walls_where_they_are_drawn()
	await _walk_an_approach()
	await _follow_the_server()
	await _reconnect_and_travel()
	quit()


func _build() -> Node:
	var scene := Node2D.new()
	Check.add(scene, LatchLevel.new(), "LatchLevel", {"layout": "flat", "pixels_per_metre": 32})
	Check.add(scene, LatchSpawner.new(), "Spawner")
	Check.add(scene, LatchPrompt.new(), "Prompt")
	var long := RectangleShape2D.new()
	long.size = Vector2(128, 16)
	var round_shape := CircleShape2D.new()
	round_shape.radius = 16
	_add(scene, StaticBody2D.new(), "Wall", Vector2(0, 96), 30, long)
	_add(scene, StaticBody2D.new(), "Pillar", Vector2(-64, 0), 0, round_shape)
	var valve := _add(
		scene, StaticBody2D.new(), "Valve", Vector2(96, -32), 90, RectangleShape2D.new()
	)
	Check.add(valve, LatchInteractable.new(), "Marker", {"interactable": "valve", "key": "valve"})
	var gate := _add(scene, StaticBody2D.new(), "Gate", Vector2(0, -160), 0, long)
	var opening := {"interactable": "gate", "key": "gate", "hidden_in": PackedStringArray(["open"])}
	Check.add(gate, LatchInteractable.new(), "Marker", opening)
	var plate := _add(scene, Area2D.new(), "Plate", Vector2(32, -96), 0, round_shape)
	Check.add(plate, LatchZone.new(), "Marker", {"key": "plate", "opens": [gate]})
	var unsent := _add(scene, Area2D.new(), "Unsent", Vector2.ZERO, 0, round_shape)
	unsent.add_to_group("latch_ignore")
	Check.add(unsent, LatchItem.new(), "Marker", {"item": "gem"})
	var player := _add(
		scene, CharacterBody2D.new(), "Player", Vector2(32, 0), -90, CircleShape2D.new()
	)
	Check.add(player, LatchInteractor2D.new(), "Interactor", {"turns_body": true})
	return scene


func _add(
	scene: Node, body: Node, name: String, at: Vector2, degrees: float, shape: Shape2D
) -> Node:
	Check.add(scene, body, name, {"position": at, "rotation_degrees": degrees})
	Check.add(body, CollisionShape2D.new(), "Shape", {"shape": shape})
	return body


func _is_refused(to: Vector2) -> bool:
	var refusals := []
	var note := func(error: LatchError) -> void: refusals.append(error.reason)
	_level.client.refused.connect(note)
	_level.client.move(_level.space.to_metres(to))
	await _level.client.refresh()
	_level.client.refused.disconnect(note)
	_level.client.move(Vector3(1, 0, 0))
	await _level.client.refresh()
	return refusals == ["blocked"]


func _meet_the_walls_where_they_are_drawn() -> void:
	await physics_frame
	await physics_frame
	# The wall slopes down to the right. Turned the other way, it would swap these two.
	Check.that(not await _is_refused(Vector2(45, 100)), "a move short of the wall")
	Check.that(await _is_refused(Vector2(-45, 90)), "a move through the wall to be refused")
	Check.that(await _is_refused(Vector2(-60, 0)), "a move into the pillar to be refused")


func _walk_an_approach() -> void:
	var steps := []
	_scene.get_node("Player/Interactor").approaching_changed.connect(steps.append)
	await Check.until(func() -> bool: return _scene.get_node("Prompt").rows.size() > 0, "a prompt")
	Check.key(_scene, KEY_E, true)
	Check.same((await _level.client.use.finished()).outcome, "completed")
	Check.key(_scene, KEY_E, false)
	Check.same(steps, [true, false])
	var front := (_scene.get_node("Valve") as Node2D).to_global(Vector2(0, 32))
	Check.that(_body.position.distance_to(front) < 2, "the body at the valve's +y")
	Check.that(absf(_body.rotation_degrees) < 1, "the body to face the valve")


func _meets_gate() -> bool:
	return _body.test_move(Transform2D(0, Vector2(0, -120)), Vector2(0, -80))


func _follow_the_server() -> void:
	var gate: StaticBody2D = _scene.get_node("Gate")
	Check.that(
		_meets_gate(), "a shut gate to collide"
	)
	await Check.walk(_body, Vector2(32, -96), 32)
	await Check.until(func() -> bool: return not gate.visible, "the plate to open the gate")
	await physics_frame
	Check.that(not _meets_gate(), "an open gate not to")

	Check.ask("act", _level.client.id, [
		{"type": "place", "object": "scene_valve", "pos": [5, 0, 2], "yaw_deg": 45},
		{"type": "spawn", "placed": {"id": "made", "interactable": "gate", "pos": [-3, 0, 4]}},
		{"type": "set_state", "object": "scene_gate", "state": "closed"},
		{"type": "teleport", "pos": [2, 0, 1]},
	])
	await _scene.get_node("Player/Interactor").placed
	await Check.until(func() -> bool: return gate.visible, "the gate to shut")
	var valve: Node2D = _scene.get_node("Valve")
	Check.that(
		valve.transform.is_equal_approx(Transform2D(-PI / 4, Vector2(160, 64))), "the valve to move"
	)
	Check.that(_body.position.is_equal_approx(Vector2(64, 32)), "the body to be teleported")
	Check.same(str(_scene.get_node("Spawner").objects["made"].position), str(Vector2(-96, 128)))


func _reconnect_and_travel() -> void:
	var made: Node = _scene.get_node("Spawner").objects["made"]
	var flickers := []
	_scene.get_node("Valve").visibility_changed.connect(flickers.append.bind(true))
	paused = true
	Check.ask("restart")
	await _level.entered
	paused = false
	await process_frame
	Check.that(_scene.get_node("Spawner").objects["made"] == made, "a spawned node to be kept")
	Check.same(flickers, [])

	var misspelt := await _level.client.drop("nothing", {"cuont": 1})
	Check.says(misspelt.error.message, 'drop has no option "cuont"')
	Check.ask("act", _level.client.id, [{"type": "teleport", "layout": "cellar"}])
	Check.same(await _level.travelled, "cellar")
	Check.same(_scene.get_node("Spawner").objects, {})
	Check.that(
		_body.position.is_equal_approx(Vector2(64, 32)), "another level's spawn to be ignored"
	)

	# The next scene takes the client over, in the room that it is already in.
	await Check.until(func() -> bool: return _level.client.pos.x == 7, "the cellar's spawn")
	var cellar := Node2D.new()
	var shared := {"layout": "cellar", "client_path": _level.client.get_path()}
	Check.add(cellar, LatchLevel.new(), "LatchLevel", shared)
	var body := Check.add(cellar, Node2D.new(), "Player")
	Check.add(body, LatchInteractor2D.new(), "Interactor")
	Check.open(cellar, "Ada")
	await body.get_node("Interactor").placed
	Check.same(str(body.get("position")), str(Vector2(7 * 64, 0)))
