@tool
extends HTTPRequest
## Calls the server's HTTP API, one request at a time.


class Answer:
	var body := {}
	var etag := ""
	## Why it failed, as a sentence.
	var problem := ""


var address := ""
var key := ""


func _init() -> void:
	timeout = 120
	# Without threads it reads one chunk for each frame, and an idle editor draws few.
	use_threads = true
	# A redirect would take the key with it.
	max_redirects = 0


## An address as people type or paste it, cut down to its scheme, host, port and any proxy's path.
static func tidy(typed: String) -> String:
	var bare := typed.strip_edges().get_slice("#", 0).get_slice("?", 0)
	bare = bare.rstrip("/").trim_suffix("/api/v1")
	return bare if "://" in bare else "http://" + bare


func read_content() -> Answer:
	return await _call(HTTPClient.METHOD_GET, "/content", [], "")


## Fails if the content is no longer the one with that [param etag].
func save_content(patch: Dictionary, etag: String, dry_run: bool) -> Answer:
	var path := "/content?dry_run=1" if dry_run else "/content"
	var headers := ["Content-Type: application/json", "If-Match: " + etag]
	return await _call(HTTPClient.METHOD_PATCH, path, headers, LatchJson.write(patch))


func _call(method: HTTPClient.Method, path: String, headers: Array, body: String) -> Answer:
	var answer := Answer.new()
	if not address.begins_with("http://") and not address.begins_with("https://"):
		answer.problem = "Give the address of the admin port, such as http://127.0.0.1:7421."
		return answer
	var signed := headers + ["Authorization: Bearer " + key]
	var status := 0
	if request(address + "/api/v1" + path, signed, method, body) == OK:
		var outcome: Array = await request_completed
		status = outcome[1]
		var text := (outcome[3] as PackedByteArray).get_string_from_utf8()
		answer.body = LatchJson.map(LatchJson.parse(text))
		for header: String in outcome[2]:
			if header.to_lower().begins_with("etag:"):
				answer.etag = header.substr(5).strip_edges()
	answer.problem = _problem(status, answer.body)
	return answer


func _problem(status: int, body: Dictionary) -> String:
	match status:
		200 when body:
			return ""
		0:
			return "Nothing answers at %s. Is that the admin port of a running server?" % address
		401:
			return "The server does not know that key."
		412:
			return "Somebody has saved content since the preview. Nothing was sent: preview again."
		426:
			return "That is the game port. The admin port is 7421 by default."
	return body.get("message", "What answers at %s is not Latch's admin port." % address)
