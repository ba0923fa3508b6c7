class_name LatchOptions
extends Resource
## How a [LatchClient] or a [LatchHost] connects. Tokens are not exported properties, so that they
## are never saved with a scene.

## The game port.
@export var url := "ws://127.0.0.1:7420"
## A display name, to play without a token on a server that allows guests.
@export var guest := ""
## Turn it off to read the frames as JSON in a debugger.
@export var compact_wire := true
## The least time between a player's moves.
@export var move_interval_ms := 100
## How long a request may wait for its answer, reconnections included.
@export var request_timeout_ms := 15_000
## A server that is silent for this long, though pinged, counts as lost.
@export var silence_ms := 10_000
@export var reconnect := true
## The first delay before reconnecting, which then doubles.
@export var reconnect_min_ms := 250
@export var reconnect_max_ms := 5_000
## What may wait in the socket between two frames of the game. For a player, 8 MiB is five seconds
## of the most that the server sends.
@export var buffer_bytes := 8 << 20

var token := ""
## In place of [member token]. It is called before each connection, so that it can renew an expired
## token. It returns a [String], and may await.
var fetch_token: Callable
## With a token: the [member LatchClient.guest_token] of a guest who has now signed in, and is to
## keep their things.
var link_guest := ""
## For a [code]wss://[/code] server whose certificate has an authority of your own.
var tls: TLSOptions
## What [method LatchPeer.export_content] gave in an earlier run. The server then sends only what
## has changed.
var saved_content := ""
## Answers to [code]client[/code] conditions, by name. Each takes a [LatchHandle] and returns a
## bool. A condition with no answer passes.
var conditions: Dictionary[String, Callable] = {}
## The script of every handle, but for those in [member handle_scripts]. It extends [LatchHandle].
var handle_script: GDScript
## Handle scripts by interactable.
var handle_scripts: Dictionary[String, GDScript] = {}


## Why these options cannot connect, or an empty string.
func problem() -> String:
	var has_token := token != "" or fetch_token.is_valid()
	if url.to_lower().get_slice("://", 0) not in ["ws", "wss"]:
		return 'The url must begin with ws:// or wss://, and is "%s".' % url
	if not has_token and not guest:
		return "Give a token or a guest name."
	if link_guest and not has_token:
		return "link_guest needs a token."
	return ""
