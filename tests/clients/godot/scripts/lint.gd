extends SceneTree
## Compiles every script. This project makes warnings errors, also in addons.


func _initialize() -> void:
	print("compiled ", _compile("res://"))
	quit()


func _compile(folder: String) -> int:
	var count := 0
	for file in DirAccess.get_files_at(folder):
		if file.get_extension() in ["gd", "tscn"]:
			load(folder.path_join(file))
			count += 1
	for inner in DirAccess.get_directories_at(folder):
		count += _compile(folder.path_join(inner))
	return count
