@tool
extends Control
## Draws a layout from above, with +Z down, as Godot's own top view and a 2D scene have it.

const _COLORS := {
	"solids": Color(0.6, 0.63, 0.68),
	"zones": Color(0.35, 0.65, 1),
	"objects": Color(1, 0.72, 0.25),
	"spawns": Color(0.4, 0.9, 0.5),
}
const _MARGIN := 28.0

var _outlines: Dictionary[String, Array] = {}
var _bounds := Rect2()


func show_layout(layout: Dictionary) -> void:
	var first := true
	for list: String in _COLORS:
		_outlines[list] = LatchJson.list(layout.get(list)).map(_outline)
		for outline: PackedVector2Array in _outlines[list]:
			for point in outline:
				_bounds = Rect2(point, Vector2.ZERO) if first else _bounds.expand(point)
				first = false
	queue_redraw()


func _draw() -> void:
	draw_rect(Rect2(Vector2.ZERO, size), Color(0.09, 0.1, 0.12))
	var fit := (size - Vector2.ONE * 2 * _MARGIN) / _bounds.size.maxf(1)
	var zoom := minf(fit.x, fit.y)
	var view := Transform2D(0, Vector2.ONE * zoom, 0, size / 2 - _bounds.get_center() * zoom)
	var legend := Vector2(8, size.y - 8)
	for list in _outlines:
		var color: Color = _COLORS[list]
		var edges := PackedVector2Array()
		for outline: PackedVector2Array in _outlines[list]:
			for at in outline.size():
				edges.append_array([outline[at - 1], outline[at]])
		if edges:
			draw_multiline(view * edges, color, 1.5)
		var text := "%s: %d" % [list.capitalize(), _outlines[list].size()]
		var font := get_theme_default_font()
		var font_size := get_theme_default_font_size()
		draw_string(font, legend, text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size, color)
		legend.x += font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size).x + 16


static func _outline(entry: Dictionary) -> PackedVector2Array:
	var shape := LatchJson.map(entry.get("shape"))
	var points := PackedVector2Array()
	if shape.has("box"):
		var half := LatchJson.vector(shape.box) / 2
		for corner: Vector2 in [Vector2(1, 1), Vector2(1, -1), Vector2(-1, -1), Vector2(-1, 1)]:
			points.append(corner * Vector2(half.x, half.z))
	else:
		var radius := LatchJson.number(shape.get("sphere"), 0.25)
		for step in 16:
			points.append(Vector2.from_angle(step * TAU / 16) * radius)
	var pos := LatchJson.vector(entry.get("pos"))
	var turn := -deg_to_rad(LatchJson.number(entry.get("yaw_deg")))
	return Transform2D(turn, Vector2(pos.x, pos.z)) * points
