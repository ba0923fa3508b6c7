extends SceneTree
## Two players play the demo, with the keys that people would press.

const Check := preload("check.gd")
const Sender := preload("sender.gd")
const DEMO := preload("res://demo/courtyard.tscn")

var _ada: Node
var _bob: Node


func _initialize() -> void:
	await process_frame
	var unjoined := Check.open(DEMO.instantiate())
	# However slowly this runs, the coin that is taken stays away.
	unjoined.get_node("Coin1/LatchItem").respawn_ms = 0
	var plan := await Sender.send(unjoined)
	Check.same([plan.errors, plan.warnings], [[], []])
	_ada = await _join("Ada")
	_bob = await _join("Bob")
	await _hold_the_lever()
	await _take_and_drop_a_coin()
	await _meet_a_wall_that_only_the_server_has()
	await _come_late_and_leave()
	quit()


func _join(guest: String) -> Node:
	var scene := Check.open(DEMO.instantiate(), guest)
	await scene.get_node("Player/LatchInteractor3D").placed
	return scene


func _client(scene: Node) -> LatchClient:
	return (scene.get_node("LatchLevel") as LatchLevel).client


func _spawner(scene: Node) -> LatchSpawner:
	return scene.get_node("LatchSpawner")


func _walk(scene: Node, x: float, z: float) -> void:
	var body: CharacterBody3D = scene.get_node("Player")
	body.set_physics_process(false)
	await Check.walk(body, Vector3(x, 0.9, z))


func _prompted(scene: Node, verb: String) -> void:
	var prompt: LatchPrompt = scene.get_node("LatchPrompt")
	await Check.until(func() -> bool: return prompt.rows and prompt.rows[0].verb == verb, verb)


func _hold_the_lever() -> void:
	var uses := []
	var lever: LatchInteractable = _bob.get_node("Lever/LatchInteractable")
	lever.used.connect(func(...use: Array) -> void: uses.append(use))
	await _walk(_ada, 2.2, 0)
	await _prompted(_ada, "Pull")
	Check.same(_ada.get_node("LatchPrompt").key_label("interact"), "E")
	var figure: Node3D = _spawner(_bob).players[_client(_ada).id]
	var arrived := func() -> bool: return figure.position.distance_to(Vector3(2.2, 0, 0)) < 0.03
	await Check.until(arrived, "Bob to see Ada at the lever")

	Check.tap(_ada, KEY_E)
	Check.same((await _client(_ada).use.finished()).cause, "release")
	await _prompted(_ada, "Pull")
	Check.key(_ada, KEY_E, true)
	var hold := _client(_ada).use
	await Check.until(func() -> bool: return hold.progress > 0.3, "the ring to fill")
	Check.that(_ada.get_node("LatchPrompt").rows or not _client(_ada).use, "a prompt while holding")
	Check.same((await hold.finished()).outcome, "completed")
	Check.key(_ada, KEY_E, false)
	await Check.until(
		func() -> bool: return _bob.get_node("Gate/Bars").position.y < -1, "Bob's gate"
	)
	Check.same(uses, [["pull", _client(_ada).id]])


func _take_and_drop_a_coin() -> void:
	await _walk(_bob, -2, 1.5)
	await Check.until(func() -> bool: return _client(_bob).rows.size() > 0, "the coin's prompt")
	Check.tap(_bob, KEY_E)
	await Check.until(func() -> bool: return not _ada.get_node("Coin1").visible, "the coin to go")
	await Check.until(
		func() -> bool: return _bob.get_node("Player/Carried").text != "", "Bob's list"
	)
	Check.that(_ada.get_node("Coin2").visible, "another instance of the coin to stay")

	Check.tap(_bob, KEY_Q)
	await Check.until(func() -> bool: return _spawner(_ada).objects.size() == 1, "the dropped coin")
	var coin: Node3D = _spawner(_ada).objects.values()[0]
	var marker: LatchItem = coin.get_node("LatchItem")
	await Check.until(func() -> bool: return marker.object != null, "the coin's marker")
	Check.that(coin.position.is_equal_approx(marker.object.pos), "the coin to lie where it landed")
	await Check.until(
		func() -> bool: return _client(_bob).rows.size() > 0, "the dropped coin's prompt"
	)
	Check.tap(_bob, KEY_E)
	await Check.until(
		func() -> bool: return _spawner(_ada).objects.is_empty(), "the dropped coin to go"
	)


func _meet_a_wall_that_only_the_server_has() -> void:
	var body: Node3D = _ada.get_node("Player")
	body.position.z = -3
	await _ada.get_node("Player/LatchInteractor3D").placed
	Check.that(body.position.is_equal_approx(Vector3(2.2, 0.9, 0)), "Ada to be put back")


func _come_late_and_leave() -> void:
	var cy := await _join("Cy")
	Check.same(cy.get_node("Gate/LatchInteractable").state, "open")
	Check.that(not cy.get_node("Coin1").visible, "a coin that was taken before to be gone")
	await Check.until(func() -> bool: return _spawner(cy).players.size() == 2, "Cy to see both")
	await _client(_bob).leave()
	await Check.until(func() -> bool: return _spawner(cy).players.size() == 1, "Bob to go")
	Check.same(_spawner(_bob).players, {})
	var ada := _client(_ada).id
	_ada.queue_free()
	await Check.until(func() -> bool: return _spawner(cy).players.is_empty(), "Ada to go")
	var leaves: Array = Check.ask("http", "GET", "/events?type=leave&player=" + ada).data
	Check.same(leaves[0].cause, "leave")
