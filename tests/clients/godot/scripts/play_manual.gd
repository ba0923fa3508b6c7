extends SceneTree
## One of the two players of the manual's level, as it was exported.

const Check := preload("check.gd")


func _initialize() -> void:
	change_scene_to_file("res://level.tscn")
	await scene_changed
	var door: CSGBox3D = current_scene.get_node("Door")
	var spawner: LatchSpawner = current_scene.get_node("Spawner")
	var prompt: LatchPrompt = current_scene.get_node("Prompt")
	await Check.until(func() -> bool: return spawner.players.size() == 1, "the other player")
	Check.that(door.visible and door.use_collision, "a shut door")
	Check.ask("together")
	if "pulls" in OS.get_cmdline_user_args():
		await Check.walk(current_scene.get_node("Player"), Vector3(2, 1, 0))
		await Check.until(func() -> bool: return not prompt.rows.is_empty(), "the lever's prompt")
		Check.tap(current_scene, KEY_E)
	await Check.until(func() -> bool: return not door.visible, "the door to open")
	Check.that(not door.use_collision, "an open door to let players through")
	Check.that(current_scene.get_node("Rack/Top").visible, "an instanced scene to find its object")
	quit()
