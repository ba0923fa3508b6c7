class_name LatchPrompt
extends CanvasLayer
## A plain prompt, pinned to the focus: a line for each row, with its key and a hold's ring.
##
## For a look of your own, read [member LatchPlayer.rows] and [member LatchPlayer.use] as this does.

## By default, the engine's.
@export var font: Font
@export var font_size := 18
@export var color := Color.WHITE
@export var greyed_color := Color(0.62, 0.62, 0.62)
@export var ring_color := Color(1, 0.78, 0.25)
@export var background := Color(0, 0, 0, 0.72)

## What it shows now.
var rows: Array[LatchProtocol.Row] = []

var _level: LatchLevel
var _handle: LatchHandle
var _canvas := Control.new()
var _actions: Dictionary[String, StringName] = {}


func _ready() -> void:
	_level = LatchLevel.of(self)
	set_process(_level != null)
	_canvas.mouse_filter = Control.MOUSE_FILTER_IGNORE
	_canvas.draw.connect(_draw_rows)
	add_child(_canvas)


func _process(_delta: float) -> void:
	var client := _level.client
	# A busy player is offered nothing, so during a use the rows stay as they were at its press.
	if not client.use or client.handle_for(client.use.object) != _handle:
		_handle = client.focus if _level.room and not client.use else null
		rows.assign(_handle.rows if _handle else [])
	_canvas.visible = not rows.is_empty() and _pin(_handle.anchor)
	_canvas.queue_redraw()


## What is written on the key of one of Latch's inputs.
func key_label(input: String) -> String:
	if _actions.is_empty():
		_find_actions()
	var action: StringName = _actions.get(input, &"")
	if not InputMap.has_action(action):
		return "•"
	for event in InputMap.action_get_events(action):
		if event is InputEventKey:
			var key := event as InputEventKey
			return key.as_text_keycode() if key.keycode else key.as_text_physical_keycode()
		if event is InputEventMouseButton:
			return "M%d" % (event as InputEventMouseButton).button_index
	return "•"


func _find_actions() -> void:
	for node in _level.get_parent().find_children("*", "LatchInteractor", true, false):
		_actions = (node as LatchInteractor).actions


## False if the place is behind the camera.
func _pin(anchor: Vector3) -> bool:
	var camera := get_viewport().get_camera_3d()
	if camera and _level.get_parent() is not Node2D:
		_canvas.position = camera.unproject_position(anchor).round()
		return not camera.is_position_behind(anchor)
	_canvas.position = (get_viewport().canvas_transform * _level.space.to_pixels(anchor)).round()
	return true


func _draw_rows() -> void:
	for at in rows.size():
		_draw_row(rows[at], Vector2(0, at * font_size * 2.4))


func _draw_row(row: LatchProtocol.Row, centre: Vector2) -> void:
	var face := font if font else ThemeDB.fallback_font
	var ink := color if row.usable else greyed_color
	var radius := font_size * 0.85
	var text := "%s  ·  %s" % [row.verb, row.name]
	var width := face.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size).x
	var panel := StyleBoxFlat.new()
	panel.bg_color = background
	panel.set_corner_radius_all(font_size * 2)
	var corner := centre - Vector2.ONE * radius
	_canvas.draw_style_box(panel, Rect2(corner, Vector2(width + radius * 3.2, radius * 2)).grow(4))
	_canvas.draw_arc(centre, radius, 0, TAU, 48, Color(ink, 0.45), 2, true)

	var use := _level.client.use
	var pressed := use and use.option == row.option and use.object == _handle._object_of(row)
	if pressed and use.progress > 0:
		var end := TAU * use.progress - PI / 2
		_canvas.draw_arc(centre, radius, -PI / 2, end, 48, ring_color, 4, true)

	var key := key_label(row.input)
	# A long name, such as Space, is shrunk to fit its ring.
	var key_width := face.get_string_size(key, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size).x
	var key_size := mini(font_size, floori(font_size * radius * 1.7 / key_width))
	var key_at := centre + Vector2(-radius, key_size * 0.36)
	_canvas.draw_string(face, key_at, key, HORIZONTAL_ALIGNMENT_CENTER, radius * 2, key_size, ink)
	var text_at := centre + Vector2(radius * 1.6, font_size * 0.36)
	_canvas.draw_string(face, text_at, text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size, ink)
