class_name LatchMoves
## Writes moves as the compact wire has them.

const _MOVE := 16
const _FLAGS := {"look": 1, "camera": 2, "epoch": 4}
const _COORDINATE_MAX := 1_000_000.0


## False, with nothing written, for a move that the server would refuse with its whole frame. That
## goes as JSON, and costs no other player their move.
static func write(bytes: StreamPeerBuffer, move: Dictionary) -> bool:
	for field: String in ["pos", "look", "camera"]:
		for part: float in move.get(field, []):
			if not absf(part) <= _COORDINATE_MAX:
				return false
	var head := _MOVE
	for field: String in _FLAGS:
		if move.has(field):
			head += _FLAGS[field]
	bytes.put_u8(head)
	if move.has("player"):
		var id := str(move.player).to_utf8_buffer()
		_write_unsigned(bytes, id.size())
		bytes.put_data(id)
	for part: float in move.pos:
		bytes.put_double(part)
	for part: float in move.get("look", []):
		bytes.put_float(part)
	for part: float in move.get("camera", []):
		bytes.put_double(part)
	if move.has("epoch"):
		_write_unsigned(bytes, move.epoch)
	return true


static func _write_unsigned(bytes: StreamPeerBuffer, value: int) -> void:
	while value >= 0x80:
		bytes.put_u8(value & 0x7f | 0x80)
		value >>= 7
	bytes.put_u8(value)
