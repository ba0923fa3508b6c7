class_name LatchFrameReader
extends RefCounted
## Reads the values of one frame. The first fault sticks: the frame is then [member done], and each
## read gives an empty value.

const _UINT_BYTES_MAX := 5
## A byte below this is a phrase. This one says that the next byte counts on from here.
const _ESCAPE := 31
## A few bytes may stand for a long text, again and again. This bounds what one frame becomes.
const _BUDGET_BYTES := 128 << 20
## Roughly what a parsed value takes up, however short its text.
const _VALUE_BYTES := 100

## Why the frame cannot be read.
var fault := ""
var done: bool:
	get:
		return fault != "" or _at == _frame.size()

var _frame: PackedByteArray
var _at := 0
var _budget := _BUDGET_BYTES


func _init(frame := PackedByteArray()) -> void:
	_frame = frame


func refuse(why: String) -> void:
	if not fault:
		fault = why


## Call it before making a value of that many bytes. False if the frame is refused.
func spend(size: int) -> bool:
	_budget -= size + _VALUE_BYTES
	if _budget < 0:
		refuse("a frame stands for too much")
	return not fault


func byte() -> int:
	if done:
		refuse("a record is cut short")
		return 0
	_at += 1
	return _frame[_at - 1]


func unsigned() -> int:
	var value := 0
	for place in _UINT_BYTES_MAX:
		var next := byte()
		value |= (next & 0x7f) << (7 * place)
		if next < 0x80 and value < 1 << 32:
			return value
		if next < 0x80:
			break
	refuse("a number is too large")
	return 0


func signed() -> int:
	var folded := unsigned()
	return (folded >> 1) ^ -(folded & 1)


func u16() -> int:
	var low := byte()
	return low | byte() << 8


## A JSON object in which some bytes stand for phrases.
func json(phrases: Array[PackedByteArray]) -> Dictionary:
	var count := unsigned()
	if count > _frame.size() - _at:
		refuse("a record is cut short")
	if not spend(count):
		return {}
	var expanded := _expand(_at + count, phrases)
	if fault:
		return {}
	var text := expanded.get_string_from_utf8()
	if text.to_utf8_buffer() != expanded:
		refuse("a text is not UTF-8")
	return fields(LatchJson.parse(text))


func fields(value: Variant) -> Dictionary:
	if value is not Dictionary:
		refuse("an object is missing")
	return LatchJson.map(value)


func list(value: Variant) -> Array:
	if value is not Array:
		refuse("a list is missing")
	return LatchJson.list(value)


func _expand(end: int, phrases: Array[PackedByteArray]) -> PackedByteArray:
	var expanded := PackedByteArray()
	var at := _at
	_at = end
	while at < end:
		var next := _frame[at]
		at += 1
		if next > _ESCAPE:
			expanded.append(next)
			continue
		if next == _ESCAPE:
			next += _frame[at] if at < end else phrases.size()
			at += 1
		if next >= phrases.size():
			refuse("a phrase is unknown")
			break
		expanded.append_array(phrases[next])
		if expanded.size() > _budget:
			break
	spend(expanded.size())
	return expanded
