@tool
class_name LatchShape
extends RefCounted
## One of a scene's shapes in Latch's coordinates, where there are only upright boxes and spheres.

enum Kind { BOX, SPHERE, OTHER }

## The sine of the tilt, and the share of unevenness in a sphere, that count as none.
const _TOLERANCE := 0.005
const _SIZE_MIN_M := 0.01
const _FILL_MIN := 0.75

var kind: Kind
## Takes the cube from -0.5 to 0.5 to the box that holds the shape.
var frame: Transform3D
## The node that it came from, and what it is called there.
var node: Node
var type: String

var is_upright: bool:
	get:
		return problem() == ""


func _init(
	from: Node, type_name: String, shape_kind: Kind, local: AABB, parent: Transform3D
) -> void:
	node = from
	type = type_name
	kind = shape_kind
	frame = parent * Transform3D(Basis.from_scale(local.size), local.get_center())


## What it is, if Latch cannot have it as it is.
func problem() -> String:
	var x := frame.basis.x.normalized()
	var y := frame.basis.y.normalized()
	var z := frame.basis.z.normalized()
	if kind == Kind.OTHER:
		return type
	if maxf(absf(x.dot(y)), maxf(absf(y.dot(z)), absf(z.dot(x)))) > _TOLERANCE:
		return "skewed " + type
	if kind == Kind.SPHERE:
		var size := frame.basis.get_scale().abs()
		var uneven := size[size.max_axis_index()] > size[size.min_axis_index()] * (1 + _TOLERANCE)
		return "stretched " + type if uneven else ""
	var is_level := func(axis: Vector3) -> bool: return absf(axis.y) <= _TOLERANCE
	return "" if [x, y, z].filter(is_level).size() >= 2 else "tilted " + type


## The one box or sphere that holds them all, as the fields of a placed object, a zone or a solid.
## A box is turned by [param yaw], in radians.
static func bounds(shapes: Array[LatchShape], yaw: float) -> Dictionary:
	if shapes.size() == 1 and shapes[0].kind == Kind.SPHERE and shapes[0].is_upright:
		var radius := maxf(shapes[0].frame.basis.x.length(), _SIZE_MIN_M) / 2
		var base := shapes[0].frame.origin + Vector3.DOWN * radius
		return point(base, yaw).merged({"shape": {"sphere": _rounded(radius)}})
	var turn := LatchSpace.upright(Vector3.ZERO, yaw)
	var whole := AABB(turn.inverse() * shapes[0].frame.origin, Vector3.ZERO)
	for shape in shapes:
		whole = whole.merge(turn.inverse() * shape.frame * AABB(-Vector3.ONE / 2, Vector3.ONE))
	var foot := whole.get_center() + Vector3.DOWN * whole.size.y / 2
	return point(turn * foot, yaw).merged({"shape": {"box": triple(whole.size.maxf(_SIZE_MIN_M))}})


## Whether the box that [method bounds] gave takes in much that is none of the shapes.
static func is_loose(shapes: Array[LatchShape], bounded: Dictionary) -> bool:
	var size := LatchJson.vector(bounded.shape.get("box"))
	var filled := 0.0
	for shape in shapes:
		filled += absf(shape.frame.basis.determinant())
	var is_flat := size[size.min_axis_index()] <= _SIZE_MIN_M
	return not is_flat and filled < size.x * size.y * size.z * _FILL_MIN


static func point(pos: Vector3, yaw: float) -> Dictionary:
	return {"pos": triple(pos), "yaw_deg": _rounded(rad_to_deg(yaw))}


static func triple(vector: Vector3) -> Array:
	return [_rounded(vector.x), _rounded(vector.y), _rounded(vector.z)]


## To three decimals, which leaves out the noise of the engine's 32-bit floats.
static func _rounded(value: float) -> float:
	return roundi(value * 1000) / 1000.0
