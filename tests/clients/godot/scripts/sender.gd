## What the editor's button does, without its window.

const Check := preload("check.gd")
const Admin := preload("res://addons/latch/editor/admin.gd")
const Plan := preload("res://addons/latch/editor/plan.gd")
const SceneReader := preload("res://addons/latch/editor/scene_reader.gd")


static func send(scene: Node) -> Plan:
	var admin := Admin.new()
	Check.tree().root.add_child(admin)
	admin.address = Check.ask("server").adminUrl
	admin.key = Check.ask("server").key
	var reader := SceneReader.new(scene)
	Check.same(reader.errors, [])
	var content := await admin.read_content()
	var plan := Plan.new(reader, content.body)
	var saved := await admin.save_content(plan.patch, content.etag, false)
	plan.errors.append_array(LatchJson.list(saved.body.get("errors")).map(plan.explain))
	Check.that(plan.errors or not saved.problem, "a save, and got " + saved.problem)
	admin.queue_free()
	return plan
