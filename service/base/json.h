/* The one way in for JSON. cJSON is lenient, so the text is first held to RFC 8259, and beyond it:
 * no NUL in a string, no repeated key, no infinite number, no deep nesting. Safe on any thread.
 * The getters match case, and accept NULL or a value of the wrong type. */
#pragma once

#include "base/geometry.h"
#include "base/memory.h"

#include <cjson/cJSON.h>

enum { JSON_DEPTH_MAX = 48 };

struct json_error {
    char message[160]; /* A sentence, with the line and column where they are known. */
};

/* `text` needs no terminator, and `error` may be NULL. Free the result with cJSON_Delete(). */
cJSON *json_parse(const char *text, size_t size, struct json_error *error);

cJSON *json_get(const cJSON *object, const char *key);
const char *json_text(const cJSON *object, const char *key, const char *otherwise);
double json_number(const cJSON *object, const char *key, double otherwise);
/* `otherwise` unless the member is a whole number that a double holds exactly. */
int64_t json_integer(const cJSON *object, const char *key, int64_t otherwise);
bool json_bool(const cJSON *object, const char *key, bool otherwise);
/* False, leaving *vector alone, unless the member is three numbers. */
bool json_vec3(const cJSON *object, const char *key, struct vec3 *vector);

static inline const cJSON *json_first(const cJSON *container) {
    return container ? container->child : NULL;
}

/* Points `it` at each element or member of `container`, which may be NULL. */
// NOLINTNEXTLINE(bugprone-macro-parentheses): a declared name cannot be parenthesised.
#define JSON_EACH(it, container) for (const cJSON *it = json_first(container); it; it = it->next)

bool json_is_integer(const cJSON *value);
/* Equal for equal values, whatever the order of their keys. */
uint64_t json_hash(const cJSON *value);
