@tool
extends EditorPlugin
## Adds "Send to Latch" to the toolbar, and gives markers their keys whenever a scene is saved.

const Dialog := preload("dialog.gd")

var _button: Button
var _dialog: Dialog


func _enter_tree() -> void:
	_dialog = Dialog.new()
	EditorInterface.get_base_control().add_child(_dialog)
	_button = Button.new()
	_button.text = "Send to Latch"
	_button.tooltip_text = "Preview this scene as a layout, and send it to a running server."
	_button.flat = true
	_button.pressed.connect(_dialog.open)
	add_control_to_container(CONTAINER_TOOLBAR, _button)


func _exit_tree() -> void:
	remove_control_from_container(CONTAINER_TOOLBAR, _button)
	_button.free()
	_dialog.free()


# The editor calls this before it saves or runs anything.
func _apply_changes() -> void:
	for root in EditorInterface.get_open_scene_roots():
		LatchIds.assign(root)
