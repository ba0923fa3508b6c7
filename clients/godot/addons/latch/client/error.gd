class_name LatchError
extends RefCounted
## A refusal, or a request that got no answer.

## One of [LatchProtocol.Reasons], or why the server closed the connection. After
## [code]timeout[/code] and [code]disconnected[/code], the request may have taken effect.
var reason: String
## A sentence for developers.
var message: String
## The authored tag of the condition that failed.
var reason_tag: String
## The facts behind it, such as [code]distance_m[/code].
var detail: Dictionary
## What is wrong in the actions of a refused [code]act[/code].
var errors: Array[LatchProtocol.ServerReplyError]
## The type of the message that failed.
var request: String
## Send the same request with this key to learn its outcome, with no second effect.
var idempotency_key: String


func _init(why: String, sentence: String) -> void:
	reason = why
	message = sentence


func _to_string() -> String:
	return "%s: %s" % [reason, message]


static func from_reply(reply: LatchProtocol.ServerReply) -> LatchError:
	var error := LatchError.new(reply.reason, reply.message)
	error.reason_tag = reply.reason_tag
	error.detail = reply.detail
	error.errors = reply.errors
	error.request = reply.request
	return error
