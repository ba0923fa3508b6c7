class_name LatchUse
extends RefCounted
## The player's running of one option, or a held use of an item. Every one that starts finishes.

signal _finished

## Empty while the use is only predicted.
var id := ""
## Empty for one of the player's own options, and for an item's use.
var object: String
var option: String
## One of [LatchProtocol.Phases].
var phase := "started"
## Whether it has taken effect.
var committed := false
## [code]completed[/code] or [code]cancelled[/code], once it has finished.
var outcome := ""
## Why it ended early: the server's cause, the reason for a refusal, or [code]disconnected[/code].
var cause := ""
## All that the server has said of it: its spot, payload, duration and so on.
var details := LatchProtocol.ServerUse.new()
## It is being shown, but the server has not agreed yet.
var predicted: bool:
	get:
		return not id and phase != "finished"
## How full a hold's bar is, from 0 to 1. A channel has no known end, and stays at 0.
var progress: float:
	get:
		if outcome == "completed" or phase == "open":
			return 1
		if details.duration_ms == 0 or _acting_since_ms == 0:
			return 0
		var now_ms := _ended_ms if _ended_ms else Time.get_ticks_usec() / 1000.0
		return clampf((now_ms - _acting_since_ms) / details.duration_ms, 0, 1)

@warning_ignore("unused_private_class_variable")
var _predicted_state := ""
## These are on the engine's clock, and 0 until they happen.
var _acting_since_ms := 0.0
var _ended_ms := 0.0


func _init(object_id: String, option_id: String) -> void:
	object = object_id
	option = option_id


## Await it for the end of the use, which may have come already.
func finished() -> LatchUse:
	if phase != "finished":
		await _finished
	return self


func _end(how: String, why: String) -> void:
	outcome = how if how else "completed" if committed else "cancelled"
	cause = why
	_ended_ms = Time.get_ticks_usec() / 1000.0
	emit_signal.call_deferred(&"_finished")
