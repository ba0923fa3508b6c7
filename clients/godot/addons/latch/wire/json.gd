@tool
class_name LatchJson
## Reads and writes JSON values. Godot parses every number as a float, and a value of the wrong type
## stops a typed function, so each reader gives its type's empty value for anything else.

static var _control_character := RegEx.create_from_string(r"\\\\(*SKIP)(*FAIL)|\\v|[\x01-\x1f]")


## Null if it is not JSON.
static func parse(source: String) -> Variant:
	var parser := JSON.new()
	return parser.data if parser.parse(source) == OK else null


static func write(value: Variant) -> String:
	var written := JSON.stringify(plain(value), "", false, true)
	# Godot leaves most control characters bare and writes one as \v, and neither is JSON.
	var parts := PackedStringArray()
	var done := 0
	for found in _control_character.search_all(written):
		var code := 11 if found.get_string() == "\\v" else found.get_string().unicode_at(0)
		parts.append(written.substr(done, found.get_start() - done) + "\\u%04x" % code)
		done = found.get_end()
	return "".join(parts) + written.substr(done)


## A deep copy with only JSON's types: a [Vector3] becomes a list, and a whole number an int.
static func plain(value: Variant) -> Variant:
	if value is float:
		if not is_finite(value):
			return null
		if value == floorf(value) and absf(value) < 1e15:
			return int(value)
	elif value is Vector3 or value is Vector3i:
		return plain([value.x, value.y, value.z])
	elif value is StringName:
		return String(value)
	elif value is Dictionary:
		var members := {}
		for key: Variant in value:
			members[str(key)] = plain(value[key])
		return members
	elif typeof(value) >= TYPE_ARRAY:
		return Array(value).map(plain)
	return value


static func text(value: Variant) -> String:
	return value if value is String else ""


static func flag(value: Variant, absent := false) -> bool:
	return value if value is bool else absent


static func number(value: Variant, absent := 0.0) -> float:
	return float(value) if value is float or value is int else absent


static func integer(value: Variant, absent := 0) -> int:
	return int(value) if value is float or value is int else absent


static func list(value: Variant) -> Array:
	return value if value is Array else []


static func map(value: Variant) -> Dictionary:
	return value if value is Dictionary else {}


static func vector(value: Variant) -> Vector3:
	var parts := list(value)
	if parts.size() != 3:
		return Vector3.ZERO
	return Vector3(number(parts[0]), number(parts[1]), number(parts[2]))
