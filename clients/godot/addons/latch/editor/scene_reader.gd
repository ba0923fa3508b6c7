@tool
extends RefCounted
## Reads a scene's markers and collision shapes as the entries of a layout.

var layout_id := ""
var scene_path := ""
var lists: Dictionary[String, Array] = {"objects": [], "zones": [], "spawns": [], "solids": []}
## By the id of an object or a zone: the ids of the objects that it opens.
var opens: Dictionary[String, Array] = {}
## By id: the path of the node that it came from.
var paths: Dictionary[String, String] = {}
## By the id of an object: whether its box takes in much that is none of its shapes.
var loose: Dictionary[String, bool] = {}
var ground_y := 0.0
## With any, the scene cannot be sent.
var errors: Array[String] = []
var warnings: Array[String] = []

var _root: Node
var _scope: Node
var _level: LatchLevel
var _space: LatchSpace
var _shapes: LatchShapes
var _player: Node
var _warned: Dictionary[String, bool] = {}
var _id_pattern := RegEx.create_from_string(r"^[A-Za-z0-9_.-]+\z")


func _init(root: Node) -> void:
	_root = root
	var levels := root.find_children("*", "LatchLevel")
	if levels.size() != 1:
		errors.append("The scene needs one LatchLevel, under its root. It has %d." % levels.size())
		return
	_level = levels[0]
	_scope = _level.get_parent()
	_space = LatchSpace.new(_level)
	_shapes = LatchShapes.new(_space, _level.solid_layers)
	layout_id = LatchIds.layout_of(_level)
	scene_path = root.scene_file_path
	_visit(_scope, "", true)
	_check_outside()
	if lists["spawns"].is_empty() and _player:
		_add_spawn(LatchIds.PREFIX + "start", LatchInteractor.feet_of(_player, _space), _player)
	for id in opens:
		for target: String in opens[id]:
			if not paths.has(target):
				errors.append("%s opens something that is not in the layout." % paths[id])


## Only the level's parent is read, so a level that is tidied away in a folder would send nothing.
func _check_outside() -> void:
	for marker in _root.find_children("*", "LatchMarker", true, false):
		if not _scope.is_ancestor_of(marker):
			var sentence := "%s is outside %s, and is left out. Move the LatchLevel to the root."
			_warn(sentence % [_path(marker), _path(_scope)])


## [param within] is the id of the object that the node is a part of.
func _visit(node: Node, within: String, may_be_solid: bool) -> void:
	if node.is_in_group(LatchShapes.IGNORE_GROUP):
		return
	var children := node.get_children()
	var inner := within
	for child in children:
		if child is LatchInteractor and LatchSpace.is_spatial(node):
			_player = node
			may_be_solid = false
		elif child is LatchMarker:
			var id := _add_marker(child, within)
			inner = id if child is LatchInteractable else inner
			may_be_solid = may_be_solid and child is not LatchObject
	if may_be_solid and _is_solid(node):
		_add_solids(node)
	elif may_be_solid and node.is_class("TileMap"):
		_warn("%s is a TileMap, and is left out. Convert it to TileMapLayers." % _path(node))
	for child in children:
		_visit(child, inner, may_be_solid)


func _is_solid(node: Node) -> bool:
	var body := node.get_parent()
	if node is TileMapLayer:
		return true
	if node is GridMap or (node is CSGShape3D and node.get("use_collision")):
		body = node
	elif body is not StaticBody3D and body is not StaticBody2D:
		return false
	elif node is CSGShape3D or _is_switched_off(body) or node.get("one_way_collision"):
		return false
	elif body is AnimatableBody3D or body is AnimatableBody2D:
		return false
	return body.get("collision_layer") & _level.solid_layers != 0


## Whether its process mode takes the body out of the physics.
func _is_switched_off(body: Node) -> bool:
	var above := body
	while _scope.is_ancestor_of(above) and above.process_mode == Node.PROCESS_MODE_INHERIT:
		above = above.get_parent()
	var removed: bool = body.get("disable_mode") == CollisionObject3D.DISABLE_MODE_REMOVE
	return removed and above != _scope and above.process_mode == Node.PROCESS_MODE_DISABLED


func _add_solids(node: Node) -> void:
	for shape in _shapes.of_node(node):
		# Its bounds would not do: those of a ramp or of a whole room would stop every player.
		if not shape.is_upright:
			_warn_of_shape(shape, "It is left out, so the server lets moves and sight through it.")
			_lower_ground(LatchShape.bounds([shape], 0).pos[1])
			continue
		var solid := LatchShape.bounds([shape], LatchSpace.yaw_of(shape.frame.basis))
		lists["solids"].append({"id": LatchIds.PREFIX + "solid"}.merged(solid))
		_lower_ground(solid.pos[1] + solid.shape.box[1] if solid.shape.has("box") else 0.0)


func _add_marker(marker: LatchMarker, within: String) -> String:
	var thing := marker.get_parent()
	var id := LatchIds.of(marker, _scope)
	if not LatchSpace.is_spatial(thing) or thing == _scope:
		errors.append("%s must be a child of the Node3D or Node2D that it marks." % _path(marker))
		return ""
	if paths.has(id):
		var sentence := "%s and %s have the same id. Open the scene that holds them, and save it."
		errors.append(sentence % [paths[id], _path(thing)])
	paths[id] = _path(thing)
	_check_keys(marker)
	if marker is LatchSpawn:
		_add_spawn(id, _space.frame_of(thing).origin, thing)
		return id

	var shapes := _shapes.of_thing(thing) if marker is LatchObject else _shapes.of_zone(thing)
	for shape in shapes:
		if not shape.is_upright and shape.type != "mesh":
			_warn_of_shape(shape, "%s gets the upright box that bounds it." % thing.name)
	if marker is LatchObject:
		var entry := {"id": id}.merged(_shapes.placement(thing))
		loose[id] = entry.has("shape") and LatchShape.is_loose(shapes, entry)
		_add_object(marker, entry, within)
	elif shapes:
		_add_zone(id, shapes)
	else:
		errors.append("%s is a zone, and needs a collision shape." % _path(thing))
	if marker is not LatchItem:
		_note_targets(id, marker.get("opens"))
	return id


## A zone has no front, so its box is turned as its first shape is.
func _add_zone(id: String, shapes: Array[LatchShape]) -> void:
	var zone := LatchShape.bounds(shapes, LatchSpace.yaw_of(shapes[0].frame.basis))
	lists["zones"].append({"id": id}.merged(zone))
	if shapes.size() > 1 and LatchShape.is_loose(shapes, zone):
		_warn("%s is sent as one box round all its shapes, with the gaps between them." % paths[id])


func _add_object(marker: LatchObject, entry: Dictionary, within: String) -> void:
	var kind := "item" if marker is LatchItem else "interactable"
	entry[kind] = str(marker.get(kind)).strip_edges()
	if not entry[kind]:
		errors.append('%s needs its "%s" filled in.' % [_path(marker), kind.capitalize()])
	var optional := {
		"name": marker.display_name,
		"respawn_ms": marker.respawn_ms,
		"attached_to": within,
		"count": marker.get("count"),
		"state": marker.get("starting_state"),
		"params": marker.get("params"),
	}
	for field: String in optional:
		if optional[field]:
			entry[field] = LatchJson.plain(optional[field])
	lists["objects"].append(entry)
	var thing := marker.get_parent()
	var body := thing.get_parent()
	if not within and thing is not CollisionObject3D and thing is not CollisionObject2D:
		if body != _scope and (body is StaticBody3D or body is StaticBody2D):
			var sentence := "%s is inside %s, which is sent as a wall. Should the marker be on it?"
			_warn(sentence % [_path(thing), body.name])


func _add_spawn(id: String, feet: Vector3, facing: Node) -> void:
	var look := LatchShape.triple(_space.forward_of(facing))
	var spawn := {"id": id, "pos": LatchShape.triple(feet), "look": look}
	lists["spawns"].append(spawn)
	paths[id] = _path(facing)
	_lower_ground(spawn.pos[1])


func _note_targets(id: String, targets: Array) -> void:
	for target: Variant in targets:
		# The editor keeps a deleted node alive, for undo.
		if not is_instance_valid(target) or not _scope.is_ancestor_of(target):
			_warn('%s has an empty place in "Opens".' % paths[id])
			continue
		var marker: Node = target if target is LatchMarker else LatchMarker.on(target)
		if marker is LatchInteractable:
			opens.get_or_add(id, []).append(LatchIds.of(marker, _scope))
		else:
			errors.append(
				"%s opens %s, which has no LatchInteractable." % [paths[id], _path(target)]
			)


func _check_keys(marker: LatchMarker) -> void:
	for holder in LatchIds.holders(marker, _scope):
		var key := LatchIds.key_of(holder)
		if not key and holder.owner:
			var sentence := "%s has no key, so renaming it would change its id. Open %s and save."
			_warn(sentence % [holder.name, holder.owner.scene_file_path])
		elif key and not _id_pattern.search(key):
			errors.append(
				'The key of %s may have only A to Z, digits, "_", "-" and ".".' % _path(holder)
			)


func _lower_ground(height: float) -> void:
	if _scope is not Node2D:
		ground_y = minf(ground_y, height)


func _warn_of_shape(shape: LatchShape, outcome: String) -> void:
	var sentence := "%s (%s) cannot be an upright box or a sphere. %s"
	_warn(sentence % [_path(shape.node), shape.problem(), outcome])


func _warn(sentence: String) -> void:
	if not _warned.has(sentence):
		_warned[sentence] = true
		warnings.append(sentence)


func _path(node: Node) -> String:
	return str(_root.get_path_to(node))
