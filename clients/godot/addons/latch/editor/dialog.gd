@tool
extends ConfirmationDialog
## Previews the open scene as a layout, and then sends exactly what it showed.

## A preview or a send is over, however it went.
signal finished

const Admin := preload("admin.gd")
const Keys := preload("keys.gd")
const Map := preload("map.gd")
const Plan := preload("plan.gd")
const SceneReader := preload("scene_reader.gd")

const _LINES_MAX := 200

var address := LineEdit.new()
var key := LineEdit.new()
var remember := CheckBox.new()
var preview_button := Button.new()
var report := RichTextLabel.new()

var _admin := Admin.new()
var _map := Map.new()
## What the last preview showed, if it can be sent.
var _plan: Plan
var _etag := ""


func _init() -> void:
	title = "Send to Latch"
	ok_button_text = "Send"
	cancel_button_text = "Close"
	dialog_hide_on_ok = false
	confirmed.connect(_send)
	address.text_changed.connect(_offer_key.unbind(1))
	key.secret = true
	key.placeholder_text = "An API key with the role designer or admin"
	remember.text = "Remember"
	remember.tooltip_text = "Keeps the key in the editor's own folder, outside every project."
	preview_button.text = "Preview"
	preview_button.pressed.connect(_preview)
	report.selection_enabled = true
	var form := HBoxContainer.new()
	for part: Control in [_label("Server"), address, _label("Key"), key, remember, preview_button]:
		form.add_child(part)
	for field: LineEdit in [address, key]:
		field.text_submitted.connect(_preview.unbind(1))
	var panes := HSplitContainer.new()
	panes.size_flags_vertical = Control.SIZE_EXPAND_FILL
	panes.add_child(report)
	panes.add_child(_map)
	for wide: Control in [address, key, report, _map]:
		wide.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	var column := VBoxContainer.new()
	column.add_child(form)
	column.add_child(panes)
	add_child(column)
	add_child(_admin)


func open() -> void:
	if not address.text:
		var settings := EditorInterface.get_editor_settings()
		address.text = settings.get_project_metadata("latch", "address", "http://127.0.0.1:7421")
		_offer_key()
	popup_centered_clamped(Vector2(960, 520) * EditorInterface.get_editor_scale())
	# What is still on its way may be of another scene.
	if preview_button.disabled:
		await finished
	_preview()


static func _label(text: String) -> Label:
	var label := Label.new()
	label.text = text
	return label


func _offer_key() -> void:
	var kept := Keys.find(Admin.tidy(address.text))
	# A key that was kept for one server is not left in place for another.
	if kept or key.text == key.get_meta("kept", ""):
		key.text = kept
		key.set_meta("kept", kept)
		remember.button_pressed = kept != ""
	_plan = null
	get_ok_button().disabled = true


func _preview() -> void:
	if not preview_button.disabled:
		_begin()
		_plan = await _make_plan()
		_end()


func _make_plan() -> Plan:
	_map.show_layout({})
	var root := EditorInterface.get_edited_scene_root()
	if not root or not root.scene_file_path:
		return _fail(["Open the level's scene, and save it first."])
	LatchIds.assign(root)
	var scene := SceneReader.new(root)
	_map.show_layout(scene.lists)
	if scene.errors:
		return _fail(scene.errors, scene.warnings)
	_admin.address = Admin.tidy(address.text)
	_admin.key = key.text.strip_edges().trim_prefix("Bearer ")
	if not _admin.key:
		key.grab_focus()
		return _fail(["Give the server's key, and press Preview."], scene.warnings)

	var content := await _admin.read_content()
	if content.problem:
		return _fail([content.problem], scene.warnings)
	_remember_server()
	_etag = content.etag
	var plan := Plan.new(scene, content.body)
	_map.show_layout(plan.layout)
	var trial := await _admin.save_content(plan.patch, _etag, true)
	var errors := LatchJson.list(trial.body.get("errors")).map(plan.explain) + plan.errors
	if errors or trial.problem:
		return _fail(errors if errors else [trial.problem], plan.warnings)

	var differs := not LatchJson.list(trial.body.changes.entries).is_empty()
	var sentence := "Sending saves the scene, and changes %s." if differs else "%s is up to date."
	report.add_text(sentence % plan.layout.id + "\n")
	_list("Warnings", plan.warnings, "warning_color")
	_list("Changes", plan.changes, "font_color")
	return plan if differs else null


func _remember_server() -> void:
	EditorInterface.get_editor_settings().set_project_metadata("latch", "address", _admin.address)
	Keys.keep(_admin.address, _admin.key if remember.button_pressed else "")
	key.set_meta("kept", key.text)


func _send() -> void:
	var plan := _plan
	if not plan:
		return
	_begin()
	# The game finds its objects by the keys in the scene's file, so those must not be lost.
	if EditorInterface.save_scene() != OK:
		_fail(["The scene could not be saved, so nothing was sent."])
	else:
		var saved := await _admin.save_content(plan.patch, _etag, false)
		if saved.problem:
			_fail([saved.problem])
		else:
			report.add_text("Sent %s as revision %d.\n" % [plan.layout.id, saved.body.revision])
			_list("Warnings", plan.warnings, "warning_color")
	_end()


func _begin() -> void:
	_plan = null
	report.clear()
	preview_button.disabled = true
	# Or the answer would be shown under the address of another server.
	address.editable = false
	get_ok_button().disabled = true


func _end() -> void:
	preview_button.disabled = false
	address.editable = true
	get_ok_button().disabled = _plan == null
	finished.emit.call_deferred()


func _fail(errors: Array, warnings: Array = []) -> Plan:
	_list("It cannot be sent yet", errors, "error_color")
	_list("Warnings", warnings, "warning_color")
	return null


func _list(heading: String, lines: Array, color: StringName) -> void:
	if lines.is_empty():
		return
	# What would be lost is never among the lines that are cut.
	var removes := func(line: String) -> bool: return line.begins_with("Remove")
	var rest := lines.filter(func(line: String) -> bool: return not removes.call(line))
	var ordered := lines.filter(removes) + rest
	report.push_color(get_theme_color(color, "Editor"))
	report.push_bold()
	report.add_text("\n%s\n" % heading)
	report.pop()
	for line: String in ordered.slice(0, _LINES_MAX):
		report.add_text("• %s\n" % line)
	if lines.size() > _LINES_MAX:
		report.add_text("and %d more\n" % (lines.size() - _LINES_MAX))
	report.pop()
