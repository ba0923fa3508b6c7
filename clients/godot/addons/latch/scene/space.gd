@tool
class_name LatchSpace
extends RefCounted
## Converts between a scene's global coordinates and Latch's, which are metres with +Y up.
##
## In 3D they are the same. A 2D scene is seen from above: its x is X, and its y is Z.

var pixels_per_metre: float
## How tall the shapes of a 2D scene are.
var height_m: float


func _init(level: LatchLevel) -> void:
	pixels_per_metre = level.pixels_per_metre
	height_m = level.wall_height_m


static func is_spatial(node: Node) -> bool:
	return node is Node3D or node is Node2D


## Latch's yaw of a frame, in radians. One that lies on its face or its back goes by its X axis.
static func yaw_of(basis: Basis) -> float:
	if absf(basis.z.normalized().y) > 0.999:
		return atan2(-basis.x.z, basis.x.x)
	return atan2(basis.z.x, basis.z.z)


static func upright(pos: Vector3, yaw: float) -> Transform3D:
	return Transform3D(Basis(Vector3.UP, yaw), pos)


func to_metres(point: Vector2) -> Vector3:
	return Vector3(point.x, 0, point.y) / pixels_per_metre


func to_pixels(pos: Vector3) -> Vector2:
	return Vector2(pos.x, pos.z) * pixels_per_metre


## A [Node3D]'s or [Node2D]'s transform in Latch. A 2D node's local x and z are then still pixels.
func frame_of(node: Node) -> Transform3D:
	if node is Node3D:
		return (node as Node3D).global_transform
	var flat := (node as Node2D).global_transform
	return Transform3D(to_metres(flat.x), Vector3.UP, to_metres(flat.y), to_metres(flat.origin))


## Where a node stands and how it is turned, without its scale or tilt.
func pose_of(node: Node) -> Transform3D:
	var frame := frame_of(node)
	return upright(frame.origin, yaw_of(frame.basis))


## The way that a player there looks: -Z in 3D, and +x in 2D.
func forward_of(node: Node) -> Vector3:
	var basis := frame_of(node).basis
	return (-basis.z if node is Node3D else basis.x).normalized()


## Moves and turns a node by a change that is given in Latch's coordinates.
func shift(node: Node, change: Transform3D) -> void:
	var moved := change * frame_of(node)
	if node is Node3D:
		(node as Node3D).global_transform = moved
	else:
		var axes := moved.basis
		var flat := Transform2D(to_pixels(axes.x), to_pixels(axes.z), to_pixels(moved.origin))
		(node as Node2D).global_transform = flat


func place(node: Node, pose: Transform3D) -> void:
	shift(node, pose * pose_of(node).inverse())


## The yaw at which a node's forward is [param look].
static func yaw_facing(node: Node, look: Vector3) -> float:
	return atan2(-look.x, -look.z) if node is Node3D else atan2(-look.z, look.x)
