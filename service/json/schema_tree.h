/* A schema as the validator holds it. Only schema.c and schema_tree.c include this. */
#pragma once

#include "base/map.h"
#include "json/schema.h"

#include <regex.h>

enum json_type { AS_NULL, AS_BOOLEAN, AS_NUMBER, AS_INTEGER, AS_STRING, AS_ARRAY, AS_OBJECT };

typedef VEC(const struct schema *) schema_vec;

struct bounds {
    double least, most;
};

struct schema {
    const cJSON *source;
    unsigned types; /* A bit for each enum json_type; 0 for any. */
    const cJSON *constant, *choices, *required;
    schema_vec all_of; /* Its $ref among them. */
    schema_vec any_of, one_of;
    bool is_param, allows_params;

    struct bounds value, length, item_count, member_count;
    double above;
    regex_t *pattern;

    const struct schema *items;
    bool unique_items;

    struct map properties;
    bool closed; /* It has no members but its properties. */
    const struct schema *other_members, *member_names;
};
