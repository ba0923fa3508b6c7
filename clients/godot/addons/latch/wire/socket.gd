class_name LatchSocket
extends RefCounted
## One WebSocket: batches what goes out, decodes what comes in, and notices silence.

signal opened
## The whole messages of one frame.
signal received(messages: Array[Dictionary])
signal lost(error: LatchError)

## Well under the server's limit on a frame.
const _BATCH_BYTES := 24_000

var _options: LatchOptions
var _url: String
var _peer := WebSocketPeer.new()
var _decoder := LatchDecoder.new()
## At most one of the two batches has anything, which keeps moves and requests in order.
var _texts := PackedStringArray()
var _moves := StreamPeerBuffer.new()
var _text_bytes := 0
var _silent_ms := 0.0
var _pinged := false
var _open := false
var _closed := false
var _fault := ""


func _init(url: String, options: LatchOptions) -> void:
	_url = url
	_options = options
	# Godot's own 64 KiB is 40 ms of a snapshot, and a web build drops what does not fit.
	_peer.inbound_buffer_size = options.buffer_bytes
	_peer.outbound_buffer_size = options.buffer_bytes
	_peer.max_queued_packets = 1 << 16
	if _peer.connect_to_url(url, options.tls) != OK:
		_fault = "the address cannot be reached"


func poll(elapsed_ms: float) -> void:
	_silent_ms += elapsed_ms
	_peer.poll()
	if not _open and _peer.get_ready_state() == WebSocketPeer.STATE_OPEN:
		_open = true
		opened.emit()
	while not _closed and not _fault and _peer.get_available_packet_count() > 0:
		_read(_peer.get_packet())
	if _closed:
		return
	if _fault:
		_lose(_fault)
	elif _peer.get_ready_state() == WebSocketPeer.STATE_CLOSED:
		_report_close()
	elif _silent_ms > _options.silence_ms:
		_lose("the server went silent")
	elif _silent_ms > _options.silence_ms / 2.0 and _open and not _pinged:
		_pinged = true
		send('{"type":"ping","id":0}')


## All that is sent in one step of the engine shares a frame.
func send(text: String) -> void:
	var size := text.to_utf8_buffer().size()
	if _text_bytes + size > _BATCH_BYTES or _moves.get_size() > 0:
		_flush()
	if _texts.is_empty():
		_flush.call_deferred()
	_texts.append(text)
	_text_bytes += size


## As [method send], but in binary where the server takes that.
func send_move(move: Dictionary) -> void:
	if _decoder.compact:
		if _texts or _moves.get_size() > _BATCH_BYTES:
			_flush()
		if _moves.get_size() == 0:
			_flush.call_deferred()
		if LatchMoves.write(_moves, move):
			return
	send(LatchJson.write(move))


func close() -> void:
	_flush()
	_closed = true
	_peer.close()


func _read(frame: PackedByteArray) -> void:
	_silent_ms = 0
	_pinged = false
	var messages := (
		_decoder.read_text(frame.get_string_from_utf8())
		if _peer.was_string_packet()
		else _decoder.read_binary(frame)
	)
	if _decoder.fault:
		_fault = "a frame cannot be read: " + _decoder.fault
	else:
		received.emit(messages)


## Godot discards the frames that come in the same poll as the close, and so the server's `closing`.
## The close itself repeats the reason.
func _report_close() -> void:
	var reason := _peer.get_close_reason()
	if reason in LatchConnection.CLOSING_REASONS:
		lost.emit(LatchError.new(reason, "The server closed the connection: %s." % reason))
	else:
		_lose("the socket closed" if _open else "no Latch game port answers there")


func _lose(why: String) -> void:
	lost.emit(LatchError.new("disconnected", "%s: %s." % [_url, why]))


func _flush() -> void:
	if _peer.get_ready_state() == WebSocketPeer.STATE_OPEN:
		var status := OK
		if _texts:
			status = _peer.send_text('{"messages":[%s]}' % ",".join(_texts))
		elif _moves.get_size() > 0:
			status = _peer.send(_moves.data_array)
		if status != OK:
			_fault = "a frame cannot be sent"
	_texts.clear()
	_moves.clear()
	_text_bytes = 0
