extends SceneTree
## The nodes, as snapshots come again and as parts of the scene come and go.

const Check := preload("check.gd")
const Sender := preload("sender.gd")

var _client := LatchClient.new()
var _scene: Node
var _level: LatchLevel
var _spawner: LatchSpawner
var _heard: Array[Dictionary] = []


func _initialize() -> void:
	await process_frame
	_client.options.url = Check.ask("server").gameUrl
	_client.options.guest = "Ada"
	_client.message_received.connect(func(told: LatchMessage) -> void: _heard.append(told.json))
	root.add_child(_client)
	var edited := Check.open(_build())
	Check.same((await Sender.send(edited)).errors, [])
	edited.free()

	_scene = _build()
	var shed := _scene.get_node("Shed")
	shed.owner = null
	_scene.remove_child(shed)
	_level = _scene.get_node("LatchLevel")
	_spawner = _scene.get_node("Spawner")
	Check.open(_scene, "Ada")
	await _level.entered
	await _load_a_part_late(shed)
	await _have_the_room_move()
	await _take_the_scene_out_of_the_tree()
	quit()


func _build() -> Node:
	var scene := Node3D.new()
	# Before the level, so that it hears of a removal first.
	var spawner: LatchSpawner = Check.add(scene, LatchSpawner.new(), "Spawner")
	spawner.default_scene = preload("res://demo/coin.tscn")
	var shared := {"layout": "yard", "client_path": _client.get_path()}
	Check.add(scene, LatchLevel.new(), "LatchLevel", shared)
	var door := _thing(scene, "Door", CSGBox3D.new())
	_thing(Check.add(door, Node3D.new(), "Frame"), "Keypad", CSGBox3D.new())
	_thing(scene, "Post", CSGCylinder3D.new())
	_thing(scene, "Shed", CSGBox3D.new())
	return scene


func _thing(parent: Node, name: String, shape: CSGShape3D) -> Node:
	Check.add(parent, shape, name, {"use_collision": true, "position": Vector3(3, 1, 0)})
	var properties := {"interactable": "button", "key": name.to_lower()}
	Check.add(shape, LatchInteractable.new(), "Marker", properties)
	return shape


func _spawn(id: String) -> void:
	var placed := {"id": id, "interactable": "button", "pos": [-3, 0, 4]}
	Check.ask("act", _client.id, [{"type": "spawn", "placed": placed}])
	await Check.until(func() -> bool: return _client.room.objects.has(id), id)


func _load_a_part_late(shed: Node) -> void:
	Check.that(_scene.get_node("Post").position == Vector3(3, 1, 0), "a cylinder to stay put")
	await Check.until(func() -> bool: return _spawner.objects.has("scene_shed"), "a stand-in")
	_scene.add_child(shed)
	await Check.until(func() -> bool: return shed.get_node("Marker").object != null, "the shed")
	Check.same(_spawner.objects, {})


## What a cluster sends as a room moves: a snapshot, with neither a `left` nor a place.
func _send_again(snapshot: Array[Dictionary], without: Array) -> void:
	var stays := func(object: Dictionary) -> bool: return object.id not in without
	for message: Dictionary in snapshot.duplicate(true):
		if message.type == "objects":
			message["set"] = message["set"].filter(stays)
		_client._session.connection._receive([message])
	await process_frame
	await process_frame


func _have_the_room_move() -> void:
	await _spawn("kept")
	await _spawn("lost")
	var snapshot: Array[Dictionary] = _heard.filter(
		func(message: Dictionary) -> bool: return message.type not in ["content", "inventory"]
	)
	# The inventory comes after every object.
	snapshot.append(_client.inventory.json)
	var kept := _spawner.objects["kept"]
	var keypad: CSGBox3D = _scene.get_node("Door/Frame/Keypad")
	await _send_again(snapshot, ["lost", "scene_door", "scene_keypad"])
	Check.that(_spawner.objects == {"kept": kept}, "one node, and the same")
	Check.same([_scene.get_node("Door").visible, keypad.use_collision], [false, false])
	await _send_again(snapshot, [])
	Check.same([_scene.get_node("Door").visible, keypad.use_collision], [true, true])

	var marker: LatchItem = _spawner.objects["lost"].get_node("LatchItem")
	Check.that(marker.object, "a new node's marker to have its object")
	var causes := []
	marker.removed.connect(causes.append)
	Check.ask("act", _client.id, [{"type": "remove", "object": "lost"}])
	await Check.until(func() -> bool: return not _spawner.objects.has("lost"), "its removal")
	Check.same(causes, ["destroyed"])


func _take_the_scene_out_of_the_tree() -> void:
	var screen := _scene.get_parent()
	screen.remove_child(_scene)
	await _spawn("unseen")
	screen.add_child(_scene)
	await Check.until(func() -> bool: return _spawner.objects.has("unseen"), "what it missed")
	Check.same(_spawner.objects.keys(), ["kept", "unseen"])
