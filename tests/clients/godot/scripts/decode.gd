extends SceneTree
## Reads a file of `sockets`, each a list of frames, and of `moves`, each a list for one frame.
## Writes what they become to a second file.


func _initialize() -> void:
	var paths := OS.get_cmdline_user_args()
	var given: Dictionary = LatchJson.parse(FileAccess.get_file_as_string(paths[0]))
	var made := {
		"sockets": LatchJson.list(given.get("sockets")).map(_decode),
		"moves": LatchJson.list(given.get("moves")).map(_encode),
		"echo": given.get("echo"),
	}
	FileAccess.open(paths[1], FileAccess.WRITE).store_string(LatchJson.write(made))
	quit()


func _decode(frames: Array) -> Array:
	var decoder := LatchDecoder.new()
	var outcomes := []
	for frame: Dictionary in frames:
		var messages := (
			decoder.read_text(LatchJson.write(frame.text))
			if frame.has("text")
			else decoder.read_binary(str(frame.hex).replace(" ", "").hex_decode())
		)
		outcomes.append({"messages": messages.duplicate(true), "fault": decoder.fault})
		if decoder.fault:
			break
		for message in messages:
			LatchProtocol.read(message)
			_scribble(message)
	return outcomes


## Ruins a value at every depth, as the most careless game might.
func _scribble(value: Variant) -> void:
	if value is Dictionary:
		_scribble((value as Dictionary).values())
		(value as Dictionary).clear()
	elif value is Array:
		for inner: Variant in value:
			_scribble(inner)
		(value as Array).clear()


func _encode(moves: Array) -> String:
	var bytes := StreamPeerBuffer.new()
	for move: Dictionary in moves:
		LatchMoves.write(bytes, move)
	return bytes.data_array.hex_encode()
