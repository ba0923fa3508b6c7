extends SceneTree
## What is particular to this library, and so is not in the shared scenarios.

const Check := preload("check.gd")


class Prop:
	extends LatchHandle

	var news: Array[bool] = []

	func _init() -> void:
		usable_changed.connect(func(now: bool) -> void: news.append(now))


func _initialize() -> void:
	await process_frame
	await _renew_tokens_and_use_handle_scripts()
	await _be_replaced_in_a_hitch()
	await _refuse_bad_options()
	_read_bags()
	quit()


func _client() -> LatchClient:
	var client := LatchClient.new()
	client.options.url = Check.ask("server").gameUrl
	root.add_child(client)
	return client


func _token() -> String:
	return Check.ask("http", "POST", "/tokens", {"player": "ada"}).token


func _renew_tokens_and_use_handle_scripts() -> void:
	var client := _client()
	var fetched := []
	client.options.handle_script = Prop
	client.options.fetch_token = func() -> String:
		await process_frame
		fetched.append(true)
		return _token()
	Check.that((await client.join("station")).ok, "a join")
	await client.refresh()
	var watched := _check_handle(client)
	Check.same([client.max_of("health"), client.max_of("luck") == INF], [100, true])
	Check.ask("restart")
	await Check.until(func() -> bool: return fetched.size() > 1, "a second token")
	await Check.until(func() -> bool: return client.status == "online", "the reconnection")
	Check.same([client.room.id, client.id], ["station", "ada"])
	# Its lambda holds it, and would for ever if it stayed connected.
	await Check.until(func() -> bool: return not watched.get_ref(), "the old handle to be freed")
	var exits := []
	client.tree_exited.connect(func() -> void: exits.append(true))
	client.free()
	Check.same(exits, [true])


func _check_handle(client: LatchClient) -> WeakRef:
	var handle: Prop = client.handles.values()[0]
	Check.same(handle.news, [handle.usable])
	return weakref(handle)


## Godot then discards the server's last message. To reconnect would throw out the newer login.
func _be_replaced_in_a_hitch() -> void:
	var client := _client()
	client.options.token = _token()
	await client.join("station")
	Check.ask("replace", "ada")
	var change: Array = await client.status_changed
	Check.same([change[0], change[1].reason], ["closed", "replaced"])


func _refuse_bad_options() -> void:
	var client := _client()
	Check.says((await client.join("station")).error.message, "Give a token or a guest name")
	client.options.guest = "Ada"
	client.options.url = client.options.url.replace("ws:", "http:")
	Check.says((await client.connect_to_server()).error.message, "must begin with ws://")
	client.options.url = client.options.url.replace("http:", "ws:")
	Check.that((await client.join("station")).ok, "a join once they are mended")


func _read_bags() -> void:
	var inventory := LatchProtocol.ServerInventory.new({"selected": null, "instances": [
		{"id": "pack", "place": {"type": "carried"}},
		{"id": "purse", "place": {"type": "item", "instance": "pack"}},
		{"id": "coin", "place": {"type": "item", "instance": "purse"}},
	]})
	var id_of := func(instance: LatchProtocol.Instance) -> String: return instance.id
	var all := inventory.instances
	Check.same(LatchItems.outermost(all).map(id_of), ["pack"])
	Check.same(LatchItems.contents_of(all, "pack").map(id_of), ["purse"])
	Check.same(LatchItems.contents_of(all, "pack", true).map(id_of), ["purse", "coin"])
	Check.same(inventory.selected, -1)
