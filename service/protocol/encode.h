/* The world as JSON, for both transports. schema/protocol.schema.json describes the messages.
 *
 * The encode_ functions append whole messages to a buffer, one to a line: each ends in '\n' and
 * holds no other. A message whose lists would outgrow a frame becomes several, as pages. */
#pragma once

#include "content/catalogue.h"
#include "model/command.h"
#include "model/event.h"
#include "json/writer.h"

/* ---- json_cache.c ---- */
enum {
    JSON_CACHE_ENTRIES_MAX = 6144,
    JSON_CACHE_BYTES_MAX = 2 * 1024 * 1024, /* At either limit it starts afresh. */
};

struct json_cache {
    struct json_cache_entry *slots;
    size_t count;
    struct buffer text;
};

/* Writes an array's element: as it was written for that hash before, or else by `write`. */
void json_cache_write(struct json_cache *cache, struct writer *writer, uint64_t hash,
                      void (*write)(struct writer *writer, const void *subject),
                      const void *subject);
void json_cache_free(struct json_cache *cache);

enum {
    PROTOCOL_VERSION = 1,
    FRAME_BYTES_MAX = 32 * 1024,
    LINE_BYTES_MAX = FRAME_BYTES_MAX - 64, /* Leaves room for the frame around it. */
};

const char *event_name(enum event_type type);

/* For a host or an admin, an event that is meant for one player says so in `for_player`, and secret
 * variables are included.
 * The cache may be NULL. It makes views quicker to write, and changes nothing in them. */
void encode_event(struct buffer *out, const struct event *event, bool for_host,
                  struct json_cache *json_cache);
/* As the compact wire has it: with handles, and without what the hearer was last told. */
void encode_event_changes(struct buffer *out, const struct event *event, bool for_host);
/* The same fields, unpaged and without `for_player`, into an object that the caller has opened. */
void write_event_fields(struct writer *writer, const struct event *event);
void encode_closing(struct buffer *out, const char *reason, const char *message);

/* What the connection adds to a reply. */
struct reply_context {
    bool host;
    int64_t now_ms;
    const char *identity; /* This and the rest are for hello. */
    int64_t revision;
    const char *token; /* A guest's, or NULL. */
    bool compact;
};

/* A message of no known type is a command of COMMAND_TYPE_COUNT. */
void encode_reply(struct buffer *out, const struct command *command, const struct result *result,
                  const struct reply_context *context);
