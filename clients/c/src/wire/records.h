/* Between JSON and the structs of latch.h, by the tables that protocol.c has from the schema. */
#pragma once

#include "../base/json.h"

enum field_kind {
    FIELD_TEXT,
    FIELD_BOOL,
    FIELD_USUALLY_TRUE, /* A bool that is true when it is left out. */
    FIELD_NEGATED,      /* A bool that sends false when it is set. */
    FIELD_INTEGER,
    FIELD_NUMBER,
    FIELD_VEC3,
    FIELD_JSON,      /* struct latch_json */
    FIELD_JSON_TEXT, /* The game's own, as a C string. */
    FIELD_VALUE,
    FIELD_PARAM,
    FIELD_RECORD
};
enum field_shape { FIELD_REQUIRED, FIELD_OPTIONAL, FIELD_LIST, FIELD_MAP };

struct latch_field {
    const char *key;
    enum field_kind kind;
    enum field_shape shape;
    size_t offset;
    size_t beside; /* The offset of its `_count` or `has_`, or 0. */
    const struct latch_layout *layout;
};

struct latch_layout {
    size_t size;
    const struct latch_field *fields;
    size_t count;
};

/* Ends with a NULL name. */
extern const struct latch_message_layout {
    const char *name;
    enum latch_message_type type;
    const struct latch_layout *layout;
} latch_message_layouts[];

extern const struct latch_layout latch_item_layout, latch_interactable_layout, latch_object_layout,
    latch_view_layout, latch_content_message_layout, latch_use_message_layout,
    latch_join_request_layout, latch_interact_request_layout, latch_choose_request_layout,
    latch_use_item_request_layout, latch_drop_request_layout, latch_transfer_request_layout,
    latch_offer_request_layout, latch_accept_request_layout, latch_configure_request_layout,
    latch_act_request_layout;

/* One block, which holds the struct and all that it points to. A member of the wrong type counts as
 * left out, and a required text that is left out is "". NULL if memory has run out. */
void *latch_read_record(struct latch_heap *heap, const struct latch_layout *layout,
                        struct latch_json json);
/* The same, with each member from `newer` if it is there, and else from `older`. */
void *latch_read_merged(struct latch_heap *heap, const struct latch_layout *layout,
                        struct latch_json older, struct latch_json newer);
/* Adds a request's members to an open object. False if a JSON text of the game's is not JSON. */
bool latch_write_fields(struct latch_buffer *out, const struct latch_layout *layout,
                        const void *record);

/* Each gives NULL if there is no such field. */
const struct latch_field *latch_find_field(const struct latch_layout *layout, const char *key);
const char *latch_text_field(const struct latch_layout *layout, const void *record,
                             const char *key);
size_t latch_field_size(const struct latch_field *field);

/* Whether the member points to its value, and does not hold it. */
static inline bool is_pointed_to(const struct latch_field *field) {
    return field->shape == FIELD_OPTIONAL &&
           (field->kind == FIELD_RECORD || field->kind == FIELD_VEC3);
}
