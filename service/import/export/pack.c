/* Writes a pack as JSON in one fixed order and layout, so that exports can be compared by line. */
#include "base/text.h"
#include "content/catalogue.h"
#include "import/export/export.h"
#include "json/tree.h"

#include <sodium.h>

enum {
    INDENT = 2,
    INLINE_BYTES_MAX = 100,
    DEFINITION_DEPTH = 2, /* The pack, a collection, a definition. */
};

/* These come first, in this order. Other keys, and so any other collection, follow in the
 * alphabet's. */
static const char *const leading_keys[] = {
    "$schema", "format",        "id",        "name",        "type",    "interactable",
    "item",    "pos",           "rules",     "encumbrance", "effects", "items",
    "tables",  "interactables", "dialogues", "layouts",     "scripts",
};

static int compare_keys(const void *left, const void *right) {
    const char *a = (*(const cJSON *const *)left)->string,
               *b = (*(const cJSON *const *)right)->string;
    unsigned rank_a = (unsigned)text_index(leading_keys, COUNT_OF(leading_keys), a);
    unsigned rank_b = (unsigned)text_index(leading_keys, COUNT_OF(leading_keys), b);
    return rank_a == rank_b ? strcmp(a, b) : rank_a < rank_b ? -1 : 1;
}

static int compare_ids(const void *left, const void *right) {
    return strcmp(json_text(*(const cJSON *const *)left, "id", ""),
                  json_text(*(const cJSON *const *)right, "id", ""));
}

static void print_key(struct buffer *out, const char *key) {
    write_text(&(struct writer){.out = out}, NULL, key);
    buffer_add_text(out, ": ");
}

/* What is left of `room` once the value is on one line, roughly; negative if it does not fit. */
static long room_after(const cJSON *value, long room) {
    if (cJSON_IsString(value)) return room - (long)strlen(value->valuestring) - 2;
    if (!tree_is_container(value)) return room - 4;
    for (const cJSON *member = value->child; member && room >= 0; member = member->next)
        room = room_after(
            member, room - 2 - (cJSON_IsObject(value) ? (long)strlen(member->string) + 4 : 0));
    return room;
}

static void print_line_break(struct buffer *out, int depth) {
    buffer_format(out, "\n%*s", depth * INDENT, "");
}

static void print_value(struct buffer *out, const cJSON *value, int depth);

/* Leaves the closing bracket to the caller. */
static void print_members(struct buffer *out, const cJSON *value, int depth, bool one_line) {
    bool keyed = cJSON_IsObject(value);
    /* Only collections are sorted by id: elsewhere an array's order has meaning. */
    bool collection =
        depth == 1 && !keyed && text_index(collection_names, COLLECTION_COUNT, value->string) >= 0;
    VEC(const cJSON *) members = {0};
    JSON_EACH(member, value) VEC_PUSH(members, member);
    if (keyed || collection) LIST_SORT(members, keyed ? compare_keys : compare_ids);
    buffer_add_byte(out, keyed ? '{' : '[');
    for (size_t i = 0; i < members.count; i++) {
        if (i) buffer_add_text(out, one_line ? ", " : ",");
        if (!one_line) print_line_break(out, depth + 1);
        if (keyed) print_key(out, members.at[i]->string);
        print_value(out, members.at[i], depth + 1);
    }
    VEC_FREE(members);
}

/* A definition has a line for each field, so that a change to one is a change to one line. */
static void print_value(struct buffer *out, const cJSON *value, int depth) {
    if (!tree_is_container(value) || !value->child) {
        write_json(&(struct writer){.out = out}, NULL, value);
        return;
    }
    bool one_line = depth > DEFINITION_DEPTH && room_after(value, INLINE_BYTES_MAX) >= 0;
    print_members(out, value, depth, one_line);
    if (!one_line) print_line_break(out, depth);
    buffer_add_byte(out, cJSON_IsObject(value) ? '}' : ']');
}

static cJSON *data_url(const struct icon_file *icon) {
    struct buffer url = {0};
    buffer_format(&url, "data:%s;base64,", icon->media_type);
    size_t room = sodium_base64_encoded_len(icon->size, sodium_base64_VARIANT_ORIGINAL);
    sodium_bin2base64(buffer_reserve(&url, room), room, icon->bytes, icon->size,
                      sodium_base64_VARIANT_ORIGINAL);
    cJSON *text = cJSON_CreateString(url.bytes);
    buffer_free(&url);
    return text;
}

void export_pack(struct buffer *out, const cJSON *pack, const struct icon_file *icons,
                 size_t icon_count) {
    print_members(out, pack, 0, false);
    if (icon_count) {
        cJSON *urls = cJSON_CreateObject();
        for (size_t i = 0; i < icon_count; i++)
            cJSON_AddItemToObject(urls, icons[i].id, data_url(&icons[i]));
        buffer_add_byte(out, ',');
        print_line_break(out, 1);
        print_key(out, "icons");
        print_value(out, urls, 1);
        cJSON_Delete(urls);
    }
    buffer_add_text(out, "\n}\n");
}
