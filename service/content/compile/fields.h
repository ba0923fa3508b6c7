/* Reads a JSON object into a struct, by a table with a row for each field. The rows are taken in
 * order, and a field that is left out gets the `default` that the content schema gives it.
 * Define FIELDS_OF as the struct's type before using the macros. The key is the member's name. */
#pragma once

#include "content/compile/compiler.h"

struct field {
    const char *key; /* For PARSE_CUSTOM, each key that `read` reads, with spaces between. */
    size_t offset, size;
    enum field_parser {
        PARSE_FLAG,
        PARSE_INT,
        PARSE_INT64,
        PARSE_NUMBER,
        PARSE_VECTOR,
        PARSE_TEXT,
        PARSE_TEXTS,
        PARSE_VALUE,
        PARSE_WORD,
        PARSE_OBJECT,
        PARSE_DEFINITION,
        PARSE_CUSTOM,
    } kind;
    size_t given_offset; /* Of a bool that says whether the field was there; 0 for none. */
    text_list words;
    enum reference_kind reference;
    bool may_be_none;
    enum collection collection;
    enum archived archived;
    void (*read)(struct compiler *compiler, const cJSON *json, void *target);
};
typedef LIST(const struct field) field_list;

// clang-format off
#define MEMBER(name) ((FIELDS_OF *)0)->name
#define FIELD(name, ...) {#name, offsetof(FIELDS_OF, name), sizeof MEMBER(name), __VA_ARGS__}
#define KIND_OF(name)                                                                              \
    _Generic(MEMBER(name), bool: PARSE_FLAG, int: PARSE_INT, int64_t: PARSE_INT64,                 \
             double: PARSE_NUMBER, struct vec3: PARSE_VECTOR, const char *: PARSE_TEXT,            \
             text_list: PARSE_TEXTS, struct value: PARSE_VALUE)

/* A flag, a number, a vector, a text, a list of texts or a value, as the member's type says. */
#define PLAIN(name) FIELD(name, KIND_OF(name))
/* The same, and the bool `given` says whether it was there. */
#define OPTIONAL(name, given) FIELD(name, KIND_OF(name), offsetof(FIELDS_OF, given))
/* An enum, whose constants are spelt as in the array `names`. */
#define WORD(name, names) FIELD(name, PARSE_WORD, .words = {names, COUNT_OF(names)})
/* The id of an object in the room. Left out, it means the object in use. */
#define OBJECT(name) FIELD(name, PARSE_OBJECT, .reference = REFERENCE_OBJECT)
/* The same, and the object must have the state that the field `state` names. */
#define OBJECT_WITH_STATE(name) FIELD(name, PARSE_OBJECT, .reference = REFERENCE_STATE)
/* The id of an object in the room. Left out, it means none. */
#define OBJECT_OR_NONE(name) FIELD(name, PARSE_OBJECT, .may_be_none = true)
/* A pointer to the definition that the field names. */
#define NAMED(name, in) FIELD(name, PARSE_DEFINITION, .collection = (in))
#define NAMED_OR_ARCHIVED(name, in)                                                                \
    FIELD(name, PARSE_DEFINITION, .collection = (in), .archived = ARCHIVED_ALLOWED)
/* A function that reads the `keys` itself, or that only checks what the rows before it read. */
#define CUSTOM(function, keys) {keys, .kind = PARSE_CUSTOM, .read = (function)}
#define CHECK(function) CUSTOM(function, "")

#define FIELD_LIST(...)                                                                            \
    {(const struct field[]){__VA_ARGS__}, COUNT_OF(((const struct field[]){__VA_ARGS__}))}
// clang-format on

/* `schema` is where the defaults are, as for schema_find(). If it is NULL, a member whose field is
 * left out keeps its value. */
void fields_read(struct compiler *compiler, field_list fields, const char *schema,
                 const cJSON *json, void *target);

/* One type of condition or action, made from its row in content/vocabulary.h. */
struct typed_fields {
    const char *name, *schema;
    field_list fields;
};
extern const struct typed_fields condition_fields[CONDITION_TYPE_COUNT];
extern const struct typed_fields action_fields[ACTION_TYPE_COUNT];

/* The position among `types` of the one that the `type` of `json` names. */
size_t fields_find_type(const struct typed_fields *types, size_t count, const cJSON *json);
