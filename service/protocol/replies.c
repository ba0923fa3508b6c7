/* The `reply` to a command, and `closing`. */
#include "protocol/compact.h"
#include "protocol/gateway_stats.h"
#include "protocol/info.h"

enum { REPLY_PROBLEMS_MAX = 20 };

const char *const closing_names[] = {"replaced",  "kicked",       "shutdown",   "too_slow",
                                     "too_large", "rate_limited", "overloaded", "hello_timeout",
                                     "silent",    "banned"};

void encode_closing(struct buffer *out, const char *reason, const char *message) {
    struct writer writer = {.out = out};
    write_message(&writer, "closing");
    write_text(&writer, "reason", reason);
    write_text(&writer, "message", message);
    write_message_end(&writer);
}

static void write_failure(struct writer *writer, const struct command *command,
                          const struct result *result) {
    /* On the socket, acting on a room is `act` too, and bad actions are a bad request. */
    enum command_type type = command->type == COMMAND_ACT_ON_ROOM ? COMMAND_ACT : command->type;
    struct refusal refusal = result->refusal;
    if (refusal.reason == REASON_INVALID_CONTENT) refusal.reason = REASON_BAD_REQUEST;
    if (type != COMMAND_TYPE_COUNT) write_text(writer, "request", command_specs[type].name);
    write_refusal_fields(writer, &refusal);
    if (!result->problems) return;
    struct problems first = *result->problems;
    first.kept.count = MIN(first.kept.count, REPLY_PROBLEMS_MAX);
    write_problems(writer, "errors", &first);
}

static void write_view(struct writer *writer, const struct view *view) {
    write_object(writer, "view");
    write_text(writer, "focus", view->focus);
    write_lists(writer, (struct paged_lists){{PAGED("near", view->near, write_near_object)}});
    write_object_end(writer);
}

static void write_success(struct writer *writer, const struct command *command,
                          const struct result *result, const struct reply_context *context) {
    if (result->replayed) write_bool(writer, "replayed", true);
    switch (command->type) {
    case COMMAND_HELLO:
        write_text(writer, "player", context->identity);
        write_text(writer, "role", context->host ? "host" : "player");
        write_integer(writer, "revision", context->revision);
        if (context->compact) write_text(writer, "wire", COMPACT_WIRE);
        write_optional_text(writer, "token", context->token);
        write_integer(writer, "now_ms", context->now_ms);
        break;
    case COMMAND_PING: write_integer(writer, "now_ms", context->now_ms); break;
    case COMMAND_JOIN:
        write_text(writer, "room", result->room_id);
        write_vec3(writer, "pos", result->pos);
        write_integer(writer, "epoch", result->epoch);
        break;
    case COMMAND_INTERACT:
    case COMMAND_USE_ITEM:
        if (!*result->use) break;
        write_text(writer, "use", result->use);
        write_progress_fields(writer, result->phase, result->committed, result->cause);
        break;
    case COMMAND_DROP: write_text(writer, "object", result->object); break;
    case COMMAND_REFRESH:
        if (result->view) write_view(writer, result->view);
        break;
    default: break;
    }
}

static void encode_whole_reply(struct buffer *out, const struct command *command,
                               const struct result *result, const struct reply_context *context) {
    struct writer writer = {.out = out};
    bool ok = result->refusal.reason == REASON_NONE;
    write_message(&writer, "reply");
    write_raw(&writer, "id", command->reply_id);
    write_bool(&writer, "ok", ok);
    if (context->host) write_optional_text(&writer, "for_player", command->player);
    if (ok)
        write_success(&writer, command, result, context);
    else
        write_failure(&writer, command, result);
    write_message_end(&writer);
}

void encode_reply(struct buffer *out, const struct command *command, const struct result *result,
                  const struct reply_context *context) {
    size_t start = out->size;
    encode_whole_reply(out, command, result, context);
    if (out->size - start <= LINE_BYTES_MAX) return;

    /* A reply cannot be paged. A view can, and of `errors` the message has the first. */
    out->size = start;
    if (result->view) {
        struct event view = {.type = EVENT_VIEW, .player = command->player, .view = *result->view};
        encode_event(out, &view, context->host, NULL);
    }
    struct result rest = *result;
    rest.view = NULL;
    rest.problems = NULL;
    encode_whole_reply(out, command, &rest, context);
}
