class_name LatchResult
extends RefCounted
## How a request turned out. Every request gives one to whoever awaits it.

signal _resumed

var ok: bool:
	get:
		return error == null
## Why it failed, or null.
var error: LatchError
## The use that a press started. Null if there was nothing to press, or an item's use was instant.
var use: LatchUse
## The server's answer, if it was a success. That of a drop has the [code]object[/code].
var reply: LatchProtocol.ServerReply


## The caller resumes after the whole frame is applied, and never inside the library's own work.
func _finish(failure: LatchError = null) -> void:
	error = failure
	emit_signal.call_deferred(&"_resumed")


## Call it in the same step as the request was made.
func _wait() -> LatchResult:
	await _resumed
	return self
