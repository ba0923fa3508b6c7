@tool
## What the tests' scripts share. A failure is printed as an error, which fails the test.

const _PATIENCE_MS := 30_000


static func tree() -> SceneTree:
	return Engine.get_main_loop()


static func that(truth: Variant, what: String) -> void:
	if not truth:
		push_error("Expected: ", what)


static func same(got: Variant, wanted: Variant) -> void:
	var texts := [got, wanted].map(LatchJson.plain).map(JSON.stringify)
	that(texts[0] == texts[1], "%s, and got %s" % [texts[1], texts[0]])


static func says(lines: Variant, ...parts: Array) -> void:
	for part: String in parts:
		that(part in ("\n".join(lines) if lines is Array else lines), '"%s" in %s' % [part, lines])


static func until(condition: Callable, what: String) -> void:
	var end_ms := Time.get_ticks_msec() + _PATIENCE_MS
	while not condition.call():
		if Time.get_ticks_msec() > end_ms:
			push_error("Timed out waiting for ", what)
			tree().quit(1)
		await tree().process_frame


## Calls one of the services that the test gave to `runGodot`.
static func ask(...request: Array) -> Variant:
	print("? ", LatchJson.write(request))
	return LatchJson.parse(OS.read_string_from_stdin(1 << 20))


static func add(parent: Node, node: Node, name: String, properties := {}) -> Node:
	node.name = name
	for property: String in properties:
		that(property in node, "%s to have %s" % [name, property])
		if properties[property] is Array:
			node.get(property).assign(properties[property])
		else:
			node.set(property, properties[property])
	parent.add_child(node)
	node.owner = parent.owner if parent.owner else parent
	return node


## Puts a level in a world of its own, as on another player's machine.
static func open(scene: Node, guest := "") -> Node:
	var level: LatchLevel = scene.get_node("LatchLevel")
	level.join_on_ready = guest != ""
	level.guest = guest
	level.url = ask("server").gameUrl
	var screen := SubViewport.new()
	screen.own_world_3d = true
	screen.add_child(scene)
	tree().root.add_child(screen)
	return scene


static func key(scene: Node, code: Key, pressed: bool) -> void:
	var event := InputEventKey.new()
	event.physical_keycode = code
	event.pressed = pressed
	scene.get_viewport().push_input(event)


static func tap(scene: Node, code: Key) -> void:
	key(scene, code, true)
	key(scene, code, false)


## At 5 m/s, through anything.
static func walk(body: Node, to: Variant, units_per_metre := 1.0) -> void:
	while not body.get("position").is_equal_approx(to):
		body.set("position", body.get("position").move_toward(to, 5 * units_per_metre / 60))
		await tree().physics_frame
