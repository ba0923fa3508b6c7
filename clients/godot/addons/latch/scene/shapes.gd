@tool
class_name LatchShapes
extends RefCounted
## Finds the shapes of a scene's nodes.

## A node in this group is left out of the layout, with all below it.
const IGNORE_GROUP := &"latch_ignore"
## The server checks a move at half of the eye's height, so that is where a 2D circle is widest.
const _WAIST_M := 0.8

var _space: LatchSpace
## Tiles count only on these physics layers.
var _layers: int


func _init(space: LatchSpace, layers := 0xffff_ffff) -> void:
	_space = space
	_layers = layers


## The shapes of a door or a player: what collides, or failing that its area's, or else its meshes.
func of_thing(thing: Node) -> Array[LatchShape]:
	var colliding: Array[LatchShape] = []
	var sensing: Array[LatchShape] = []
	var drawn: Array[LatchShape] = []
	for part in _parts(thing):
		if part is MeshInstance3D and (part as MeshInstance3D).mesh:
			var box := (part as MeshInstance3D).get_aabb()
			drawn.append(
				LatchShape.new(part, "mesh", LatchShape.Kind.BOX, box, _space.frame_of(part))
			)
		elif part is CSGShape3D:
			if part == thing or part.get_parent() is not CSGShape3D:
				_add_csg(colliding if csg_root(part).use_collision else drawn, part)
		elif _is_area(thing) and part.get_parent() == thing:
			sensing.append_array(of_node(part))
		else:
			colliding.append_array(of_node(part))
	return colliding if colliding else sensing if sensing else drawn


## The shapes of the thing's area, which may be a child of it. With no area, those of the thing.
func of_zone(thing: Node) -> Array[LatchShape]:
	var areas: Array = [thing] if _is_area(thing) else thing.get_children().filter(_is_area)
	var shapes: Array[LatchShape] = []
	for area: Node in areas:
		for part in area.get_children():
			if part.get_class().begins_with("Collision") and not _is_ignored(part):
				shapes.append_array(of_node(part))
	return shapes if areas else of_thing(thing)


## Where a thing stands and how large it is, as the fields of a placed object.
func placement(thing: Node) -> Dictionary:
	var frame := _space.frame_of(thing)
	var yaw := LatchSpace.yaw_of(frame.basis)
	var shapes := of_thing(thing)
	return LatchShape.bounds(shapes, yaw) if shapes else LatchShape.point(frame.origin, yaw)


## The node whose collision a CSG node is a part of.
static func csg_root(node: CSGShape3D) -> CSGShape3D:
	return csg_root(node.get_parent()) if node.get_parent() is CSGShape3D else node


## The collision shapes of that one node.
func of_node(node: Node) -> Array[LatchShape]:
	var shapes: Array[LatchShape] = []
	if not LatchSpace.is_spatial(node) or node.get("disabled"):
		return shapes
	var frame := _space.frame_of(node)
	if node is CollisionShape3D and node.get("shape"):
		shapes.append(_of_shape_3d(node, node.get("shape"), frame))
	elif node is CollisionShape2D and node.get("shape"):
		shapes.append(_of_shape_2d(node, node.get("shape"), frame))
	elif node is CollisionPolygon2D:
		var filled := (node as CollisionPolygon2D).build_mode == CollisionPolygon2D.BUILD_SOLIDS
		shapes.append(_of_polygon(node, node.get("polygon"), frame, filled))
	elif node is CollisionPolygon3D:
		shapes.append(_of_prism(node, frame))
	elif node is CSGShape3D and node.get_parent() is not CSGShape3D:
		_add_csg(shapes, node)
	elif node is GridMap:
		_add_cells(shapes, node)
	elif node is TileMapLayer:
		_add_tiles(shapes, node)
	return shapes


## The thing and what is below it, but for areas, and for other objects.
func _parts(thing: Node) -> Array[Node]:
	var parts: Array[Node] = [thing]
	for child in thing.get_children():
		if not _is_area(child) and not _is_object(child) and not _is_ignored(child):
			parts.append_array(_parts(child))
	return parts


static func _is_area(node: Node) -> bool:
	return node is Area3D or node is Area2D


static func _is_object(node: Node) -> bool:
	return node.get_children().any(func(child: Node) -> bool: return child is LatchObject)


static func _is_ignored(node: Node) -> bool:
	return node.is_in_group(IGNORE_GROUP)


static func _centred(size: Vector3) -> AABB:
	return AABB(-size / 2, size)


static func _of_shape_3d(node: Node, shape: Shape3D, frame: Transform3D) -> LatchShape:
	var kind := LatchShape.Kind.OTHER
	var local: AABB
	if shape is BoxShape3D:
		kind = LatchShape.Kind.BOX
		local = _centred((shape as BoxShape3D).size)
	elif shape is SphereShape3D:
		kind = LatchShape.Kind.SPHERE
		local = _centred(Vector3.ONE * 2 * (shape as SphereShape3D).radius)
	elif shape is CapsuleShape3D or shape is CylinderShape3D:
		var width: float = 2 * shape.get("radius")
		local = _centred(Vector3(width, shape.get("height"), width))
	else:
		local = shape.get_debug_mesh().get_aabb()
	return LatchShape.new(node, shape.get_class(), kind, local, frame)


func _of_shape_2d(node: Node, shape: Shape2D, frame: Transform3D) -> LatchShape:
	if shape is not CircleShape2D:
		var kind := LatchShape.Kind.BOX if shape is RectangleShape2D else LatchShape.Kind.OTHER
		return LatchShape.new(node, shape.get_class(), kind, _raised(shape.get_rect()), frame)
	var width := 2 * (shape as CircleShape2D).radius
	var local := _centred(Vector3(width, width * frame.basis.x.length(), width))
	local.position.y += _WAIST_M
	return LatchShape.new(node, shape.get_class(), LatchShape.Kind.SPHERE, local, frame)


func _raised(rect: Rect2) -> AABB:
	var corner := Vector3(rect.position.x, 0, rect.position.y)
	return AABB(corner, Vector3(rect.size.x, _space.height_m, rect.size.y))


func _of_polygon(
	node: Node, points: PackedVector2Array, frame: Transform3D, filled := true
) -> LatchShape:
	var rect := _rect_around(points)
	var kind := LatchShape.Kind.BOX if filled and _fills(points, rect) else LatchShape.Kind.OTHER
	return LatchShape.new(node, "polygon", kind, _raised(rect), frame)


static func _of_prism(node: CollisionPolygon3D, frame: Transform3D) -> LatchShape:
	var rect := _rect_around(node.polygon)
	var kind := LatchShape.Kind.BOX if _fills(node.polygon, rect) else LatchShape.Kind.OTHER
	var corner := Vector3(rect.position.x, rect.position.y, -node.depth / 2)
	var local := AABB(corner, Vector3(rect.size.x, rect.size.y, node.depth))
	return LatchShape.new(node, "polygon", kind, local, frame)


static func _rect_around(points: PackedVector2Array) -> Rect2:
	var rect := Rect2(points[0], Vector2.ZERO) if points else Rect2()
	for point in points:
		rect = rect.expand(point)
	return rect


static func _fills(points: PackedVector2Array, rect: Rect2) -> bool:
	var twice_area := 0.0
	for at in points.size():
		twice_area += (points[at - 1] - rect.position).cross(points[at] - rect.position)
	return rect.has_area() and absf(twice_area) / 2 >= rect.get_area() * 0.99


## A union is its parts, but for those that are objects. What has a part cut out of it is no box.
static func _add_csg(shapes: Array[LatchShape], node: CSGShape3D) -> void:
	var first := shapes.size()
	if node is not CSGCombiner3D:
		var kind := LatchShape.Kind.OTHER
		if node is CSGBox3D or node is CSGSphere3D:
			kind = LatchShape.Kind.BOX if node is CSGBox3D else LatchShape.Kind.SPHERE
		var local := _csg_bounds(node)
		shapes.append(LatchShape.new(node, node.get_class(), kind, local, node.global_transform))
	var is_cut := false
	for child in node.get_children():
		var part := child as CSGShape3D
		if not part or not part.visible:
			continue
		# Even an ignored cut counts, or a doorway would be sent as a wall.
		if part.operation != CSGShape3D.OPERATION_UNION:
			is_cut = true
		elif not _is_object(part) and not _is_ignored(part):
			_add_csg(shapes, part)
	if is_cut:
		for shape: LatchShape in shapes.slice(first):
			shape.node = node
			shape.kind = LatchShape.Kind.OTHER
			shape.type = "%s with a part cut out" % node.get_class()


## From its properties: the engine's own bounds are empty until a frame after the scene has loaded.
static func _csg_bounds(node: CSGShape3D) -> AABB:
	if node is CSGBox3D:
		return _centred(node.get("size"))
	if node is CSGSphere3D:
		return _centred(Vector3.ONE * 2 * (node as CSGSphere3D).radius)
	if node is CSGCylinder3D:
		var width := 2 * (node as CSGCylinder3D).radius
		return _centred(Vector3(width, node.get("height"), width))
	if node is CSGTorus3D:
		var outer: float = maxf(node.get("outer_radius"), node.get("inner_radius"))
		var inner: float = minf(node.get("outer_radius"), node.get("inner_radius"))
		return _centred(Vector3(2 * outer, outer - inner, 2 * outer))
	if node is CSGPolygon3D:
		return _sweep_bounds(node)
	return (node.get("mesh") as Mesh).get_aabb() if node.get("mesh") else AABB()


static func _sweep_bounds(node: CSGPolygon3D) -> AABB:
	var rect := _rect_around(node.polygon)
	var corner := Vector3(rect.position.x, rect.position.y, -node.depth)
	if node.mode == CSGPolygon3D.MODE_DEPTH:
		return AABB(corner, Vector3(rect.size.x, rect.size.y, node.depth))
	var reach := maxf(absf(rect.position.x), absf(rect.end.x))
	var spun := AABB(Vector3(-reach, corner.y, -reach), Vector3(2 * reach, rect.size.y, 2 * reach))
	var path := node.get_node_or_null(node.path_node) as Path3D
	if node.mode == CSGPolygon3D.MODE_SPIN or not path or not path.curve:
		return spun
	var points := path.curve.get_baked_points()
	if not node.path_local:
		points = path.global_transform * points
	var line := AABB(points[0], Vector3.ZERO) if points else AABB()
	for point in points:
		line = line.expand(point)
	return AABB(line.position + spun.position, line.size + spun.size)


static func _add_cells(shapes: Array[LatchShape], grid: GridMap) -> void:
	var library := grid.mesh_library
	var items := library.get_item_list() if library else PackedInt32Array()
	for cell in grid.get_used_cells():
		var item := grid.get_cell_item(cell)
		if item not in items:
			continue
		var turn := grid.get_cell_item_basis(cell).scaled(Vector3.ONE * grid.cell_scale)
		var frame := grid.global_transform * Transform3D(turn, grid.map_to_local(cell))
		# Each shape is followed by its transform.
		var pairs := library.get_item_shapes(item)
		for at in range(0, pairs.size(), 2):
			var shape := _of_shape_3d(grid, pairs[at], frame * (pairs[at + 1] as Transform3D))
			shape.type += ' in the item "%s"' % library.get_item_name(item)
			shapes.append(shape)


## Boxes that follow each other in a row of tiles are joined.
func _add_tiles(shapes: Array[LatchShape], layer: TileMapLayer) -> void:
	if not layer.tile_set or not layer.enabled or not layer.collision_enabled:
		return
	var frame := _space.frame_of(layer)
	var cells := layer.get_used_cells()
	cells.sort()
	var rects: Array[Rect2] = []
	var ending_at: Dictionary[Vector3, int] = {}
	for cell in cells:
		for points in _tile_polygons(layer, cell):
			var rect := _rect_around(points)
			if not _fills(points, rect):
				shapes.append(_of_polygon(layer, points, frame))
				var tile := layer.get_cell_atlas_coords(cell)
				shapes[-1].type = "polygon in the tile at %s of the atlas" % tile
				continue
			var left_edge := Vector3(rect.position.x, rect.position.y, rect.end.y)
			var at: int = ending_at.get(left_edge, rects.size())
			if at == rects.size():
				rects.append(rect)
			rects[at] = rects[at].merge(rect)
			ending_at[Vector3(rect.end.x, rect.position.y, rect.end.y)] = at
	for rect in rects:
		shapes.append(LatchShape.new(layer, "tile", LatchShape.Kind.BOX, _raised(rect), frame))


func _tile_polygons(layer: TileMapLayer, cell: Vector2i) -> Array[PackedVector2Array]:
	var polygons: Array[PackedVector2Array] = []
	var tile := layer.get_cell_tile_data(cell)
	var frame := Transform2D.IDENTITY
	if layer.is_cell_transposed(cell):
		frame = Transform2D(Vector2.DOWN, Vector2.RIGHT, Vector2.ZERO)
	var flip_x := -1 if layer.is_cell_flipped_h(cell) else 1
	var flip_y := -1 if layer.is_cell_flipped_v(cell) else 1
	frame = frame.scaled(Vector2(flip_x, flip_y)).translated(layer.map_to_local(cell))
	for physics in layer.tile_set.get_physics_layers_count() if tile else 0:
		if not layer.tile_set.get_physics_layer_collision_layer(physics) & _layers:
			continue
		for at in tile.get_collision_polygons_count(physics):
			if not tile.is_collision_polygon_one_way(physics, at):
				polygons.append(frame * tile.get_collision_polygon_points(physics, at))
	return polygons
