class_name LatchStandIns
extends RefCounted
## Plain shapes for the players and objects that a [LatchSpawner] has no scene for.

const _PLAYER_SIZE := Vector3(0.7, 1.8, 0.7)

var _level: LatchLevel
var _flat: bool


func _init(level: LatchLevel, flat: bool) -> void:
	_level = level
	_flat = flat


func player(occupant: LatchOccupant) -> Node:
	var color := _color_of(occupant.id)
	if _flat:
		return _polygon(_PLAYER_SIZE, color)
	var capsule := CapsuleMesh.new()
	capsule.radius = _PLAYER_SIZE.x / 2
	capsule.height = _PLAYER_SIZE.y
	var node := _mesh(capsule, color)
	var label := Label3D.new()
	label.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	label.text = occupant.name
	label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	label.pixel_size = 0.008
	label.position.y = _PLAYER_SIZE.y + 0.25
	node.add_child(label)
	return node


func object(shown: LatchProtocol.RoomObject) -> Node:
	var shape := shown.shape
	if not shape and _level.client.content.interactables.has(shown.interactable):
		shape = _level.client.content.interactables[shown.interactable].shape
	var size := Vector3.ONE * 0.3
	if shape:
		size = shape.box if shape.has("box") else Vector3.ONE * 2 * shape.sphere
	var color := _color_of(shown.instance.item if shown.instance else shown.interactable)
	if _flat:
		return _polygon(size, color)
	var box := BoxMesh.new()
	box.size = size
	return _mesh(box, color)


static func _color_of(id: String) -> Color:
	return Color.from_hsv(id.md5_buffer()[0] / 255.0, 0.55, 0.9)


func _mesh(mesh: PrimitiveMesh, color: Color) -> Node3D:
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	mesh.material = material
	var instance := MeshInstance3D.new()
	instance.mesh = mesh
	instance.position.y = mesh.get_aabb().size.y / 2
	var node := Node3D.new()
	node.add_child(instance)
	return node


func _polygon(size: Vector3, color: Color) -> Node2D:
	var half := _level.space.to_pixels(size) / 2
	var node := Polygon2D.new()
	node.polygon = [-half, Vector2(half.x, -half.y), half, Vector2(-half.x, half.y)]
	node.color = color
	return node
