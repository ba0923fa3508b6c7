@tool
extends EditorPlugin
## Works the editor as a designer would: follows the manual, sends the scene, and then edits it.

const Check := preload("check.gd")
const Dialog := preload("res://addons/latch/editor/dialog.gd")

var _root: Node
var _dialog: Dialog


func _ready() -> void:
	if "--work" not in OS.get_cmdline_user_args():
		return
	var files := EditorInterface.get_resource_filesystem()
	await files.filesystem_changed
	await Check.until(func() -> bool: return not files.is_scanning(), "the project to load")
	EditorInterface.set_plugin_enabled("latch", true)
	ProjectSettings.save()
	await _follow_the_manual()
	await _meet_mistakes()
	await _rename_move_and_duplicate()
	await _instance_scenes()
	get_tree().quit()


func _follow_the_manual() -> void:
	_root = Node3D.new()
	EditorInterface.add_root_node(_root)
	for row: Dictionary in Check.ask("manual"):
		var path: String = row.path
		var parent := _root.get_node(path.get_base_dir()) if "/" in path else _root
		var node := Check.add(parent, _make(row.type), path.get_file())
		for property: String in row.properties:
			_type_in(node, property, row.properties[property])
	_root.get_node("Level").url = Check.ask("server").gameUrl
	EditorInterface.save_scene_as("res://level.tscn", false)

	Check.says(await _press_the_button(), "Give the server's key")
	_dialog.address.text = " %s/ " % Check.ask("server").adminUrl.trim_prefix("http://")
	_dialog.key.text = Check.ask("key") + " "
	_dialog.remember.button_pressed = true
	var preview := await _press(_dialog.preview_button)
	Check.says(
		preview, "Add the layout level", "Add the object Door, as scene_door_", "Add 1 solid"
	)
	Check.that("Warnings" not in preview, "no warnings in " + preview)
	Check.same(Check.ask("http", "GET", "/layouts").data, [])
	Check.says(await _press(_dialog.get_ok_button()), "Sent level as revision")


func _meet_mistakes() -> void:
	var server: Dictionary = Check.ask("server")
	_dialog.address.text = server.gameUrl.replace("ws://", "")
	Check.says(await _press(_dialog.preview_button), "That is the game port")
	_dialog.address.text = server.adminUrl
	_dialog.key.text = "not-the-key"
	Check.says(await _press(_dialog.preview_button), "does not know that key")
	Check.that(_dialog.get_ok_button().disabled, "nothing to send")
	_dialog.address.text_changed.emit(_dialog.address.text)
	Check.same(_dialog.key.text, Check.ask("key"))

	_root.get_node("Lever").position.y = 0.6
	Check.says(await _press(_dialog.preview_button), "Change the object Lever: pos")
	Check.ask("http", "PUT", "/items/gem", {"name": "Gem"})
	Check.says(
		await _press(_dialog.get_ok_button()), "Somebody has saved content since the preview"
	)
	_root.get_node("Lever").position.y = 0.5


func _rename_move_and_duplicate() -> void:
	var door := _root.get_node("Door")
	var before := _ids()
	door.name = "Portal"
	door.get_node("Latch").name = "Marker"
	door.reparent(Check.add(_root, Node3D.new(), "Wing"))
	Check.says(await _press_the_button(), "level is up to date")

	# The copy comes first in the tree, and is still not taken for the original.
	var copy := await _duplicate(door)
	copy.position.x = -4
	copy.get_parent().move_child(copy, 0)
	await _send("Add the object Wing/%s" % copy.name)
	Check.same(_ids().filter(before.has), before)
	for object: Dictionary in Check.ask("http", "GET", "/layouts/level").objects:
		Check.same(object.pos[0] == -4, object.id not in before)
	copy.free()
	door.reparent(_root)
	door.name = "Door"
	await _send("Remove the object scene_")


func _instance_scenes() -> void:
	var crate := Node3D.new()
	Check.add(crate, LatchItem.new(), "Item", {"item": "gem"})
	await _save_other(crate, "res://crate.tscn")
	var shelf := Node3D.new()
	_instance(shelf, "res://crate.tscn", "Left")
	_instance(shelf, "res://crate.tscn", "Right")
	await _save_other(shelf, "res://shelf.tscn")

	await _open("res://level.tscn")
	var first := _instance(_root, "res://shelf.tscn", "Shelf")
	first.position = Vector3(8, 0, 8)
	await _send("Add the object Shelf/Left", "Add the object Shelf/Right")
	var before := _ids()
	var second := await _duplicate(first)
	_root.move_child(second, 0)
	await _send("Add the object %s/Left" % second.name)
	Check.same([_ids().size(), _ids().filter(before.has)], [6, before])

	first.name = "Rack"
	EditorInterface.save_scene()
	await _open("res://shelf.tscn")
	EditorInterface.get_edited_scene_root().get_node("Left").name = "Top"
	EditorInterface.save_scene()
	await _open("res://level.tscn")
	EditorInterface.close_scene()
	await _open("res://level.tscn")
	Check.that(EditorInterface.get_edited_scene_root().has_node("Rack/Top"), "the new names")
	Check.says(await _press_the_button(), "level is up to date")


func _make(type: String) -> Object:
	for entry in ProjectSettings.get_global_class_list():
		if entry["class"] == type:
			var script: GDScript = load(entry.path)
			var node: Node = ClassDB.instantiate(script.get_instance_base_type())
			node.set_script(script)
			return node
	return ClassDB.instantiate(type)


func _type_in(node: Node, property: String, text: String) -> void:
	Check.that(property in node, "%s to have %s" % [node.name, property])
	match typeof(node.get(property)):
		TYPE_VECTOR3:
			var vector: Vector3 = str_to_var("Vector3(%s)" % text)
			node.set("rotation_degrees" if property == "rotation" else property, vector)
		TYPE_BOOL:
			node.set(property, text == "on")
		TYPE_STRING:
			node.set(property, text)
		TYPE_PACKED_STRING_ARRAY:
			node.set(property, PackedStringArray([text]))
		TYPE_ARRAY:
			node.get(property).append(_root.get_node(text))
		_:
			node.set(property, _make(text))


func _instance(parent: Node, path: String, called: String) -> Node:
	var scene: PackedScene = load(path)
	return Check.add(parent, scene.instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE), called)


## As a new scene, with no keys, which is then opened and saved.
func _save_other(root: Node, path: String) -> void:
	var scene := PackedScene.new()
	root.name = path.get_file().get_basename()
	scene.pack(root)
	ResourceSaver.save(scene, path)
	root.free()
	await _open(path)
	EditorInterface.save_scene()


## The editor ignores the call while it is still changing scenes.
func _open(path: String) -> void:
	while not _is_open(path):
		EditorInterface.open_scene_from_path(path)
		await get_tree().process_frame


func _is_open(path: String) -> bool:
	var root := EditorInterface.get_edited_scene_root()
	return root and root.scene_file_path == path


func _duplicate(node: Node) -> Node:
	_dialog.hide()
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	await get_tree().process_frame
	var keys := InputEventKey.new()
	keys.keycode = KEY_D
	keys.ctrl_pressed = true
	keys.pressed = true
	get_tree().root.push_input(keys)
	var copy := EditorInterface.get_selection().get_selected_nodes()[0]
	Check.that(copy != node, "Ctrl+D to make a copy")
	return copy


func _ids() -> Array:
	var ids := []
	for object: Dictionary in Check.ask("http", "GET", "/layouts/level").objects:
		ids.append(object.id)
	ids.sort()
	return ids


func _press_the_button() -> String:
	for node in get_tree().root.find_children("*", "ConfirmationDialog", true, false):
		if node is Dialog:
			_dialog = node
	for button: Button in get_tree().root.find_children("*", "Button", true, false):
		if button.text == "Send to Latch":
			return await _press(button)
	return "There is no button."


func _press(button: Button) -> String:
	Check.that(not button.disabled, "an enabled button, after " + _dialog.report.get_parsed_text())
	button.pressed.emit()
	await _dialog.finished
	return _dialog.report.get_parsed_text()


func _send(...lines: Array) -> void:
	var preview := await _press_the_button()
	Check.that("Warnings" not in preview and "Change the" not in preview, "no more in " + preview)
	for line: String in lines:
		Check.says(preview, line)
	Check.says(await _press(_dialog.get_ok_button()), "Sent level")
