extends SceneTree
## What scenes become as layouts.

const Check := preload("check.gd")
const Sender := preload("sender.gd")


func _initialize() -> void:
	await process_frame
	await call(OS.get_cmdline_user_args()[0])
	quit()


func _level(scene: Node) -> Node:
	Check.add(scene, LatchLevel.new(), "LatchLevel", {"layout": "yard"})
	return Check.open(scene)


func _body(scene: Node, name: String, shape: Shape3D, properties := {}) -> Node:
	var body := Check.add(scene, StaticBody3D.new(), name, properties)
	Check.add(body, CollisionShape3D.new(), "Shape", {"shape": shape})
	return body


func _box(size: Vector3) -> BoxShape3D:
	var box := BoxShape3D.new()
	box.size = size
	return box


func _mark(thing: Node, interactable: String, more := {}) -> LatchInteractable:
	var properties := more.merged({"interactable": interactable, "key": thing.name.to_lower()})
	return Check.add(thing, LatchInteractable.new(), "Marker", properties)


func _solids(plan: Sender.Plan) -> Array:
	return plan.layout.solids.map(
		func(solid: Dictionary) -> Array: return [solid.pos, solid.yaw_deg, solid.shape.values()[0]]
	)


func shapes() -> void:
	var scene := _level(Node3D.new())
	var slab := _box(Vector3(4, 2, 1))
	var wing := {"position": Vector3(10, 0, 0), "rotation_degrees": Vector3(0, 90, 0)}
	wing["scale"] = Vector3.ONE * 2
	_body(
		Check.add(scene, Node3D.new(), "Wing", wing), "Wall", slab, {"position": Vector3(0, 1, 1)}
	)
	var fallen := {"position": Vector3(0, -3, 0), "rotation_degrees": Vector3(90, 30, 0)}
	_body(scene, "Fallen", slab, fallen)
	_body(scene, "Ball", SphereShape3D.new(), {"position": Vector3(0, 2, 0)})
	var hut := Check.add(scene, CSGCombiner3D.new(), "Hut", {"use_collision": true})
	Check.add(hut, CSGBox3D.new(), "Side", {"position": Vector3(5, 0.5, 0)})
	var library := MeshLibrary.new()
	library.create_item(0)
	library.set_item_shapes(0, [slab, Transform3D.IDENTITY])
	var grid: GridMap = Check.add(scene, GridMap.new(), "Grid", {"mesh_library": library})
	grid.set_cell_item(Vector3i(1, 0, 0), 0)

	_body(scene, "Ramp", slab, {"rotation_degrees": Vector3(20, 0, 0)})
	_body(scene, "Column", CylinderShape3D.new())
	_body(scene, "Egg", SphereShape3D.new(), {"scale": Vector3(1, 2, 1)})
	var arch := Check.add(scene, CSGBox3D.new(), "Arch", {"use_collision": true})
	Check.add(arch, CSGBox3D.new(), "Hole", {"operation": CSGShape3D.OPERATION_SUBTRACTION})
	_mark(_body(scene, "Barrel", CapsuleShape3D.new(), {"position": Vector3(0, 1, 9)}), "button")

	_body(scene, "Ignored", CylinderShape3D.new()).add_to_group("latch_ignore")
	_body(scene, "Off", slab).get_node("Shape").disabled = true
	_body(scene, "Foliage", slab, {"collision_layer": 2})
	scene.get_node("LatchLevel").solid_layers = 1
	var lift := Check.add(scene, AnimatableBody3D.new(), "Lift")
	Check.add(lift, CollisionShape3D.new(), "Shape", {"shape": slab})
	Check.add(scene, CSGBox3D.new(), "Art")

	var plan := await Sender.send(scene)
	Check.same(plan.errors, [])
	Check.same(_solids(plan), [
		[[12, 0, 0], 90, [8, 4, 2]],
		[[0, -3.5, 0], 30, [4, 1, 2]],
		[[0, 1.5, 0], 0, 0.5],
		[[5, 0, 0], 0, [1, 1, 1]],
		[[3, 0, 1], 0, [4, 2, 1]],
	])
	Check.same(plan.layout.ground_y, -2.5)
	Check.same(
		[plan.layout.objects[0].pos, plan.layout.objects[0].shape.box], [[0, 0, 9], [1, 2, 1]]
	)
	Check.same(plan.warnings.size(), 5)
	Check.says(plan.warnings, "Ramp/Shape (tilted BoxShape3D)", "Column/Shape (CylinderShape3D)")
	Check.says(
		plan.warnings, "Egg/Shape (stretched SphereShape3D)", "Arch (CSGBox3D with a part cut out)"
	)
	Check.says(plan.warnings, "Barrel/Shape (CapsuleShape3D)")


func nesting() -> void:
	var scene := _level(Node3D.new())
	var cube := _box(Vector3.ONE)
	var wall := Check.add(scene, CSGBox3D.new(), "Wall", {"use_collision": true})
	_mark(Check.add(wall, CSGBox3D.new(), "Hatch", {"position": Vector3(1, 0.5, 0)}), "door")
	Check.add(wall, CSGBox3D.new(), "Trim", {"position": Vector3.UP}).add_to_group("latch_ignore")
	_body(scene, "Mirrored", cube, {"position": Vector3(3, 0.5, 0), "scale": Vector3(-2, 1, 1)})
	var off := Check.add(scene, Node3D.new(), "Off", {"process_mode": Node.PROCESS_MODE_DISABLED})
	_body(off, "Wall", cube, {"position": Vector3(50, 0, 0)})

	var room := Check.add(scene, Node3D.new(), "Room", {"position": Vector3(10, 0.5, 0)})
	Check.add(room, LatchZone.new(), "Marker", {"key": "room"})
	_body(room, "Table", cube, {"visible": false})
	var slanted := {"shape": _box(Vector3(6, 1, 2)), "rotation_degrees": Vector3(0, 45, 0)}
	Check.add(Check.add(room, Area3D.new(), "Area"), CollisionShape3D.new(), "Shape", slanted)
	var porch := Check.add(scene, Area3D.new(), "Porch", {"position": Vector3(20, 0.5, 0)})
	Check.add(porch, CollisionShape3D.new(), "Shape", {"shape": _box(Vector3.ONE * 5)})
	Check.add(_body(porch, "Leaf", cube), CSGBox3D.new(), "Art", {"size": Vector3.ONE * 3})
	_mark(porch, "door")

	for thing: Node in [_body(scene, "Posts", cube), _body(scene, "Handle", cube)]:
		var far := {"shape": cube, "position": Vector3(4, 0, 0)}
		Check.add(thing, CollisionShape3D.new(), "Far", far)
	_mark(scene.get_node("Posts"), "gate")
	_mark(scene.get_node("Handle"), "lever")
	Check.add(_body(scene, "Pools", cube), LatchZone.new(), "Marker", {"key": "pools"})
	scene.get_node("Pools").collision_layer = 0
	scene.get_node("Pools").add_child(scene.get_node("Posts/Far").duplicate())
	Check.add(scene, ClassDB.instantiate("TileMap"), "Old")

	var plan := await Sender.send(scene)
	Check.same(plan.errors, [])
	Check.same(
		_solids(plan),
		[[[0, -0.5, 0], 0, [1, 1, 1]], [[3, 0, 0], 0, [2, 1, 1]], [[10, 0, 0], 0, [1, 1, 1]]]
	)
	var placed := func(it: Dictionary) -> Array: return [it.pos, it.yaw_deg, it.shape.box]
	Check.same(
		plan.layout.objects.slice(1, 3).map(placed),
		[[[1, 0, 0], 0, [1, 1, 1]], [[20, 0, 0], 0, [1, 1, 1]]]
	)
	Check.same(placed.call(plan.layout.zones[1]), [[10, 0, 0], 45, [6, 1, 2]])
	Check.same(plan.warnings.size(), 3)
	Check.says(plan.warnings, "Posts blocks as one box", "Pools is sent as one", "Old is a TileMap")


## The game measures an object as its scene loads, and must find it where the editor did.
func csg() -> void:
	var scene := _level(Node3D.new())
	var path: Path3D = Check.add(scene, Path3D.new(), "Path", {"curve": Curve3D.new()})
	path.curve.add_point(Vector3(2, 1, 0))
	path.curve.add_point(Vector3(2, 1, -9))
	var parts: Array[CSGShape3D] = [CSGCylinder3D.new(), CSGTorus3D.new(), CSGPolygon3D.new()]
	for mode: int in [CSGPolygon3D.MODE_SPIN, CSGPolygon3D.MODE_PATH]:
		parts.append(CSGPolygon3D.new())
		parts[-1].set("mode", mode)
	var measure := LatchShapes.new(LatchSpace.new(scene.get_node("LatchLevel")))
	for part in parts:
		scene.add_child(part)
		part.set("path_node", NodePath("../Path"))
		var at_once := measure.placement(part)
		await Check.until(func() -> bool: return part.get_aabb().has_volume(), "the CSG's mesh")
		Check.same(measure.placement(part), at_once)
		var box := measure.of_thing(part)[0].frame * AABB(-Vector3.ONE / 2, Vector3.ONE)
		Check.that(box.grow(0.01).encloses(part.get_aabb()), "%s round %s" % [box, part.get_aabb()])
		Check.that(part.get_aabb().grow(1.1).encloses(box), "%s near %s" % [box, part.get_aabb()])


func tiles() -> void:
	var atlas := TileSetAtlasSource.new()
	var picture := Image.create_empty(48, 16, false, Image.FORMAT_L8)
	atlas.texture = ImageTexture.create_from_image(picture)
	var tile_set := TileSet.new()
	tile_set.add_physics_layer()
	tile_set.add_source(atlas)
	var outlines := [
		[-8, -8, 8, -8, 8, 8, -8, 8], [-8, -8, 0, -8, 0, 8, -8, 8], [-8, -8, 8, 8, -8, 8]
	]
	for at in outlines.size():
		atlas.create_tile(Vector2i(at, 0))
		var tile := atlas.get_tile_data(Vector2i(at, 0), 0)
		tile.add_collision_polygon(0)
		tile.set_collision_polygon_points(
			0, 0, PackedFloat32Array(outlines[at]).to_byte_array().to_vector2_array()
		)
	# Water, on a physics layer that is not solid.
	tile_set.add_physics_layer()
	tile_set.set_physics_layer_collision_layer(1, 2)
	atlas.get_tile_data(Vector2i(1, 0), 0).add_collision_polygon(1)
	var whole := atlas.get_tile_data(Vector2i(0, 0), 0).get_collision_polygon_points(0, 0)
	atlas.get_tile_data(Vector2i(1, 0), 0).set_collision_polygon_points(1, 0, whole)
	var scene := _level(Node2D.new())
	scene.get_node("LatchLevel").solid_layers = 1
	scene.get_node("LatchLevel").pixels_per_metre = 16
	var layer: TileMapLayer = Check.add(scene, TileMapLayer.new(), "Tiles", {"tile_set": tile_set})
	for x: int in [2, 0, 1]:
		layer.set_cell(Vector2i(x, 0), 0, Vector2i(0, 0))
	layer.set_cell(Vector2i(5, 2), 0, Vector2i(1, 0), TileSetAtlasSource.TRANSFORM_FLIP_H)
	layer.set_cell(Vector2i(7, 0), 0, Vector2i(2, 0))
	layer.set_cell(Vector2i(8, 0), 0, Vector2i(2, 0))
	var plan := await Sender.send(scene)
	Check.same(_solids(plan), [[[1.5, 0, 0.5], 0, [3, 3, 1]], [[5.75, 0, 2.5], 0, [0.5, 3, 1]]])
	Check.same(plan.warnings.size(), 1)
	Check.says(plan.warnings, "Tiles (polygon in the tile at (2, 0) of the atlas)")


func edits() -> void:
	var scene := _level(Node3D.new())
	var wall := _body(scene, "Wall", _box(Vector3.ONE), {"position": Vector3(0.1, 0.2, 7.7)})
	var gate := _body(scene, "Gate", _box(Vector3.ONE))
	_mark(gate, "gate")
	_mark(Check.add(gate, Node3D.new(), "Keypad"), "button", {"opens": [gate]})
	var lever := _mark(Check.add(scene, Node3D.new(), "Lever"), "lever", {"opens": [gate]})
	var first := await Sender.send(scene)
	Check.same(first.layout.objects[1].attached_to, "scene_gate")
	Check.same(first.layout.objects[1].on.keys(), ["option:*"])
	Check.same((await Sender.send(scene)).changes, [])

	var layout: Dictionary = Check.ask("http", "GET", "/layouts/yard")
	var klaxon := {"type": "cue", "name": "klaxon"}
	layout.objects[2].on["state:on"].append(klaxon)
	layout.objects[2]["props"] = {"colour": "red"}
	layout.objects[2].merge({"name": "Brake", "params": {"hold_ms": 500}})
	layout.objects.append({"id": "bell", "interactable": "button", "pos": [1, 0, 1]})
	layout.solids[0]["blocks"] = ["movement"]
	Check.ask("http", "PUT", "/layouts/yard", layout)
	Check.ask(
		"http", "PUT", "/interactables/gate", {"name": "Portcullis", "states": ["closed", "open"]}
	)

	lever.opens = []
	lever.get_parent().position.x = 3
	gate.get_node("Keypad").free()
	var plan := await Sender.send(scene)
	Check.same(plan.changes, [
		"Change the object Lever: pos, on, name, params",
		'Remove from the object Lever: name "Brake"',
		"Remove from the object Lever: the param hold_ms 500",
		"Remove from the object Lever: on state:on, setting scene_gate to open",
		"Remove from the object Lever: on state:off, setting scene_gate to closed",
		"Remove the object scene_keypad",
	])
	layout = Check.ask("http", "GET", "/layouts/yard")
	Check.same(
		[layout.objects[1].on, layout.objects[1].props], [{"state:on": [klaxon]}, {"colour": "red"}]
	)
	Check.same([layout.objects[2].id, layout.solids[0].blocks], ["bell", ["movement"]])
	Check.same(Check.ask("http", "GET", "/interactables/gate").name, "Portcullis")
	wall.position.x = 4
	Check.same((await Sender.send(scene)).changes, [
		'Remove from the solid that was at [0.1,-0.3,7.7]: blocks ["movement"]',
		"Add 1 solid",
		"Remove 1 solid",
	])

	scene.scene_file_path = "res://copy_of_yard.tscn"
	Check.says((await Sender.send(scene)).warnings, "The layout yard came from")


func mistakes() -> void:
	var scene := _level(Node3D.new())
	var bell := _mark(Check.add(scene, Node3D.new(), "Bell"), "bel")
	Check.says((await Sender.send(scene)).errors, "Bell, interactable: ", "bel")
	bell.interactable = " button "
	var lever := _mark(Check.add(scene, Node3D.new(), "Lever"), "lever", {"opens": [bell]})
	Check.says(
		(await Sender.send(scene)).errors, 'Lever opens Bell, which has no state "open" or "on".'
	)

	lever.opens = [Check.add(scene, Node3D.new(), "Art")]
	bell.key = "big bell"
	_mark(Check.add(scene, Node3D.new(), "Blank"), "")
	_mark(Check.add(scene, Node.new(), "Nowhere"), "lever")
	Check.add(Check.add(scene, Area3D.new(), "Pit"), LatchZone.new(), "Marker", {"key": "lever"})
	Check.says(
		Sender.SceneReader.new(scene).errors,
		"Lever opens Art, which has no LatchInteractable",
		"The key of Bell/Marker may have only",
		'Blank/Marker needs its "Interactable" filled in',
		"Nowhere/Marker must be a child of the Node3D or Node2D",
		"Pit is a zone, and needs a collision shape",
		"Lever and Pit have the same id"
	)
	scene.get_node("LatchLevel").reparent(Check.add(scene, Node.new(), "Folder"))
	Check.says(Sender.SceneReader.new(scene).warnings, "Bell/Marker is outside Folder")
	Check.add(scene, LatchLevel.new(), "Second", {"join_on_ready": false})
	Check.says(Sender.SceneReader.new(scene).errors, "The scene needs one LatchLevel")
	for node in scene.find_children("Marker"):
		node.free()
