class_name LatchConnection
extends RefCounted
## Stays logged in across sockets, and sends again what was not answered.

signal received(message: Dictionary)
signal frame_ended
## The server has accepted the login. Time to call [method prepare] for each room to return to.
signal greeted(hello: LatchProtocol.ServerReply)
signal status_changed(status: String, error: LatchError)

const CLOSING_REASONS: Array[String] = [
	"replaced", "kicked", "banned", "shutdown", "overloaded", "too_slow", "too_large", "silent",
	"hello_timeout", "rate_limited"
]
## Trying again would not help, or would fight the newer login.
const _FINAL: Array[String] = [
	"replaced", "kicked", "banned", "too_large", "unauthorized", "forbidden", "bad_request"
]
## Deadlines count no more than this for one frame of the game: its hitch is not the server's fault.
const _STEP_MAX_MS := 250.0


class Request:
	var message: Dictionary
	var text: String
	## Takes a reply and an error, one of them null. It is called in order with the events.
	var answer: Callable
	## None for a step in coming online, which lasts only as long as its socket.
	var deadline_ms := INF
	## It waits behind a request that has a follow-up, and has not been sent.
	var held := false
	var follow_up: Callable
	## The player's later requests wait for it.
	var holding := false


var status := "closed"
var guest_token := ""
## The server's clock, as late as its messages are.
var server_now_ms: float:
	get:
		return _ticks_ms() + _clock_offset_ms

var _options: LatchOptions
var _content: LatchContent
var _url: String
var _socket: LatchSocket
## Those that are not held are in the order in which they are sent.
var _requests: Dictionary[int, Request] = {}
## For each player who awaits a follow-up, the ids of the requests that they have made since.
var _held: Dictionary[String, Array] = {}
## The latest of each player. A client's own is under "".
var _moves: Dictionary[String, Dictionary] = {}
var _connecting: Array[LatchResult] = []
## Once a link has worked, that token may expire, and would then spoil a hello.
var _linked_guest := ""
var _last_id := 0
var _attempt := 0
var _failures := 0
var _preparing := 0
var _clock_offset_ms := Time.get_unix_time_from_system() * 1000 - _ticks_ms()
var _polled_at_ms := _ticks_ms()
## The clock of deadlines, which stands still in a hitch.
var _now_ms := 0.0
var _retry_at_ms := INF
var _next_move_ms := 0.0


func _init(content: LatchContent) -> void:
	_content = content


func poll() -> void:
	var elapsed_ms := minf(_ticks_ms() - _polled_at_ms, _STEP_MAX_MS)
	_polled_at_ms = _ticks_ms()
	_now_ms += elapsed_ms
	if _now_ms >= _retry_at_ms:
		_open_socket()
	# A listener may drop the socket, which must outlive its own poll.
	var socket := _socket
	if socket:
		socket.poll(elapsed_ms)
	for id: int in _requests.keys():
		if _requests.has(id) and _requests[id].deadline_ms <= _now_ms:
			var sentence := "No answer to %s came in time." % _requests[id].message.type
			_answer(id, null, LatchError.new("timeout", sentence))
	if _moves and _now_ms >= _next_move_ms:
		_next_move_ms = _now_ms + _options.move_interval_ms
		for player in _moves:
			_socket.send_move(_moves[player])
		_moves.clear()


## The first attempt is not repeated, so that a wrong address shows at once.
func open(options: LatchOptions) -> LatchResult:
	var result := LatchResult.new()
	if status == "online":
		result._finish()
		return result
	_connecting.append(result)
	if status == "closed":
		_options = options
		_url = options.url
		_retry_at_ms = _now_ms
		_set_status("connecting", null)
	return result


func close(error: LatchError = null) -> void:
	if status == "closed":
		return
	var cause := error if error else LatchError.new("disconnected", "The connection was closed.")
	_drop_socket()
	var unanswered := _requests.keys()
	_finish_connecting(cause)
	_set_status("closed", error)
	for id: int in unanswered:
		_answer(id, null, LatchError.new(cause.reason, cause.message))


## [param follow_up] runs on success. What it asks goes ahead of the player's later requests.
func request(message: Dictionary, answer: Callable, follow_up := Callable()) -> void:
	var id := _register(message, answer)
	if status == "closed":
		var sentence := "Not connected: call connect_to_server() or join()."
		_answer(id, null, LatchError.new("disconnected", sentence))
		return
	_requests[id].deadline_ms = _now_ms + _options.request_timeout_ms
	_requests[id].follow_up = follow_up
	_send_in_turn(id)


## A request that must be answered before the connection counts as online.
func prepare(message: Dictionary, answer: Callable) -> void:
	if not _socket:
		return
	_preparing += 1
	var id := _register(message, _prepared.bind(answer))
	_socket.send(_requests[id].text)


## Only each player's latest move is sent, and all players' in one frame.
func move(message: Dictionary) -> void:
	if status == "online":
		_moves[message.get("player", "")] = message


func forget_move(player: String) -> void:
	_moves.erase(player)


static func _ticks_ms() -> float:
	return Time.get_ticks_usec() / 1000.0


func _send_in_turn(id: int) -> void:
	var next: Request = _requests.get(id)
	if not next:
		return
	var player: String = next.message.get("player", "")
	next.held = _held.has(player)
	if next.held:
		_held[player].append(id)
		return
	_requests.erase(id)
	_requests[id] = next
	next.holding = not next.follow_up.is_null()
	if next.holding:
		_held[player] = []
	if status == "online":
		# A press is judged from where the player stands now. As JSON, the move shares its frame.
		if _moves.has(player):
			_socket.send(LatchJson.write(_moves[player]))
		forget_move(player)
		_socket.send(next.text)


func _end_hold(answered: Request, succeeded: bool) -> void:
	var player: String = answered.message.get("player", "")
	var held := _held[player]
	_held.erase(player)
	if succeeded and answered.follow_up.is_valid():
		answered.follow_up.call()
	for id: int in held:
		_send_in_turn(id)


func _register(message: Dictionary, answer: Callable) -> int:
	_last_id += 1
	var added := Request.new()
	added.message = message
	# Encoded now: a retry must be the same request, whatever the game does to its arguments.
	added.text = LatchJson.write(message.merged({"id": _last_id}))
	added.answer = answer
	_requests[_last_id] = added
	return _last_id


func _answer(id: int, reply: LatchProtocol.ServerReply, error: LatchError) -> void:
	var answered: Request = _requests.get(id)
	if not answered:
		return
	_requests.erase(id)
	if error:
		error.request = answered.message.type
		error.idempotency_key = answered.message.get("idempotency_key", "")
	# A host may have removed, and so freed, the player who asked.
	if answered.answer.is_valid():
		answered.answer.call(reply, error)
	if answered.holding:
		_end_hold(answered, error == null)


func _prepared(reply: LatchProtocol.ServerReply, error: LatchError, answer: Callable) -> void:
	if error and error.reason in ["overloaded", "rate_limited"]:
		_lose(error)
		return
	var attempt := _attempt
	if answer.is_valid():
		answer.call(reply, error)
	if attempt == _attempt:
		_preparing -= 1
		if _preparing == 0:
			_come_online()


func _open_socket() -> void:
	_retry_at_ms = INF
	if _options.problem():
		close(LatchError.new("bad_request", _options.problem()))
		return
	_attempt += 1
	var attempt := _attempt
	var token := guest_token if guest_token else _options.token
	if _options.fetch_token.is_valid():
		token = LatchJson.text(await _options.fetch_token.call())
		if attempt != _attempt:
			return
		if not token:
			_lose(LatchError.new("disconnected", "fetch_token gave no token."))
			return
	_socket = LatchSocket.new(_url, _options)
	_socket.opened.connect(_say_hello.bind(token))
	_socket.received.connect(_receive)
	_socket.lost.connect(_lose)


func _say_hello(token: String) -> void:
	var hello := {"type": "hello", "protocol": 1}
	hello.merge({"token": token} if token else {"guest": _options.guest})
	if _options.link_guest and _options.link_guest != _linked_guest:
		hello["guest_token"] = _options.link_guest
	if _options.compact_wire:
		hello["wire"] = "compact"
	if _content._digest:
		hello["content_digest"] = _content._digest
	prepare(hello, _greet)


func _greet(reply: LatchProtocol.ServerReply, error: LatchError) -> void:
	if error:
		_lose(error)
		return
	guest_token = reply.token
	_linked_guest = _options.link_guest
	if reply.has("now_ms"):
		_clock_offset_ms = reply.now_ms - _ticks_ms()
	greeted.emit(reply)


func _come_online() -> void:
	_failures = 0
	for id in _requests:
		if not _requests[id].held:
			_socket.send(_requests[id].text)
	_finish_connecting(null)
	_set_status("online", null)


func _finish_connecting(error: LatchError) -> void:
	for result in _connecting:
		result._finish(error)
	_connecting.clear()


func _receive(messages: Array[Dictionary]) -> void:
	var attempt := _attempt
	for message in messages:
		if attempt != _attempt:
			break
		var type := LatchJson.text(message.get("type"))
		if type == "closing":
			var closing := LatchProtocol.ServerClosing.new(message)
			_url = closing.url if closing.url else _url
			_lose(LatchError.new(closing.reason, closing.message))
		elif type == "reply" and message.get("id") is float:
			_receive_reply(LatchProtocol.ServerReply.new(message))
		else:
			received.emit(message)
	frame_ended.emit()


func _receive_reply(reply: LatchProtocol.ServerReply) -> void:
	if reply.has("now_ms"):
		# The sample that was least delayed is the best.
		_clock_offset_ms = maxf(_clock_offset_ms, reply.now_ms - _ticks_ms())
	if reply.ok:
		_answer(int(reply.id), reply, null)
	else:
		_answer(int(reply.id), null, LatchError.from_reply(reply))


func _lose(error: LatchError) -> void:
	var first := status == "connecting"
	var retry := error.reason == "moved" or (_options.reconnect and not first)
	if not retry or error.reason in _FINAL:
		close(error)
		return
	_drop_socket()
	var unsafe := _requests.keys().filter(_is_unrepeatable) if status == "online" else []
	var delay_ms := minf(_options.reconnect_max_ms, _options.reconnect_min_ms * 2.0 ** _failures)
	_failures += 1
	# Spread out, so that a restarted server is not met by everyone at once.
	_retry_at_ms = _now_ms + delay_ms * (0.5 + RandomNumberGenerator.new().randf() / 2)
	if not first:
		_set_status("reconnecting", error)
	for id: int in unsafe:
		_answer(id, null, LatchError.new("disconnected", error.message))


## Every other request has a key, or does no more the second time than the first.
func _is_unrepeatable(id: int) -> bool:
	var message := _requests[id].message
	return message.type == "act" and not message.has("idempotency_key")


func _drop_socket() -> void:
	_attempt += 1
	if _socket:
		_socket.close()
	_socket = null
	_preparing = 0
	_moves.clear()
	_retry_at_ms = INF
	_next_move_ms = 0
	for id: int in _requests.keys():
		if _requests[id].deadline_ms == INF:
			_requests.erase(id)


func _set_status(next: String, error: LatchError) -> void:
	if next != status:
		status = next
		status_changed.emit(next, error)
