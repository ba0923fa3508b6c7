/* The compact wire, as docs/wire.md specifies it. An event is encoded the same for every player who
 * hears it, and for every host, so nothing here knows of a connection. */
#pragma once

#include "protocol/encode.h"

#define COMPACT_WIRE "compact" /* As `hello` names it. */

/* ---- phrases.c ---- */
enum { PHRASES_MAX = 128, PHRASE_BUCKETS = 1024 };

/* The runs of JSON that are sent as a byte or two. Each client is told them, so they are no part of
 * the format, and may change in any release. */
struct phrases {
    size_t count;
    struct phrase {
        const char *text;
        uint8_t size;
        uint8_t next; /* The next longest in its bucket, from 1; or 0. */
    } at[PHRASES_MAX];
    uint8_t longest[PHRASE_BUCKETS]; /* Likewise, by a hash of the first bytes. */
};

/* `id_prefix`, with which this run's generated ids begin, is borrowed, or NULL. */
void phrases_init(struct phrases *phrases, const char *id_prefix);
/* Writes at most `size` bytes, and returns how many. */
size_t phrases_shorten(const struct phrases *phrases, const char *json, size_t size, uint8_t *to);

/* ---- compact.c ---- */
/* Zero it, and call phrases_init(). */
struct compact_encoder {
    struct phrases phrases;
    struct json_cache prompts;
    struct buffer json;

    /* The records that have been written, until the caller empties both. */
    struct buffer records;
    VEC(size_t) ends;
};

void compact_encode_table(struct compact_encoder *encoder);
/* Messages as the encode_ functions give them. */
void compact_encode_lines(struct compact_encoder *encoder, const struct buffer *lines);
void compact_encode_event(struct compact_encoder *encoder, const struct event *event,
                          bool for_host);
void compact_encoder_free(struct compact_encoder *encoder);
