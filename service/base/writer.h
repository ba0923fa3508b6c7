/* The one way out for JSON: straight into a buffer, with the commas seen to.
 * Every `key` is NULL inside an array and at the top. Keys and strings must be UTF-8. */
#pragma once

#include "base/buffer.h"
#include "base/json.h"
#include "base/vec.h"

/* Starts as `{.out = &buffer}`, and appends to what the buffer holds. */
struct writer {
    struct buffer *out;
    bool needs_comma;
};

void write_object(struct writer *writer, const char *key);
void write_object_end(struct writer *writer);
void write_array(struct writer *writer, const char *key);
void write_array_end(struct writer *writer);

/* null for NULL. */
void write_text(struct writer *writer, const char *key, const char *text);
/* Nothing for NULL. */
void write_optional_text(struct writer *writer, const char *key, const char *text);
void write_texts(struct writer *writer, const char *key, text_list texts);
void write_bool(struct writer *writer, const char *key, bool value);
void write_integer(struct writer *writer, const char *key, int64_t value);
/* As many digits as it takes to read back the same. */
void write_number(struct writer *writer, const char *key, double value);
/* To three decimals, quickly: millimetres, grams. */
void write_rounded(struct writer *writer, const char *key, double value);
/* Rounded likewise. */
void write_vec3(struct writer *writer, const char *key, struct vec3 vector);
/* Text that is JSON already; nothing for NULL. */
void write_raw(struct writer *writer, const char *key, const char *json);
/* Nothing for NULL. */
void write_json(struct writer *writer, const char *key, const cJSON *value);

/* `value` as compact text, for free(); NULL for NULL. */
char *json_print(const cJSON *value);
