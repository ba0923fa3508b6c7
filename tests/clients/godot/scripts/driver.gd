extends SceneTree
## Lets the scenario runner drive the library. See clients/scenarios/README.md.

const Events := preload("driver_events.gd")
const Mirrors := preload("driver_mirrors.gd")


## Godot goes on after an error in a script, which must still fail the run.
class Errors:
	extends Logger

	var count := 0

	func _log_error(
		_function: String, _file: String, _line: int, _code: String, _rationale: String,
		_notify: bool, _type: int, _backtraces: Array[ScriptBacktrace]
	) -> void:
		count += 1


var _errors := Errors.new()
var _runner := StreamPeerTCP.new()
var _unread := PackedByteArray()
var _clients: Dictionary[String, LatchPeer] = {}
var _answers: Dictionary[String, Dictionary] = {}


func _initialize() -> void:
	OS.add_logger(_errors)
	OS.low_processor_usage_mode_sleep_usec = 3000
	_runner.connect_to_host("127.0.0.1", int(OS.get_cmdline_user_args()[-1]))
	while _runner.get_status() == StreamPeerTCP.STATUS_CONNECTING:
		_runner.poll()
	_runner.set_no_delay(true)


func _process(_delta: float) -> bool:
	_runner.poll()
	if _runner.get_status() != StreamPeerTCP.STATUS_CONNECTED:
		OS.remove_logger(_errors)
		quit(mini(_errors.count, 1))
		return false
	if _runner.get_available_bytes() > 0:
		_unread.append_array(_runner.get_data(_runner.get_available_bytes())[1])
	while _unread.has(10):
		var end := _unread.find(10)
		var line := _unread.slice(0, end).get_string_from_utf8()
		_unread = _unread.slice(end + 1)
		_obey(LatchJson.parse(line))
	return false


func _send(line: Dictionary) -> void:
	_runner.put_data((LatchJson.write(line) + "\n").to_utf8_buffer())


func _obey(command: Dictionary) -> void:
	var value: Variant = null
	match command.do:
		"create":
			_create(command.client, command.role, command.options)
		"call":
			value = await _call(_addressee(command), command, command.get("args", {}))
		"dump":
			value = Mirrors.of(_addressee(command))
		"stall":
			OS.delay_msec(int(command.ms))
		"destroy":
			_clients[command.client].free()
			_clients.erase(command.client)
	if value is not LatchResult:
		_send({"id": command.id, "value": value})
		return
	var result: LatchResult = value
	if result.error:
		var error := Mirrors.pick(
			result.error, ["reason", "reason_tag", "detail", "idempotency_key"]
		)
		_send({"id": command.id, "error": error})
	elif command.method == "drop":
		_send({"id": command.id, "value": result.reply.object})
	else:
		_send({"id": command.id, "value": Mirrors.of_use(result.use)})


func _create(client: String, role: String, given: Dictionary) -> void:
	var options := LatchOptions.new()
	options.compact_wire = given.wire == "compact"
	_answers[client] = given.get("conditions", {})
	for condition: String in _answers[client]:
		options.conditions[condition] = func(_handle: LatchHandle) -> bool:
			return _answers[client][condition]
	for option: String in given:
		if option != "conditions" and given[option] != null:
			options.set(option, given[option])
	var script: GDScript = {"host": LatchHost, "player": LatchClient}[role]
	var peer: LatchPeer = script.new()
	peer.set("options", options)
	root.add_child(peer)
	_clients[client] = peer
	Events.listen(peer, func(event: Array) -> void: _send({"client": client, "event": event}))


func _addressee(command: Dictionary) -> LatchPeer:
	if not command.get("player"):
		return _clients[command.client]
	var player := (_clients[command.client] as LatchHost).player(command.player)
	if not player.has_connections("refused"):
		var address := {"client": command.client, "player": command.player}
		Events.listen(player, func(event: Array) -> void: _send(address.merged({"event": event})))
	return player


## The arguments other than those named.
static func _options(args: Dictionary, ...named: Array) -> Dictionary:
	var options := args.duplicate()
	for name: String in named:
		options.erase(name)
	return options


func _call(peer: LatchPeer, command: Dictionary, args: Dictionary) -> Variant:
	var player := peer as LatchPlayer
	match command.method:
		"connect", "disconnect":
			var suffix := "_to_server" if command.method == "connect" else "_from_server"
			return await peer.call(command.method + suffix)
		"leave", "release", "refresh", "close":
			return await player.call(command.method)
		"join":
			return await player.join(args.room, _options(args, "room"))
		"move":
			player.move(LatchJson.vector(args.pos), LatchJson.vector(args.get("look")))
		"press":
			return await player.press(args.get("input", "interact"), _options(args, "input"))
		"interact":
			var object := LatchJson.text(args.get("object"))
			return await player.interact(object, args.option, _options(args, "object", "option"))
		"press_item":
			return await player.use_item(args.instance, _options(args, "instance"))
		"open_menu":
			return await player.open_menu(LatchJson.text(args.get("object")))
		"press_menu_row":
			for row in player.menu.rows:
				if row.option == args.option:
					return await player.press_menu_row(row, _options(args, "option"))
		"close_only":
			return await player.close_only(args.only)
		"cancel":
			return await player.cancel(args.cause)
		"choose":
			return await player.choose(args.choice, _options(args, "choice"))
		"select":
			return await player.select(LatchJson.integer(args.get("slot"), -1))
		"drop":
			return await player.drop(args.instance, _options(args, "instance"))
		"transfer":
			return await player.transfer(args.instance, args.to, _options(args, "instance", "to"))
		"offer":
			return await player.offer(args.get("items", []), args.get("amounts", {}))
		"accept":
			return await player.accept(int(args.version))
		"configure":
			return await player.configure(args)
		"update":
			_answers[command.client].merge(args.conditions, true)
			player.update()
		"export_content":
			return Mirrors.plain(peer.export_content())
		"act" when player:
			return await player.act(args.actions, _options(args, "actions"))
		"act":
			var options := _options(args, "room", "actions")
			return await (peer as LatchHost).act(args.room, args.actions, options)
		"remove":
			return await (peer as LatchHost).remove(args.player)
		_:
			push_error("The driver has no method ", command.method)
	return null
