# Generated from schema/protocol.schema.json by `make client-types`. Do not edit.
class_name LatchProtocol
## What the server sends, as classes, and the protocol's words, as constants.

@warning_ignore_start("shadowed_global_identifier")


static func read(from: Dictionary) -> LatchMessage:
	match from.get("type"):
		"reply":
			return ServerReply.new(from)
		"content":
			return ServerContent.new(from)
		"room":
			return ServerRoom.new(from)
		"rules":
			return ServerRules.new(from)
		"solids":
			return ServerSolids.new(from)
		"objects":
			return ServerObjects.new(from)
		"players":
			return ServerPlayers.new(from)
		"poses":
			return ServerPoses.new(from)
		"left":
			return ServerLeft.new(from)
		"inventory":
			return ServerInventory.new(from)
		"container":
			return ServerContainer.new(from)
		"character":
			return ServerCharacter.new(from)
		"appearance":
			return ServerAppearance.new(from)
		"vars":
			return ServerVars.new(from)
		"view":
			return ServerView.new(from)
		"use":
			return ServerUse.new(from)
		"dialogue":
			return ServerDialogue.new(from)
		"menu":
			return ServerMenu.new(from)
		"menu_closed":
			return ServerMenuClosed.new(from)
		"trade":
			return ServerTrade.new(from)
		"cue":
			return ServerCue.new(from)
		"correction":
			return ServerCorrection.new(from)
		"closing":
			return ServerClosing.new(from)
	return LatchMessage.new(from)


## The one answer to a message with an [code]id[/code], or to a failed one without. It
## follows the events that the request caused.
class ServerReply extends LatchMessage:
	var id: Variant
	var ok: bool
	## Refused: the type of the message, if it had a known one.
	var request: String
	var reason: String
	## Refused: the authored tag of the condition that failed.
	var reason_tag: String
	## Refused: a sentence for developers.
	var message: String
	var detail: Dictionary[String, Variant]
	## A refused [code]act[/code]: what is wrong in [code]actions[/code].
	var errors: Array[ServerReplyError]
	## This is the first answer to the idempotency key, told again.
	var replayed: bool
	## hello: who the connection is.
	var player: String
	## hello.
	var role: String
	## hello: the content's revision.
	var revision: int
	## hello: [code]compact[/code], if that was asked for.
	var wire: String
	## hello, for a guest: what to come back with.
	var token: String
	## hello and ping: the server's clock, in UTC.
	var now_ms: int
	## join: where the player stands.
	var pos: Vector3
	## join: to send with moves.
	var epoch: int
	## interact: the use's id.
	var use: String
	var phase: String
	var outcome: String
	var cause: String
	## drop: the object on the ground.
	var object: String
	## refresh. One too large for a frame comes just before, as [code]view[/code] pages.
	var view: View

	func _init(from: Dictionary = {}) -> void:
		super(from)
		id = from.get("id")
		ok = LatchJson.flag(from.get("ok"))
		request = LatchJson.text(from.get("request"))
		reason = LatchJson.text(from.get("reason"))
		reason_tag = LatchJson.text(from.get("reason_tag"))
		message = LatchJson.text(from.get("message"))
		for each: String in LatchJson.map(from.get("detail")):
			detail[each] = from.detail[each]
		for each: Variant in LatchJson.list(from.get("errors")):
			errors.append(ServerReplyError.new(LatchJson.map(each)))
		replayed = LatchJson.flag(from.get("replayed"))
		player = LatchJson.text(from.get("player"))
		role = LatchJson.text(from.get("role"))
		revision = LatchJson.integer(from.get("revision"))
		wire = LatchJson.text(from.get("wire"))
		token = LatchJson.text(from.get("token"))
		now_ms = LatchJson.integer(from.get("now_ms"))
		pos = LatchJson.vector(from.get("pos"))
		epoch = LatchJson.integer(from.get("epoch"))
		use = LatchJson.text(from.get("use"))
		phase = LatchJson.text(from.get("phase"))
		outcome = LatchJson.text(from.get("outcome"))
		cause = LatchJson.text(from.get("cause"))
		object = LatchJson.text(from.get("object"))
		view = View.new(LatchJson.map(from.get("view"))) if from.get("view") != null else null


class ServerReplyError extends LatchRecord:
	var path: String
	var message: String

	func _init(from: Dictionary = {}) -> void:
		super(from)
		path = LatchJson.text(from.get("path"))
		message = LatchJson.text(from.get("message"))


## Enough to draw icons and prompts.
class View extends LatchRecord:
	## The object to show a prompt for.
	var focus: String
	## In focus order.
	var near: Array[NearObject]

	func _init(from: Dictionary = {}) -> void:
		super(from)
		focus = LatchJson.text(from.get("focus"))
		for each: Variant in LatchJson.list(from.get("near")):
			near.append(NearObject.new(LatchJson.map(each)))


## An object near the player.
class NearObject extends LatchRecord:
	var object: String
	## The side that the player is on; null between sides.
	var side: String
	## Where a prompt pins.
	var anchor: Vector3
	## Show its icon.
	var visible: bool
	var usable: bool
	## Why it is not usable.
	var reason: String
	## One for each input, and then those of parts with [code]merge_rows[/code]. They ignore
	## reach, facing and sight.
	var rows: Array[Row]
	## It has a menu.
	var menu: bool

	func _init(from: Dictionary = {}) -> void:
		super(from)
		object = LatchJson.text(from.get("object"))
		side = LatchJson.text(from.get("side"))
		anchor = LatchJson.vector(from.get("anchor"))
		visible = LatchJson.flag(from.get("visible"))
		usable = LatchJson.flag(from.get("usable"))
		reason = LatchJson.text(from.get("reason"))
		for each: Variant in LatchJson.list(from.get("rows")):
			rows.append(Row.new(LatchJson.map(each)))
		menu = LatchJson.flag(from.get("menu"))


## One line of a prompt.
class Row extends LatchRecord:
	var option: String
	## What to press, if the row is that of an attached part.
	var object: String
	var input: String
	var verb: String
	var name: String
	var icon: String
	var duration_ms: int
	## Key-up cancels it.
	var hold: bool
	## False when greyed.
	var usable: bool
	var reason: String
	var reason_tag: String
	## Conditions for the game to answer; a leading [code]![/code] negates one.
	var client: Array[String]
	## Those of [code]client[/code] that are only [code]usable[/code] conditions. The object
	## stays visible when they fail.
	var client_usable: Array[String]
	var ask: Dictionary[String, Question]

	func _init(from: Dictionary = {}) -> void:
		super(from)
		option = LatchJson.text(from.get("option"))
		object = LatchJson.text(from.get("object"))
		input = LatchJson.text(from.get("input"))
		verb = LatchJson.text(from.get("verb"))
		name = LatchJson.text(from.get("name"))
		icon = LatchJson.text(from.get("icon"))
		duration_ms = LatchJson.integer(from.get("duration_ms"))
		hold = LatchJson.flag(from.get("hold"))
		usable = LatchJson.flag(from.get("usable"))
		reason = LatchJson.text(from.get("reason"))
		reason_tag = LatchJson.text(from.get("reason_tag"))
		for each: Variant in LatchJson.list(from.get("client")):
			client.append(LatchJson.text(each))
		for each: Variant in LatchJson.list(from.get("client_usable")):
			client_usable.append(LatchJson.text(each))
		for each: String in LatchJson.map(from.get("ask")):
			ask[each] = Question.new(LatchJson.map(from.ask[each]))


## One param that a request must carry.
class Question extends LatchRecord:
	var type: String
	var label: String
	## Of a count, or of the characters of a text.
	var min: int
	var max: int
	## Of a [code]pos[/code].
	var max_m: float

	func _init(from: Dictionary = {}) -> void:
		super(from)
		type = LatchJson.text(from.get("type"))
		label = LatchJson.text(from.get("label"))
		min = LatchJson.integer(from.get("min"))
		max = LatchJson.integer(from.get("max"))
		max_m = LatchJson.number(from.get("max_m"))


## What clients draw from: all of it on [code]hello[/code], then the definitions that
## changed. None is ever removed; it is archived.
class ServerContent extends LatchMessage:
	var revision: int
	## Names this revision's content on any server. A later [code]hello[/code] can send it as
	## [code]content_digest[/code].
	var digest: String
	## This is everything, not a change.
	var full: bool
	var items: Array[Item]
	var interactables: Array[Interactable]

	func _init(from: Dictionary = {}) -> void:
		super(from)
		revision = LatchJson.integer(from.get("revision"))
		digest = LatchJson.text(from.get("digest"))
		full = LatchJson.flag(from.get("full"))
		for each: Variant in LatchJson.list(from.get("items")):
			items.append(Item.new(LatchJson.map(each)))
		for each: Variant in LatchJson.list(from.get("interactables")):
			interactables.append(Interactable.new(LatchJson.map(each)))


## An item's definition, less its rules.
class Item extends LatchRecord:
	var id: String
	var name: String
	var type: String
	var weight_kg: float
	var value: float
	var stack: int
	## -1 for unlimited.
	var charges: int
	var tags: Array[String]
	var props: Dictionary
	var icon: String
	var description: String
	## If it holds items: of all its sections together.
	var slots: int
	## If they have names.
	var sections: Array[Section]
	## Present if it spoils.
	var spoil: ItemSpoil
	## Present if [code]use_item[/code] does anything.
	var use: ItemUse
	var archived: bool

	func _init(from: Dictionary = {}) -> void:
		super(from)
		id = LatchJson.text(from.get("id"))
		name = LatchJson.text(from.get("name"))
		type = LatchJson.text(from.get("type"))
		weight_kg = LatchJson.number(from.get("weight_kg"))
		value = LatchJson.number(from.get("value"))
		stack = LatchJson.integer(from.get("stack"))
		charges = LatchJson.integer(from.get("charges"))
		for each: Variant in LatchJson.list(from.get("tags")):
			tags.append(LatchJson.text(each))
		props = LatchJson.map(from.get("props"))
		icon = LatchJson.text(from.get("icon"))
		description = LatchJson.text(from.get("description"))
		slots = LatchJson.integer(from.get("slots"))
		for each: Variant in LatchJson.list(from.get("sections")):
			sections.append(Section.new(LatchJson.map(each)))
		spoil = ItemSpoil.new(LatchJson.map(from.get("spoil"))) if from.get("spoil") != null else null
		use = ItemUse.new(LatchJson.map(from.get("use"))) if from.get("use") != null else null
		archived = LatchJson.flag(from.get("archived"))


## Slots that hold items.
class Section extends LatchRecord:
	var id: String
	var slots: int
	## Item types; none for all.
	var accepts: Array[String]
	var max_weight_kg: float
	## False if items land here only when sent here by name.
	var fill: bool
	## The room is told what is in it.
	var show: bool

	func _init(from: Dictionary = {}) -> void:
		super(from)
		id = LatchJson.text(from.get("id"))
		slots = LatchJson.integer(from.get("slots"))
		for each: Variant in LatchJson.list(from.get("accepts")):
			accepts.append(LatchJson.text(each))
		max_weight_kg = LatchJson.number(from.get("max_weight_kg"))
		fill = LatchJson.flag(from.get("fill"), true)
		show = LatchJson.flag(from.get("show"))


## Present if it spoils.
class ItemSpoil extends LatchRecord:
	var after_ms: int
	var into: String

	func _init(from: Dictionary = {}) -> void:
		super(from)
		after_ms = LatchJson.integer(from.get("after_ms"))
		into = LatchJson.text(from.get("into"))


## Present if [code]use_item[/code] does anything.
class ItemUse extends LatchRecord:
	var cooldown_ms: int
	var toggle: bool
	var consumed: bool
	## Of the hold, if it is one.
	var duration_ms: int
	var ask: Dictionary[String, Question]
	var target: ItemUseTarget

	func _init(from: Dictionary = {}) -> void:
		super(from)
		cooldown_ms = LatchJson.integer(from.get("cooldown_ms"))
		toggle = LatchJson.flag(from.get("toggle"))
		consumed = LatchJson.flag(from.get("consumed"))
		duration_ms = LatchJson.integer(from.get("duration_ms"))
		for each: String in LatchJson.map(from.get("ask")):
			ask[each] = Question.new(LatchJson.map(from.ask[each]))
		target = ItemUseTarget.new(LatchJson.map(from.get("target"))) if from.get("target") != null else null


class ItemUseTarget extends LatchRecord:
	var kind: String
	var required: bool
	var reach_m: float

	func _init(from: Dictionary = {}) -> void:
		super(from)
		kind = LatchJson.text(from.get("kind"))
		required = LatchJson.flag(from.get("required"))
		reach_m = LatchJson.number(from.get("reach_m"))


## An interactable's definition, less its rules, with its params at their defaults.
class Interactable extends LatchRecord:
	var id: String
	var name: String
	var shape: Shape
	var states: Array[String]
	## The states in which it blocks movement and sight; [code]default[/code] if it has no
	## states.
	var blocks: Array[String]
	var props: Dictionary
	var icon: String
	var archived: bool

	func _init(from: Dictionary = {}) -> void:
		super(from)
		id = LatchJson.text(from.get("id"))
		name = LatchJson.text(from.get("name"))
		shape = Shape.new(LatchJson.map(from.get("shape"))) if from.get("shape") != null else null
		for each: Variant in LatchJson.list(from.get("states")):
			states.append(LatchJson.text(each))
		for each: Variant in LatchJson.list(from.get("blocks")):
			blocks.append(LatchJson.text(each))
		props = LatchJson.map(from.get("props"))
		icon = LatchJson.text(from.get("icon"))
		archived = LatchJson.flag(from.get("archived"))


## A box or a sphere, standing on its [code]pos[/code].
class Shape extends LatchRecord:
	## Width, height and depth.
	var box: Vector3
	## The radius.
	var sphere: float

	func _init(from: Dictionary = {}) -> void:
		super(from)
		box = LatchJson.vector(from.get("box"))
		sphere = LatchJson.number(from.get("sphere"))


## Starts a snapshot: forget what was known of this room. Solids, objects and players
## follow. It also comes unasked, after a teleport to another level.
class ServerRoom extends LatchMessage:
	var layout: String
	var rules: Rules

	func _init(from: Dictionary = {}) -> void:
		super(from)
		layout = LatchJson.text(from.get("layout"))
		rules = Rules.new(LatchJson.map(from.get("rules")))


## The room's rules, with every default filled in.
class Rules extends LatchRecord:
	var validation: String
	var movement: String
	var move_burst_ms: int
	var hold_drift_m: float
	var drop_flight_ms: int
	var open_idle_ms: int
	var rejoin_ms: int
	var object_range_m: float
	var interactor: RulesInteractor
	var attributes: Dictionary[String, RulesAttribute]
	var sections: Array[RulesSection]
	var stash_slots: int
	## Players have options of their own, and so a menu.
	var has_options: bool

	func _init(from: Dictionary = {}) -> void:
		super(from)
		validation = LatchJson.text(from.get("validation"))
		movement = LatchJson.text(from.get("movement"))
		move_burst_ms = LatchJson.integer(from.get("move_burst_ms"))
		hold_drift_m = LatchJson.number(from.get("hold_drift_m"))
		drop_flight_ms = LatchJson.integer(from.get("drop_flight_ms"))
		open_idle_ms = LatchJson.integer(from.get("open_idle_ms"))
		rejoin_ms = LatchJson.integer(from.get("rejoin_ms"))
		object_range_m = LatchJson.number(from.get("object_range_m"))
		interactor = RulesInteractor.new(LatchJson.map(from.get("interactor")))
		for each: String in LatchJson.map(from.get("attributes")):
			attributes[each] = RulesAttribute.new(LatchJson.map(from.attributes[each]))
		for each: Variant in LatchJson.list(from.get("sections")):
			sections.append(RulesSection.new(LatchJson.map(each)))
		stash_slots = LatchJson.integer(from.get("stash_slots"))
		has_options = LatchJson.flag(from.get("has_options"))


class RulesInteractor extends LatchRecord:
	var detection: String
	var tracking: String
	var near_m: float
	var eye_height_m: float
	var reach_m: float
	var reach_tolerance_m: float
	var facing_deg: float
	var approach_radius_m: float
	var approach_angle_deg: float

	func _init(from: Dictionary = {}) -> void:
		super(from)
		detection = LatchJson.text(from.get("detection"))
		tracking = LatchJson.text(from.get("tracking"))
		near_m = LatchJson.number(from.get("near_m"))
		eye_height_m = LatchJson.number(from.get("eye_height_m"))
		reach_m = LatchJson.number(from.get("reach_m"))
		reach_tolerance_m = LatchJson.number(from.get("reach_tolerance_m"))
		facing_deg = LatchJson.number(from.get("facing_deg"))
		approach_radius_m = LatchJson.number(from.get("approach_radius_m"))
		approach_angle_deg = LatchJson.number(from.get("approach_angle_deg"))


class RulesAttribute extends LatchRecord:
	var start: float
	var min: float
	var max: float
	## It is a currency.
	var ledger: bool

	func _init(from: Dictionary = {}) -> void:
		super(from)
		start = LatchJson.number(from.get("start"))
		min = LatchJson.number(from.get("min"))
		max = LatchJson.number(from.get("max"))
		ledger = LatchJson.flag(from.get("ledger"))


class RulesSection extends LatchRecord:
	var id: String
	var slots: int
	## Item types; none for all.
	var accepts: Array[String]
	var max_weight_kg: float
	## False if items land here only when sent here by name.
	var fill: bool
	## The room is told what is in it.
	var show: bool

	func _init(from: Dictionary = {}) -> void:
		super(from)
		id = LatchJson.text(from.get("id"))
		slots = LatchJson.integer(from.get("slots"))
		for each: Variant in LatchJson.list(from.get("accepts")):
			accepts.append(LatchJson.text(each))
		max_weight_kg = LatchJson.number(from.get("max_weight_kg"))
		fill = LatchJson.flag(from.get("fill"), true)
		show = LatchJson.flag(from.get("show"))


## An edit changed the room's rules.
class ServerRules extends LatchMessage:
	var layout: String
	var rules: Rules

	func _init(from: Dictionary = {}) -> void:
		super(from)
		layout = LatchJson.text(from.get("layout"))
		rules = Rules.new(LatchJson.map(from.get("rules")))


## All of the room's walls and floors: in a snapshot, and after an edit.
class ServerSolids extends LatchMessage:
	var solids: Array[Solid]

	func _init(from: Dictionary = {}) -> void:
		super(from)
		for each: Variant in LatchJson.list(from.get("solids")):
			solids.append(Solid.new(LatchJson.map(each)))


## Something that blocks movement, sight or both.
class Solid extends LatchRecord:
	var pos: Vector3
	var yaw_deg: float
	var shape: Shape
	## [code]movement[/code] or [code]sight[/code], if it blocks only one.
	var blocks: Array[String]

	func _init(from: Dictionary = {}) -> void:
		super(from)
		pos = LatchJson.vector(from.get("pos"))
		yaw_deg = LatchJson.number(from.get("yaw_deg"))
		shape = Shape.new(LatchJson.map(from.get("shape")))
		for each: Variant in LatchJson.list(from.get("blocks")):
			blocks.append(LatchJson.text(each))


## Objects that appeared or changed, each whole, and those that went.
class ServerObjects extends LatchMessage:
	var changed: Array[RoomObject]
	var removed: Array[String]
	## Why each removed one went: [code]taken[/code], [code]destroyed[/code],
	## [code]edited[/code], or the action's own [code]cause[/code]. With [code]by_range[/code]
	## it is [code]out_of_range[/code].
	var causes: Dictionary[String, String]
	var by_range: bool

	func _init(from: Dictionary = {}) -> void:
		super(from)
		for each: Variant in LatchJson.list(from.get("set")):
			changed.append(RoomObject.new(LatchJson.map(each)))
		for each: Variant in LatchJson.list(from.get("removed")):
			removed.append(LatchJson.text(each))
		for each: String in LatchJson.map(from.get("causes")):
			causes[each] = LatchJson.text(from.causes[each])
		by_range = LatchJson.flag(from.get("by_range"))


## One thing standing in a room.
class RoomObject extends LatchRecord:
	var id: String
	var interactable: String
	var name: String
	## The player that it is. It then stands where their pose says.
	var player: String
	var pos: Vector3
	## Turns +Z, its front, toward +X.
	var yaw_deg: float
	var shape: Shape
	## Null if it has no states.
	var state: String
	var enabled: bool
	## The players using it: at most 16.
	var users: Array[String]
	## How many are using it, if that is more than are listed.
	var user_count: int
	var props: Dictionary
	## If it is an item on the ground.
	var instance: Instance
	var vars: Dictionary[String, Variant]
	## What is in its shown sections, or in those of the item that it is.
	var contents: Array[Instance]

	func _init(from: Dictionary = {}) -> void:
		super(from)
		id = LatchJson.text(from.get("id"))
		interactable = LatchJson.text(from.get("interactable"))
		name = LatchJson.text(from.get("name"))
		player = LatchJson.text(from.get("player"))
		pos = LatchJson.vector(from.get("pos"))
		yaw_deg = LatchJson.number(from.get("yaw_deg"))
		shape = Shape.new(LatchJson.map(from.get("shape"))) if from.get("shape") != null else null
		state = LatchJson.text(from.get("state"))
		enabled = LatchJson.flag(from.get("enabled"))
		for each: Variant in LatchJson.list(from.get("users")):
			users.append(LatchJson.text(each))
		user_count = LatchJson.integer(from.get("user_count"))
		props = LatchJson.map(from.get("props"))
		instance = Instance.new(LatchJson.map(from.get("instance"))) if from.get("instance") != null else null
		for each: String in LatchJson.map(from.get("vars")):
			vars[each] = from.vars[each]
		for each: Variant in LatchJson.list(from.get("contents")):
			contents.append(Instance.new(LatchJson.map(each)))


## One stack of an item.
class Instance extends LatchRecord:
	var id: String
	var item: String
	var count: int
	## -1 for unlimited.
	var charges: int
	var activated: bool
	var vars: Dictionary[String, Variant]
	## When it spoils, on the clock of [code]now_ms[/code].
	var spoils_ms: int
	var place: Place

	func _init(from: Dictionary = {}) -> void:
		super(from)
		id = LatchJson.text(from.get("id"))
		item = LatchJson.text(from.get("item"))
		count = LatchJson.integer(from.get("count"))
		charges = LatchJson.integer(from.get("charges"))
		activated = LatchJson.flag(from.get("activated"))
		for each: String in LatchJson.map(from.get("vars")):
			vars[each] = from.vars[each]
		spoils_ms = LatchJson.integer(from.get("spoils_ms"))
		place = Place.new(LatchJson.map(from.get("place")))


## Where an instance is.
class Place extends LatchRecord:
	var type: String
	var section: String
	var object: String
	## With [code]item[/code]: the instance that it is inside.
	var instance: String
	var slot: int

	func _init(from: Dictionary = {}) -> void:
		super(from)
		type = LatchJson.text(from.get("type"))
		section = LatchJson.text(from.get("section"))
		object = LatchJson.text(from.get("object"))
		instance = LatchJson.text(from.get("instance"))
		slot = LatchJson.integer(from.get("slot"), -1)


## Who came and went.
class ServerPlayers extends LatchMessage:
	var joined: Array[ServerPlayersJoined]
	var left: Array[String]
	var by_range: bool

	func _init(from: Dictionary = {}) -> void:
		super(from)
		for each: Variant in LatchJson.list(from.get("joined")):
			joined.append(ServerPlayersJoined.new(LatchJson.map(each)))
		for each: Variant in LatchJson.list(from.get("left")):
			left.append(LatchJson.text(each))
		by_range = LatchJson.flag(from.get("by_range"))


class ServerPlayersJoined extends LatchRecord:
	var player: String
	var name: String
	var pos: Vector3
	var look: Vector3

	func _init(from: Dictionary = {}) -> void:
		super(from)
		player = LatchJson.text(from.get("player"))
		name = LatchJson.text(from.get("name"))
		pos = LatchJson.vector(from.get("pos"))
		look = LatchJson.vector(from.get("look"))


## Where nearby players stand, perhaps the hearer among them. It does not wait for the
## disk, so it may overtake other events.
class ServerPoses extends LatchMessage:
	var poses: Array[PlayerPose]

	func _init(from: Dictionary = {}) -> void:
		super(from)
		for each: Variant in LatchJson.list(from.get("poses")):
			poses.append(PlayerPose.new(LatchJson.map(each)))


## Where a player stands and looks.
class PlayerPose extends LatchRecord:
	var player: String
	var pos: Vector3
	var look: Vector3

	func _init(from: Dictionary = {}) -> void:
		super(from)
		player = LatchJson.text(from.get("player"))
		pos = LatchJson.vector(from.get("pos"))
		look = LatchJson.vector(from.get("look"))


## The player is no longer in the room.
class ServerLeft extends LatchMessage:
	var cause: String

	func _init(from: Dictionary = {}) -> void:
		super(from)
		cause = LatchJson.text(from.get("cause"))


## All that the player carries. What is inside an item follows that item.
class ServerInventory extends LatchMessage:
	## The slot in hand.
	var selected: int
	var weight_kg: float
	var instances: Array[Instance]

	func _init(from: Dictionary = {}) -> void:
		super(from)
		selected = LatchJson.integer(from.get("selected"), -1)
		weight_kg = LatchJson.number(from.get("weight_kg"))
		for each: Variant in LatchJson.list(from.get("instances")):
			instances.append(Instance.new(LatchJson.map(each)))


## All that is in the container, stash, store or mailbox that the player has open.
class ServerContainer extends LatchMessage:
	## Left out if one of the player's own options opened it.
	var object: String
	## The [code]type[/code] to transfer to.
	var place: String
	## The other player, if it is what they carry.
	var player: String
	## The kind of store.
	var store: String
	var key: String
	## A store's shown variables.
	var vars: Dictionary[String, Variant]
	## Of mail from other players: the sender of each instance, by its id.
	var senders: Dictionary[String, String]
	## Of all its sections together.
	var slots: int
	## If they have names.
	var sections: Array[Section]
	var instances: Array[Instance]

	func _init(from: Dictionary = {}) -> void:
		super(from)
		object = LatchJson.text(from.get("object"))
		place = LatchJson.text(from.get("place"))
		player = LatchJson.text(from.get("player"))
		store = LatchJson.text(from.get("store"))
		key = LatchJson.text(from.get("key"))
		for each: String in LatchJson.map(from.get("vars")):
			vars[each] = from.vars[each]
		for each: String in LatchJson.map(from.get("senders")):
			senders[each] = LatchJson.text(from.senders[each])
		slots = LatchJson.integer(from.get("slots"))
		for each: Variant in LatchJson.list(from.get("sections")):
			sections.append(Section.new(LatchJson.map(each)))
		for each: Variant in LatchJson.list(from.get("instances")):
			instances.append(Instance.new(LatchJson.map(each)))


## The player's tags, attributes, effects and variables, whole.
class ServerCharacter extends LatchMessage:
	var tags: Array[String]
	## Name to value, after modifiers.
	var attributes: Dictionary[String, float]
	## The maximum of each attribute whose limit an effect has moved.
	var max: Dictionary[String, float]
	## Id to stacks.
	var effects: Dictionary[String, float]
	var vars: Dictionary[String, Variant]

	func _init(from: Dictionary = {}) -> void:
		super(from)
		for each: Variant in LatchJson.list(from.get("tags")):
			tags.append(LatchJson.text(each))
		for each: String in LatchJson.map(from.get("attributes")):
			attributes[each] = LatchJson.number(from.attributes[each])
		for each: String in LatchJson.map(from.get("max")):
			max[each] = LatchJson.number(from.max[each])
		for each: String in LatchJson.map(from.get("effects")):
			effects[each] = LatchJson.number(from.effects[each])
		for each: String in LatchJson.map(from.get("vars")):
			vars[each] = from.vars[each]


## What the room sees of one player, whole. It is in the snapshot, unless there is nothing
## to see.
class ServerAppearance extends LatchMessage:
	var player: String
	## The slot of the first section that is in hand.
	var selected: int
	## What is in hand, what is in their shown sections, and what is in the shown sections of
	## those.
	var instances: Array[Instance]
	## Id to stacks, of those with [code]show[/code].
	var effects: Dictionary[String, float]

	func _init(from: Dictionary = {}) -> void:
		super(from)
		player = LatchJson.text(from.get("player"))
		selected = LatchJson.integer(from.get("selected"), -1)
		for each: Variant in LatchJson.list(from.get("instances")):
			instances.append(Instance.new(LatchJson.map(each)))
		for each: String in LatchJson.map(from.get("effects")):
			effects[each] = LatchJson.number(from.effects[each])


## The room's variables, whole. It is in the snapshot, unless there are none.
class ServerVars extends LatchMessage:
	var vars: Dictionary[String, Variant]

	func _init(from: Dictionary = {}) -> void:
		super(from)
		for each: String in LatchJson.map(from.get("vars")):
			vars[each] = from.vars[each]


## What the player can see and use. Sent when it changes.
class ServerView extends LatchMessage:
	## The object to show a prompt for.
	var focus: String
	## In focus order.
	var near: Array[NearObject]

	func _init(from: Dictionary = {}) -> void:
		super(from)
		focus = LatchJson.text(from.get("focus"))
		for each: Variant in LatchJson.list(from.get("near")):
			near.append(NearObject.new(LatchJson.map(each)))


## A use entered a phase.
class ServerUse extends LatchMessage:
	var use: String
	var player: String
	## Left out for a player's own option, and for the use of an item.
	var object: String
	var option: String
	## The item that is being used. [code]option[/code] is then [code]use[/code].
	var item: String
	var phase: String
	var side: String
	## Where the game should walk the player.
	var spot: Vector3
	## Which way to face there.
	var spot_look: Vector3
	## How long it acts. Left out when instant or a channel.
	var duration_ms: int
	## How far into acting it takes effect.
	var commit_ms: int
	## It acts for as long as it takes.
	var channel: bool
	## When acting began, on the clock of [code]now_ms[/code]. A use with no duration leaves it
	## out from its commit on.
	var acting_since_ms: int
	## As authored: an animation's name, say.
	var payload: Variant
	var outcome: String
	var cause: String

	func _init(from: Dictionary = {}) -> void:
		super(from)
		use = LatchJson.text(from.get("use"))
		player = LatchJson.text(from.get("player"))
		object = LatchJson.text(from.get("object"))
		option = LatchJson.text(from.get("option"))
		item = LatchJson.text(from.get("item"))
		phase = LatchJson.text(from.get("phase"))
		side = LatchJson.text(from.get("side"))
		spot = LatchJson.vector(from.get("spot"))
		spot_look = LatchJson.vector(from.get("spot_look"))
		duration_ms = LatchJson.integer(from.get("duration_ms"))
		commit_ms = LatchJson.integer(from.get("commit_ms"))
		channel = LatchJson.flag(from.get("channel"))
		acting_since_ms = LatchJson.integer(from.get("acting_since_ms"))
		payload = from.get("payload")
		outcome = LatchJson.text(from.get("outcome"))
		cause = LatchJson.text(from.get("cause"))


## The node that the player's open dialogue is at. It closes when the use finishes.
class ServerDialogue extends LatchMessage:
	var object: String
	var node: String
	var text: String
	var choices: Array[ServerDialogueChoice]

	func _init(from: Dictionary = {}) -> void:
		super(from)
		object = LatchJson.text(from.get("object"))
		node = LatchJson.text(from.get("node"))
		text = LatchJson.text(from.get("text"))
		for each: Variant in LatchJson.list(from.get("choices")):
			choices.append(ServerDialogueChoice.new(LatchJson.map(each)))


class ServerDialogueChoice extends LatchRecord:
	var id: String
	var text: String
	var ask: Dictionary[String, Question]

	func _init(from: Dictionary = {}) -> void:
		super(from)
		id = LatchJson.text(from.get("id"))
		text = LatchJson.text(from.get("text"))
		for each: String in LatchJson.map(from.get("ask")):
			ask[each] = Question.new(LatchJson.map(from.ask[each]))


## The whole of the menu that the player has open.
class ServerMenu extends LatchMessage:
	## Left out for the player's own options.
	var object: String
	var rows: Array[MenuRow]

	func _init(from: Dictionary = {}) -> void:
		super(from)
		object = LatchJson.text(from.get("object"))
		for each: Variant in LatchJson.list(from.get("rows")):
			rows.append(MenuRow.new(LatchJson.map(each)))


## A row of a menu. One that asks for a count is worked out for its [code]min[/code].
class MenuRow extends LatchRecord:
	var option: String
	var input: String
	var verb: String
	var name: String
	var icon: String
	var duration_ms: int
	## Key-up cancels it.
	var hold: bool
	## False when greyed.
	var usable: bool
	var reason: String
	var reason_tag: String
	## Conditions for the game to answer; a leading [code]![/code] negates one.
	var client: Array[String]
	## Those of [code]client[/code] that are only [code]usable[/code] conditions. The object
	## stays visible when they fail.
	var client_usable: Array[String]
	var ask: Dictionary[String, Question]
	## Why it is greyed, as a sentence.
	var message: String
	var detail: Dictionary[String, Variant]
	var takes: Array[Portion]
	var gives: Array[Portion]

	func _init(from: Dictionary = {}) -> void:
		super(from)
		option = LatchJson.text(from.get("option"))
		input = LatchJson.text(from.get("input"))
		verb = LatchJson.text(from.get("verb"))
		name = LatchJson.text(from.get("name"))
		icon = LatchJson.text(from.get("icon"))
		duration_ms = LatchJson.integer(from.get("duration_ms"))
		hold = LatchJson.flag(from.get("hold"))
		usable = LatchJson.flag(from.get("usable"))
		reason = LatchJson.text(from.get("reason"))
		reason_tag = LatchJson.text(from.get("reason_tag"))
		for each: Variant in LatchJson.list(from.get("client")):
			client.append(LatchJson.text(each))
		for each: Variant in LatchJson.list(from.get("client_usable")):
			client_usable.append(LatchJson.text(each))
		for each: String in LatchJson.map(from.get("ask")):
			ask[each] = Question.new(LatchJson.map(from.ask[each]))
		message = LatchJson.text(from.get("message"))
		for each: String in LatchJson.map(from.get("detail")):
			detail[each] = from.detail[each]
		for each: Variant in LatchJson.list(from.get("takes")):
			takes.append(Portion.new(LatchJson.map(each)))
		for each: Variant in LatchJson.list(from.get("gives")):
			gives.append(Portion.new(LatchJson.map(each)))


## Something that a row plainly takes or gives: an [code]item[/code], any item with a
## [code]tag[/code], or an [code]attribute[/code].
class Portion extends LatchRecord:
	var item: String
	var tag: String
	var attribute: String
	var count: float

	func _init(from: Dictionary = {}) -> void:
		super(from)
		item = LatchJson.text(from.get("item"))
		tag = LatchJson.text(from.get("tag"))
		attribute = LatchJson.text(from.get("attribute"))
		count = LatchJson.number(from.get("count"))


## The menu is no longer open. This is not sent when another takes its place.
class ServerMenuClosed extends LatchMessage:
	var object: String
	## [code]close[/code], [code]left[/code], or the press reason that now fails.
	var cause: String

	func _init(from: Dictionary = {}) -> void:
		super(from)
		object = LatchJson.text(from.get("object"))
		cause = LatchJson.text(from.get("cause"))


## The whole of the player's trade. Pages repeat it, and their [code]items[/code] are
## joined.
class ServerTrade extends LatchMessage:
	## The other player's id.
	var with: String
	var version: int
	var mine: TradeSide
	var theirs: TradeSide
	## Only the last has this.
	var outcome: String
	## Why it was cancelled: [code]close[/code], or as for a use.
	var cause: String

	func _init(from: Dictionary = {}) -> void:
		super(from)
		with = LatchJson.text(from.get("with"))
		version = LatchJson.integer(from.get("version"))
		mine = TradeSide.new(LatchJson.map(from.get("mine")))
		theirs = TradeSide.new(LatchJson.map(from.get("theirs")))
		outcome = LatchJson.text(from.get("outcome"))
		cause = LatchJson.text(from.get("cause"))


## What one player offers.
class TradeSide extends LatchRecord:
	## Each has the [code]count[/code] that is offered and the place [code]carried[/code]. What
	## is inside it follows it.
	var items: Array[Instance]
	var amounts: Dictionary[String, int]
	var accepted: bool

	func _init(from: Dictionary = {}) -> void:
		super(from)
		for each: Variant in LatchJson.list(from.get("items")):
			items.append(Instance.new(LatchJson.map(each)))
		for each: String in LatchJson.map(from.get("amounts")):
			amounts[each] = LatchJson.integer(from.amounts[each])
		accepted = LatchJson.flag(from.get("accepted"))


## Something for the game to play or show.
class ServerCue extends LatchMessage:
	var name: String
	var object: String
	## As authored.
	var data: Variant

	func _init(from: Dictionary = {}) -> void:
		super(from)
		name = LatchJson.text(from.get("name"))
		object = LatchJson.text(from.get("object"))
		data = from.get("data")


## After a refused move or a teleport: put the player here, and send this epoch from now
## on.
class ServerCorrection extends LatchMessage:
	var pos: Vector3
	var epoch: int

	func _init(from: Dictionary = {}) -> void:
		super(from)
		pos = LatchJson.vector(from.get("pos"))
		epoch = LatchJson.integer(from.get("epoch"))


## The last message, shortly before the socket closes.
class ServerClosing extends LatchMessage:
	var reason: String
	## A sentence for developers.
	var message: String
	## With [code]moved[/code]: where to connect instead.
	var url: String

	func _init(from: Dictionary = {}) -> void:
		super(from)
		reason = LatchJson.text(from.get("reason"))
		message = LatchJson.text(from.get("message"))
		url = LatchJson.text(from.get("url"))


class Inputs:
	const INTERACT := "interact"
	const SECONDARY := "secondary"
	const TERTIARY := "tertiary"
	const QUATERNARY := "quaternary"
	const MENU := "menu"


class Validations:
	const FULL := "full"
	const NO_GEOMETRY := "no_geometry"
	const OFF := "off"


class Detections:
	const NEAREST := "nearest"
	const FOCUSED := "focused"
	const AIM := "aim"
	const OVERLAP := "overlap"


class Trackings:
	const CONTINUOUS := "continuous"
	const ON_DEMAND := "on_demand"


class Phases:
	const STARTED := "started"
	const MOVING := "moving"
	const ARRIVED := "arrived"
	const ACTING := "acting"
	const COMMITTED := "committed"
	const OPEN := "open"
	const FINISHED := "finished"


## Once a use has finished.
class Outcomes:
	const COMPLETED := "completed"
	const CANCELLED := "cancelled"


## Why something was refused. The first sixteen are the checks on a press, in order.
class Reasons:
	const NO_OBJECT := "no_object"
	const BUSY := "busy"
	const DISABLED := "disabled"
	const OCCUPIED := "occupied"
	const NO_OPTION := "no_option"
	const WRONG_SIDE := "wrong_side"
	const OUT_OF_REACH := "out_of_reach"
	const NOT_FACING := "not_facing"
	const MISSING_TAG := "missing_tag"
	const BLOCKED_TAG := "blocked_tag"
	const NO_SIGHT := "no_sight"
	const CONDITION_FAILED := "condition_failed"
	const WRONG_INPUT := "wrong_input"
	const COOLDOWN := "cooldown"
	const NO_ROOM := "no_room"
	const NOT_ENOUGH := "not_enough"
	const BAD_REQUEST := "bad_request"
	const UNAUTHORIZED := "unauthorized"
	const FORBIDDEN := "forbidden"
	const RATE_LIMITED := "rate_limited"
	const OVERLOADED := "overloaded"
	const KEY_REUSED := "key_reused"
	const UNKNOWN_ROOM := "unknown_room"
	const UNKNOWN_PLAYER := "unknown_player"
	const ROOM_FULL := "room_full"
	const ROOM_EXISTS := "room_exists"
	const NOT_JOINED := "not_joined"
	const NO_INSTANCE := "no_instance"
	const WRONG_SECTION := "wrong_section"
	const DEPLETED := "depleted"
	const TOO_FAST := "too_fast"
	const BLOCKED := "blocked"
	const LIMIT_REACHED := "limit_reached"
	const TOO_DEEP := "too_deep"
	const BAD_VALUE := "bad_value"
	const NO_STORE := "no_store"
	const STALE := "stale"
	const LOGIN_IN_USE := "login_in_use"
	const BANNED := "banned"
	const CONTENT_ERROR := "content_error"
	const INTERNAL := "internal"
