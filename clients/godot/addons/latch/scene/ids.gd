@tool
class_name LatchIds
## Gives a scene's markers ids that outlast their names and places in the tree.
##
## A marker's key is saved in the scene that it was made in. Every instance of that scene has the
## same keys, so each instance has a key too, which is saved in the scene that holds it. An id is
## the keys from the level down.

## Entries of a layout whose ids begin with this belong to the scene.
const PREFIX := "scene_"

const _INSTANCE_KEY := &"latch_key"
const _ID_LENGTH_MAX := 64


## The id of a marker in the level that is made of [param scope] and all below it.
static func of(marker: LatchMarker, scope: Node) -> String:
	var keys := PackedStringArray()
	for holder in holders(marker, scope):
		keys.append(key_of(holder) if key_of(holder) else slug(holder.name))
	keys.reverse()
	var id := PREFIX + ".".join(keys)
	return id if id.length() <= _ID_LENGTH_MAX else id.left(47) + "." + id.sha256_text().left(16)


## The marker, and then the root of each instanced scene that it is in.
static func holders(marker: LatchMarker, scope: Node) -> Array[Node]:
	var chain: Array[Node] = [marker]
	while chain[-1].owner and scope.is_ancestor_of(chain[-1].owner):
		chain.append(chain[-1].owner)
	return chain


static func key_of(holder: Node) -> String:
	if holder is LatchMarker:
		return (holder as LatchMarker).key
	return str(holder.get_meta(_INSTANCE_KEY, ""))


static func layout_of(level: LatchLevel) -> String:
	if level.layout or not level.owner:
		return level.layout.strip_edges()
	return slug(level.owner.scene_file_path.get_file().get_basename()).left(_ID_LENGTH_MAX)


static func slug(name: String) -> String:
	var plain := ""
	for letter in name.to_snake_case():
		plain += letter if ("_" + letter).is_valid_ascii_identifier() or letter == "-" else "_"
	return plain


## Gives a new key to whatever this scene saves that has none, or that is a copy of another. Of
## two with the same key, the one that has had it longer keeps it.
static func assign(root: Node) -> void:
	var markers := root.find_children("*", "LatchMarker", true, false)
	markers.sort_custom(func(a: LatchMarker, b: LatchMarker) -> bool: return a._age < b._age)
	var taken: Dictionary[String, Node] = {}
	for marker: LatchMarker in markers:
		var holder := holders(marker, root)[-1]
		if holder.owner != root:
			continue
		while not key_of(holder) or taken.get(key_of(holder), holder) != holder:
			_give_key(holder)
		taken[key_of(holder)] = holder
	for level: LatchLevel in root.find_children("*", "LatchLevel"):
		level.layout = layout_of(level)


## Random, so that two people who add a door each do not make the same one.
static func _give_key(holder: Node) -> void:
	var named := holder.get_parent() if holder is LatchMarker else holder
	var key := slug(named.name).left(12) + "_" + Crypto.new().generate_random_bytes(3).hex_encode()
	if holder is LatchMarker:
		(holder as LatchMarker).key = key
	else:
		holder.set_meta(_INSTANCE_KEY, key)
