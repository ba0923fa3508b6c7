/* Small edits to a cJSON tree. Keys match case. */
#pragma once

#include "json/reader.h"

/* Adds or replaces a member, and takes `value`. NULL removes the member. */
void tree_set(cJSON *object, const char *key, cJSON *value);
/* The member, made empty first if it is missing. */
cJSON *tree_object(cJSON *object, const char *key);
cJSON *tree_array(cJSON *object, const char *key);
/* A new object at the end of `array`. */
cJSON *tree_append(cJSON *array);
/* Removes the member if it is an empty object or array. */
void tree_prune(cJSON *object, const char *key);
/* To the millimetre. */
cJSON *tree_vec3(struct vec3 vector);

/* The first value that json_parse() would not take back, were it to allow only so many `levels` of
 * nesting: a container that lies deeper, or a number that is not finite. NULL if there is none. */
const cJSON *tree_find_unreadable(const cJSON *value, int levels);

/* `bytes` are those of its strings and of its members' keys. Both are 0 for NULL. */
struct tree_size {
    size_t values, bytes;
};

struct tree_size tree_measure(const cJSON *value);

static inline cJSON *tree_copy(const cJSON *value) {
    return cJSON_Duplicate(value, true);
}

static inline bool tree_equal(const cJSON *a, const cJSON *b) {
    return json_hash(a) == json_hash(b);
}

static inline bool tree_is_container(const cJSON *value) {
    return cJSON_IsObject(value) || cJSON_IsArray(value);
}
