/* The one way in for JSON. cJSON is lenient, so the text is first held to RFC 8259, and beyond it:
 * no NUL in a string, no repeated key, no infinite number, no deep nesting. Safe on any thread.
 * The getters match case, and accept NULL or a value of the wrong type. */
#pragma once

#include "base/geometry.h"
#include "base/vec.h"

#include <cjson/cJSON.h>

enum { JSON_DEPTH_MAX = 48 };

struct json_error {
    char message[160]; /* A sentence, with the line and column where they are known. */
    bool too_many_values;
};

/* Has cJSON allocate as all else does, so that running out of memory is logged. Call it first. */
void json_configure_library(void);

/* `text` needs no terminator, and `error` may be NULL. Free the result with cJSON_Delete(). */
cJSON *json_parse(const char *text, size_t size, struct json_error *error);
/* For what a client sends. A value takes up to 150 bytes of memory and as few as two of text, so a
 * limit on bytes is not enough. Arrays and objects count as values too. Too many are refused before
 * any is built. */
cJSON *json_parse_at_most(const char *text, size_t size, size_t values_max,
                          struct json_error *error);

/* The long arrays of a document, which are to be kept as text and read one element at a time. */
struct json_outline {
    text_list through; /* The keys of the arrays of objects that lead to them from the top. */
    text_list unbuilt; /* Their own keys. */
};

/* As json_parse_at_most(), but each such array that is not empty is one value, of type cJSON_Raw.
 * `error` may not be NULL. */
cJSON *json_parse_outline(const char *text, size_t size, size_t values_max,
                          const struct json_outline *outline, struct json_error *error);
/* For an array, built or not. `element` lasts for the call, and is NULL if it is too large. */
void json_visit(const cJSON *array, void (*visit)(const cJSON *element, void *context),
                void *context);

cJSON *json_get(const cJSON *object, const char *key);
const char *json_text(const cJSON *object, const char *key, const char *otherwise);
double json_number(const cJSON *object, const char *key, double otherwise);
/* `otherwise` unless the member is a whole number that a double holds exactly. */
int64_t json_integer(const cJSON *object, const char *key, int64_t otherwise);
bool json_bool(const cJSON *object, const char *key, bool otherwise);
/* False, leaving *vector alone, unless the value is three numbers. */
bool json_as_vec3(const cJSON *value, struct vec3 *vector);

static inline bool json_vec3(const cJSON *object, const char *key, struct vec3 *vector) {
    return json_as_vec3(json_get(object, key), vector);
}

static inline const cJSON *json_first(const cJSON *container) {
    return container ? container->child : NULL;
}

/* Points `it` at each element or member of `container`, which may be NULL. */
// NOLINTNEXTLINE(bugprone-macro-parentheses): a declared name cannot be parenthesised.
#define JSON_EACH(it, container) for (const cJSON *it = json_first(container); it; it = it->next)

/* Appends to an object, or to an array, which ignores `key`. */
void json_add(cJSON *container, const char *key, cJSON *value);
bool json_is_integer(const cJSON *value);
/* Equal for equal values, whatever the order of their keys. */
uint64_t json_hash(const cJSON *value);
