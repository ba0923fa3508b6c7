/* The one way out for JSON: straight into a buffer, with the commas seen to.
 * Every `key` is NULL inside an array and at the top. Keys and strings must be UTF-8. */
#pragma once

#include "base/buffer.h"
#include "json/reader.h"

/* Starts as `{.out = &buffer}`, and appends to what the buffer holds. */
struct writer {
    struct buffer *out;
    bool needs_comma;
};

/* What the functions below are made of. These know nothing of keys and commas. */
void buffer_add_quoted(struct buffer *out, const char *text);
void buffer_add_integer(struct buffer *out, int64_t value);
void buffer_add_rounded(struct buffer *out, double value);
void buffer_add_vec3(struct buffer *out, struct vec3 vector);

/* Most of a message is keys and numbers. Inlined, a key that is a literal becomes a store or two,
 * and digits are written without printf(). Without the two, the server takes 4.6% more CPU time for
 * 1,024 players dropping and picking up items, and a press 6.4% more instructions. */
#define WRITER_INLINE static inline __attribute__((always_inline))

WRITER_INLINE void writer_begin_value(struct writer *writer, const char *key) {
    struct buffer *out = writer->out;
    bool literal = key && __builtin_constant_p(strlen(key)) &&
                   strspn(key, "abcdefghijklmnopqrstuvwxyz_") == strlen(key);
    size_t size = literal ? strlen(key) : 0;
    char *at = buffer_reserve(out, size + 4);
    *at = ',';
    at += writer->needs_comma;
    writer->needs_comma = true;
    if (literal) {
        at[0] = at[size + 1] = '"';
        memcpy(at + 1, key, size); // NOLINT(bugprone-not-null-terminated-result): a quote ends it.
        at[size + 2] = ':';
        at += size + 3;
    }
    out->size = (size_t)(at - out->bytes);
    if (literal || !key) return;
    buffer_add_quoted(out, key);
    buffer_add_byte(out, ':');
}

WRITER_INLINE void write_object(struct writer *writer, const char *key) {
    writer_begin_value(writer, key);
    buffer_add_byte(writer->out, '{');
    writer->needs_comma = false;
}

WRITER_INLINE void write_array(struct writer *writer, const char *key) {
    writer_begin_value(writer, key);
    buffer_add_byte(writer->out, '[');
    writer->needs_comma = false;
}

void write_object_end(struct writer *writer);
void write_array_end(struct writer *writer);

/* null for NULL. */
WRITER_INLINE void write_text(struct writer *writer, const char *key, const char *text) {
    writer_begin_value(writer, key);
    buffer_add_quoted(writer->out, text);
}

/* Nothing for NULL. */
WRITER_INLINE void write_optional_text(struct writer *writer, const char *key, const char *text) {
    if (text) write_text(writer, key, text);
}

WRITER_INLINE void write_bool(struct writer *writer, const char *key, bool value) {
    writer_begin_value(writer, key);
    memcpy(buffer_reserve(writer->out, 5), value ? "true" : "false", 5);
    writer->out->size += 5 - value;
}

WRITER_INLINE void write_integer(struct writer *writer, const char *key, int64_t value) {
    writer_begin_value(writer, key);
    buffer_add_integer(writer->out, value);
}

/* To three decimals, quickly: millimetres, grams. */
WRITER_INLINE void write_rounded(struct writer *writer, const char *key, double value) {
    writer_begin_value(writer, key);
    buffer_add_rounded(writer->out, value);
}

/* Rounded likewise. */
WRITER_INLINE void write_vec3(struct writer *writer, const char *key, struct vec3 vector) {
    writer_begin_value(writer, key);
    buffer_add_vec3(writer->out, vector);
}

void write_texts(struct writer *writer, const char *key, text_list texts);
/* As many digits as it takes to read back the same. */
void write_number(struct writer *writer, const char *key, double value);
/* Text that is JSON already; nothing for NULL. */
void write_raw(struct writer *writer, const char *key, const char *json);
/* Nothing for NULL. */
void write_json(struct writer *writer, const char *key, const cJSON *value);

/* `value` as compact text, for free(); NULL for NULL. */
char *json_print(const cJSON *value);
