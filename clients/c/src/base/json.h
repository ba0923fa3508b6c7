/* JSON is never made into a tree. It is checked once, and then read in place as slices of its text.
 * The readers, which are in latch.h, stay within a slice whatever is in it. */
#pragma once

#include "map.h"

enum { JSON_DEPTH_MAX = 64 };

// NOLINTBEGIN(bugprone-macro-parentheses): `cursor` is a name that it declares.
#define JSON_EACH(cursor, json)                                                                    \
    for (struct latch_json_cursor cursor = latch_json_begin(json); latch_json_next(&cursor);)
// NOLINTEND(bugprone-macro-parentheses)

/* The one value that the text holds, without the space around it. It is absent if the text is not
 * JSON in UTF-8, or is nested deeper than JSON_DEPTH_MAX. */
struct latch_json latch_json_check(const char *text, size_t size);
size_t latch_json_count(struct latch_json container);

static inline struct latch_json json_of(const struct latch_buffer *buffer) {
    return (struct latch_json){buffer->bytes, buffer->size};
}

static inline bool same_json(struct latch_json a, struct latch_json b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.text, b.text, a.size) == 0);
}

static inline struct latch_key json_key(struct latch_json json) {
    return (struct latch_key){json.text, json.size};
}

/* Each of these puts a comma first, where one belongs. With a NULL `name`, the value is an element.
 * latch_write_name() leaves the value to the caller. */
void latch_write_name(struct latch_buffer *out, const char *name);
void latch_write_json(struct latch_buffer *out, const char *name, struct latch_json value);
/* Writes nothing for a NULL text. */
void latch_write_text(struct latch_buffer *out, const char *name, const char *text);
void latch_write_bool(struct latch_buffer *out, const char *name, bool value);
void latch_write_integer(struct latch_buffer *out, const char *name, int64_t value);
/* One that is not finite is written as null. */
void latch_write_number(struct latch_buffer *out, const char *name, double value);
void latch_write_vec3(struct latch_buffer *out, const char *name, struct latch_vec3 value);
/* Begins an array or an object. */
void latch_write_open(struct latch_buffer *out, const char *name, char bracket);
/* The member at the cursor, as it stands. */
void latch_write_member(struct latch_buffer *out, const struct latch_json_cursor *member);
/* Begins a copy of an object that lacks one member, and leaves it open. */
void latch_write_all_but(struct latch_buffer *out, struct latch_json object, const char *name);
