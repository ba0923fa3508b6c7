/* Turns one socket's frames, of either wire, into whole messages of JSON: their pages joined, and
 * all that the compact wire leaves out put back. docs/wire.md has the format. */
#pragma once

#include "../base/json.h"

/* A few bytes may stand for a long text, again and again. This bounds what one frame becomes. */
enum { DECODED_FRAME_BYTES_MAX = 128 << 20 };

/* Ready when all but `heap` is zero. */
struct latch_decoder {
    struct latch_heap *heap;
    const char *fault; /* Why a frame could not be read. The decoder is then of no more use. */
    size_t budget;     /* What is left of DECODED_FRAME_BYTES_MAX. */
    struct latch_map pages;

    /* These come in the first binary frame, and are NULL until then. */
    struct json_list *phrases, *reasons;
    /* What came earlier, and may be referred to. */
    struct latch_map rooms, room_ids; /* By id; and ids by handle. */
    struct latch_map lists;           /* By the type of a message and its `for_player`. */
};

/* Adds the frame's messages to `out`, each followed by a NUL. If it returns false, none of them may
 * be used, and either `fault` is set or memory has run out. */
bool latch_decode(struct latch_decoder *decoder, const void *frame, size_t size, bool binary,
                  struct latch_buffer *out);
/* Makes it ready for another socket. */
void latch_decoder_reset(struct latch_decoder *decoder);

/* The rest is shared by the decoder's own files. */

/* A message, and the members that say what it is and whom it is for. */
struct envelope {
    struct latch_json json, type, room, for_player, more;
};

/* An array's elements, with a copy of their text, in one block. */
struct json_list {
    size_t count;
    struct latch_json at[];
};

/* Of a room, with texts as JSON. */
struct known_room {
    struct latch_json id;
    uint32_t handle;
    struct latch_map players; /* Ids by handle. */
    struct latch_map objects; /* By id. */
    struct latch_map hosted;  /* The ids of a host's players who are there. */
};

/* Notes the first fault, and returns false. */
static inline bool refuse(struct latch_decoder *decoder, const char *why) {
    if (!decoder->fault) decoder->fault = why;
    return false;
}

static inline bool is_decoding(const struct latch_decoder *decoder) {
    return !decoder->fault && !decoder->heap->failed;
}

/* Call it before handling so many bytes that were not in the frame. */
static inline bool spend(struct latch_decoder *decoder, size_t size) {
    if (size > decoder->budget) return refuse(decoder, "a frame stands for too much");
    decoder->budget -= size;
    return true;
}

static inline bool expect(struct latch_decoder *decoder, struct latch_json json,
                          enum latch_json_type type) {
    if (latch_json_type_of(json) == type) return true;
    return refuse(decoder, type == LATCH_JSON_ARRAY    ? "a list is missing"
                           : type == LATCH_JSON_OBJECT ? "an object is missing"
                                                       : "a text is missing");
}

/* pages.c. True if `message` is whole: as it came, or now joined into `joined` with earlier pages.
 */
bool latch_pages_add(struct latch_decoder *decoder, struct envelope *message,
                     struct latch_buffer *joined);
void latch_pages_clear(struct latch_decoder *decoder);

/* history.c. Writes a whole message as the JSON wire would have sent it, and remembers it. */
void latch_history_complete(struct latch_decoder *decoder, const struct envelope *message,
                            struct latch_buffer *out);
void latch_history_clear(struct latch_decoder *decoder);
/* Each of these refuses what it does not have, and returns NULL or an absent value. */
struct known_room *latch_history_room(struct latch_decoder *decoder, uint32_t handle);
struct latch_json latch_history_player(struct latch_decoder *decoder, const struct known_room *room,
                                       uint32_t handle);
struct latch_json latch_history_view_entry(struct latch_decoder *decoder, struct latch_json player,
                                           size_t index);
/* Refuses an element that is not of that type. */
struct json_list *latch_json_list(struct latch_decoder *decoder, struct latch_json array,
                                  enum latch_json_type type);
