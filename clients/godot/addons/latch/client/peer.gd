@abstract class_name LatchPeer
extends Node
## What a [LatchHost] hears once, and each [LatchPlayer] hears of their own room.
##
## [code]by_range[/code] says that nothing has happened to the object or the player: it has only
## come into, or gone out of, [code]object_range_m[/code].

@warning_ignore_start("unused_signal")
## With [code]reconnecting[/code] and [code]closed[/code], [param error] says why, unless the game
## itself disconnected.
signal status_changed(status: String, error: LatchError)
signal content_changed(content: LatchContent)
## A snapshot starts: forget what was drawn of this room. It may already hold objects.
signal room_entered(room: LatchRoom)
signal rules_changed(rules: LatchProtocol.Rules, room: LatchRoom)
signal solids_changed(solids: Array[LatchProtocol.Solid], room: LatchRoom)
## An object appeared or changed.
signal object_changed(object: LatchProtocol.RoomObject, room: LatchRoom, by_range: bool)
signal object_removed(
	object: LatchProtocol.RoomObject, room: LatchRoom, cause: String, by_range: bool
)
## The room's variables, whole.
signal vars_changed(vars: Dictionary, room: LatchRoom)
signal player_joined(player: LatchOccupant, room: LatchRoom, by_range: bool)
signal player_left(player: LatchOccupant, room: LatchRoom, by_range: bool)
signal player_moved(player: LatchOccupant, room: LatchRoom)
## What anyone holds, wears or shows changed.
signal appearance_changed(appearance: LatchProtocol.ServerAppearance, room: LatchRoom)
## Anyone's use entered a phase.
signal use_seen(use: LatchProtocol.ServerUse, room: LatchRoom)
signal cue_received(cue: LatchProtocol.ServerCue)
## Every event as it came, with its pages joined.
signal message_received(message: LatchMessage)
@warning_ignore_restore("unused_signal")

## [code]closed[/code], [code]connecting[/code], [code]online[/code] or [code]reconnecting[/code].
var status: String:
	get:
		return _session.connection.status
var content: LatchContent:
	get:
		_session.load_saved_content()
		return _session.content
## The server's clock, for [code]acting_since_ms[/code] and [code]spoils_ms[/code].
var server_now_ms: float:
	get:
		return _session.connection.server_now_ms

var _session: LatchSession


## The content as text, for [member LatchOptions.saved_content] in a later run.
func export_content() -> String:
	return content._export()


## Adds a call's options to its message. A misspelt one is an error, and not silently left out.
static func _add_options(message: Dictionary, given: Dictionary, known: Array) -> LatchError:
	for option: String in given:
		if option not in known:
			var sentence := '%s has no option "%s". It has: %s.'
			return LatchError.new(
				"bad_request", sentence % [message.type, option, ", ".join(known)]
			)
		if given[option] != null:
			message[option] = LatchJson.plain(given[option])
	return null
