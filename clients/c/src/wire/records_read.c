#include "records.h"

#include <assert.h>

/* A record is read twice: first with no block, only to add up its size, and then into one. In the
 * first pass, every pointer into the block is NULL. */
struct arena {
    char *block;
    size_t size;
};

/* How each struct that can be an entry of a map begins. */
struct record_head {
    struct latch_json json;
    const char *name;
};

static void *take(struct arena *arena, size_t count, size_t size) {
    size_t start = (arena->size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
    /* No allocation is as large as half of all memory, so the sum can stop there. */
    bool fits = start < SIZE_MAX / 2 && count <= (SIZE_MAX / 2 - start) / size;
    arena->size = fits ? start + count * size : SIZE_MAX / 2;
    return arena->block ? arena->block + start : NULL;
}

static char *inside(char *base, size_t offset) {
    return base ? base + offset : NULL;
}

static void put(char *to, const void *value, size_t size) {
    if (to) memcpy(to, value, size);
}

static const char *read_text(struct arena *arena, struct latch_json json) {
    if (latch_json_type_of(json) != LATCH_JSON_STRING) return NULL;
    char *text = take(arena, json.size, 1);
    if (text) latch_json_string(json, text, json.size);
    return text;
}

static int64_t read_integer(struct latch_json json) {
    const double exact_max = 9007199254740992.0;
    double number = latch_json_number(json, 0);
    return (int64_t)(number > exact_max ? exact_max : number < -exact_max ? -exact_max : number);
}

static struct latch_vec3 read_vec3(struct latch_json json) {
    double parts[3] = {0};
    struct latch_json_cursor cursor = latch_json_begin(json);
    for (int i = 0; i < 3 && latch_json_next(&cursor); i++)
        parts[i] = latch_json_number(cursor.value, 0);
    return (struct latch_vec3){parts[0], parts[1], parts[2]};
}

const struct latch_field *latch_find_field(const struct latch_layout *layout, const char *key) {
    for (size_t i = 0; i < layout->count; i++)
        if (strcmp(layout->fields[i].key, key) == 0) return &layout->fields[i];
    return NULL;
}

const char *latch_text_field(const struct latch_layout *layout, const void *record,
                             const char *key) {
    const struct latch_field *field = latch_find_field(layout, key);
    const char *text = NULL;
    if (field) memcpy(&text, (const char *)record + field->offset, sizeof text);
    return text;
}

size_t latch_field_size(const struct latch_field *field) {
    switch (field->kind) {
    case FIELD_TEXT:
    case FIELD_JSON_TEXT: return sizeof(const char *);
    case FIELD_BOOL:
    case FIELD_USUALLY_TRUE:
    case FIELD_NEGATED: return sizeof(bool);
    case FIELD_INTEGER: return sizeof(int64_t);
    case FIELD_NUMBER: return sizeof(double);
    case FIELD_VEC3: return sizeof(struct latch_vec3);
    case FIELD_JSON: return sizeof(struct latch_json);
    case FIELD_VALUE: return sizeof(struct latch_value);
    case FIELD_PARAM: return sizeof(struct latch_param);
    case FIELD_RECORD: break;
    }
    return field->layout->size;
}

static void read_fields(struct arena *arena, const struct latch_layout *layout,
                        struct latch_json json, char *to);

/* `name` is absent, but for an entry of a map. */
static void read_value(struct arena *arena, const struct latch_field *field, struct latch_json name,
                       struct latch_json json, char *to) {
    const char *key = read_text(arena, name);
    if (field->kind == FIELD_RECORD) {
        read_fields(arena, field->layout, json, to);
        if (!key) key = "";
        if (field->shape == FIELD_MAP)
            put(inside(to, offsetof(struct record_head, name)), &key, sizeof key);
        return;
    }
    const char *text =
        field->kind == FIELD_TEXT || field->kind == FIELD_VALUE ? read_text(arena, json) : NULL;
    if (!to) return;
    union {
        const char *text;
        bool flag;
        int64_t integer;
        double number;
        struct latch_vec3 vec3;
        struct latch_json json;
        struct latch_value value;
    } read = {0};
    switch (field->kind) {
    case FIELD_TEXT: read.text = text || field->shape == FIELD_OPTIONAL ? text : ""; break;
    case FIELD_BOOL: read.flag = latch_json_type_of(json) == LATCH_JSON_TRUE; break;
    case FIELD_USUALLY_TRUE: read.flag = latch_json_type_of(json) != LATCH_JSON_FALSE; break;
    case FIELD_INTEGER: read.integer = read_integer(json); break;
    case FIELD_NUMBER: read.number = latch_json_number(json, 0); break;
    case FIELD_VEC3: read.vec3 = read_vec3(json); break;
    case FIELD_JSON: read.json = json; break;
    case FIELD_VALUE:
        read.value = (struct latch_value){key ? key : "", text, latch_json_number(json, 0)};
        break;
    default: assert(false && "Only requests have the other kinds.");
    }
    memcpy(to, &read, latch_field_size(field));
}

static void read_field(struct arena *arena, const struct latch_field *field, struct latch_json json,
                       char *record) {
    const struct latch_json no_name = {0};
    enum latch_json_type type = latch_json_type_of(json);
    char *to = inside(record, field->offset), *beside = inside(record, field->beside);
    size_t size = latch_field_size(field);
    if (field->shape == FIELD_LIST || field->shape == FIELD_MAP) {
        if (type != (field->shape == FIELD_LIST ? LATCH_JSON_ARRAY : LATCH_JSON_OBJECT)) return;
        size_t count = latch_json_count(json), index = 0;
        char *elements = take(arena, count, size);
        JSON_EACH(each, json)
            read_value(arena, field, each.name, each.value, inside(elements, size * index++));
        put(to, &elements, sizeof elements);
        put(beside, &count, sizeof count);
    } else if (is_pointed_to(field)) {
        if (type != (field->kind == FIELD_VEC3 ? LATCH_JSON_ARRAY : LATCH_JSON_OBJECT)) return;
        char *value = take(arena, 1, size);
        read_value(arena, field, no_name, json, value);
        put(to, &value, sizeof value);
    } else {
        read_value(arena, field, no_name, json, to);
        bool has = type == LATCH_JSON_NUMBER;
        if (field->beside) put(beside, &has, sizeof has);
    }
}

/* Each field is first read as if it were left out, which gives it its default. */
static void read_fields(struct arena *arena, const struct latch_layout *layout,
                        struct latch_json json, char *to) {
    put(to, &json, sizeof json);
    for (size_t i = 0; to && i < layout->count; i++)
        read_field(arena, &layout->fields[i], (struct latch_json){0}, to);
    /* The server mostly writes in the schema's order, so each search goes on from the last. */
    size_t next = 0;
    JSON_EACH(member, json) {
        for (size_t tried = 0; tried < layout->count; tried++) {
            const struct latch_field *field = &layout->fields[next];
            if (++next == layout->count) next = 0;
            if (!latch_json_is(member.name, field->key)) continue;
            read_field(arena, field, member.value, to);
            break;
        }
    }
}

void *latch_read_record(struct latch_heap *heap, const struct latch_layout *layout,
                        struct latch_json json) {
    if (heap->failed) return NULL;
    struct arena arena = {.size = layout->size + json.size};
    read_fields(&arena, layout, json, NULL);
    char *block = latch_allocate(heap, arena.size);
    if (!block) return NULL;
    if (json.size) json.text = memcpy(block + layout->size, json.text, json.size);
    arena = (struct arena){block, layout->size + json.size};
    read_fields(&arena, layout, json, block);
    return block;
}

void *latch_read_merged(struct latch_heap *heap, const struct latch_layout *layout,
                        struct latch_json older, struct latch_json newer) {
    struct latch_buffer merged = {.heap = heap};
    latch_add_byte(&merged, '{');
    for (size_t i = 0; i < layout->count; i++) {
        const char *key = layout->fields[i].key;
        struct latch_json value = latch_json_member(newer, key);
        if (!value.size) value = latch_json_member(older, key);
        if (value.size) latch_write_json(&merged, key, value);
    }
    latch_add_byte(&merged, '}');
    void *record = latch_read_record(heap, layout, json_of(&merged));
    latch_buffer_free(&merged);
    return record;
}
