#include "records.h"

#include <assert.h>

/* Checked by itself, so that it cannot close its member and add others. */
static bool write_json_text(struct latch_buffer *out, const char *name, const char *text) {
    struct latch_json json = latch_json_check(text, strlen(text));
    latch_write_json(out, name, json);
    return json.size > 0;
}

static bool write_param(struct latch_buffer *out, const struct latch_param *param) {
    if (param->text) {
        latch_write_text(out, param->name, param->text);
    } else if (param->pos && param->yaw_deg) {
        latch_write_open(out, param->name, '{');
        latch_write_vec3(out, "pos", *param->pos);
        latch_write_number(out, "yaw_deg", *param->yaw_deg);
        latch_add_byte(out, '}');
    } else if (param->pos) {
        latch_write_vec3(out, param->name, *param->pos);
    } else if (param->json) {
        return write_json_text(out, param->name, param->json);
    } else {
        latch_write_integer(out, param->name, param->count);
    }
    return true;
}

/* `wanted` says to write even a number that is 0. */
static bool write_value(struct latch_buffer *out, const struct latch_field *field, const char *name,
                        const void *value, bool wanted) {
    switch (field->kind) {
    case FIELD_TEXT: latch_write_text(out, name, *(const char *const *)value); break;
    case FIELD_BOOL:
    case FIELD_NEGATED:
        if (*(const bool *)value) latch_write_bool(out, name, field->kind == FIELD_BOOL);
        break;
    case FIELD_INTEGER:
        if (wanted || *(const int64_t *)value)
            latch_write_integer(out, name, *(const int64_t *)value);
        break;
    case FIELD_NUMBER:
        if (wanted || *(const double *)value != 0)
            latch_write_number(out, name, *(const double *)value);
        break;
    case FIELD_VEC3: latch_write_vec3(out, name, *(const struct latch_vec3 *)value); break;
    case FIELD_JSON_TEXT: {
        const char *text = *(const char *const *)value;
        return !text || write_json_text(out, name, text);
    }
    case FIELD_VALUE: {
        const struct latch_value *entry = value;
        if (entry->text)
            latch_write_text(out, entry->name, entry->text);
        else
            latch_write_number(out, entry->name, entry->number);
        break;
    }
    case FIELD_PARAM: return write_param(out, value);
    case FIELD_RECORD:
        latch_write_open(out, name, '{');
        if (!latch_write_fields(out, field->layout, value)) return false;
        latch_add_byte(out, '}');
        break;
    default: assert(false && "Only the server's messages have the other kinds.");
    }
    return true;
}

static bool write_field(struct latch_buffer *out, const struct latch_field *field,
                        const char *record) {
    const char *value = record + field->offset, *beside = record + field->beside;
    bool many = field->shape == FIELD_LIST || field->shape == FIELD_MAP;
    if (many || is_pointed_to(field)) memcpy(&value, record + field->offset, sizeof value);
    if (!value) return true;
    if (!many) return write_value(out, field, field->key, value, !field->beside || *beside);

    size_t count;
    memcpy(&count, beside, sizeof count);
    if (count == 0) return true;
    latch_write_open(out, field->key, field->shape == FIELD_LIST ? '[' : '{');
    for (size_t i = 0; i < count; i++)
        if (!write_value(out, field, NULL, value + i * latch_field_size(field), true)) return false;
    latch_add_byte(out, field->shape == FIELD_LIST ? ']' : '}');
    return true;
}

bool latch_write_fields(struct latch_buffer *out, const struct latch_layout *layout,
                        const void *record) {
    for (size_t i = 0; i < layout->count; i++)
        if (!write_field(out, &layout->fields[i], record)) return false;
    return true;
}
