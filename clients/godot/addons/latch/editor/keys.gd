@tool
## Keeps API keys in the editor's own folder, which is the user's and no project's. Each is kept for
## one address, so that it is offered to no other server.


static func find(address: String) -> String:
	return _load().get_value("keys", address, "")


## An empty key forgets the one that was kept.
static func keep(address: String, key: String) -> void:
	if key == find(address):
		return
	var file := _load()
	file.set_value("keys", address, key)
	if not key:
		file.erase_section_key("keys", address)
	# Emptied, made private and only then filled. The editor's plain WRITE makes a new, public file.
	FileAccess.open(_path(), FileAccess.WRITE)
	if OS.get_name() != "Windows":
		var owner_only := FileAccess.UNIX_READ_OWNER | FileAccess.UNIX_WRITE_OWNER
		FileAccess.set_unix_permissions(_path(), owner_only)
	var saved := FileAccess.open(_path(), FileAccess.READ_WRITE)
	if not saved or not saved.store_string(file.encode_to_text()):
		push_error("The Latch key could not be kept in %s." % _path())


static func _load() -> ConfigFile:
	var file := ConfigFile.new()
	file.load(_path())
	return file


static func _path() -> String:
	return EditorInterface.get_editor_paths().get_config_dir().path_join("latch_keys.cfg")
