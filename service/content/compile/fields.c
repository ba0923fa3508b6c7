#include "content/compile/fields.h"

#include <assert.h>

static void read_value(struct compiler *compiler, const struct field *field, const cJSON *value,
                       void *at) {
    switch (field->kind) {
    case PARSE_FLAG: *(bool *)at = cJSON_IsTrue(value); break;
    case PARSE_INT: *(int *)at = value->valueint; break;
    case PARSE_INT64: *(int64_t *)at = (int64_t)value->valuedouble; break;
    case PARSE_NUMBER: *(double *)at = value->valuedouble; break;
    case PARSE_VECTOR: json_as_vec3(value, at); break;
    case PARSE_TEXT: *(const char **)at = value->valuestring; break;
    case PARSE_TEXTS: *(text_list *)at = compile_texts(compiler, value); break;
    case PARSE_VALUE: *(struct value *)at = compile_value(compiler, value); break;
    case PARSE_WORD:
        *(int *)at = text_index(field->words.at, field->words.count, value->valuestring);
        break;
    case PARSE_DEFINITION: {
        const void *found = compiler_find(compiler, field->collection, value, field->archived);
        memcpy(at, &found, sizeof found);
        break;
    }
    case PARSE_OBJECT:
    case PARSE_CUSTOM: break; /* These need the whole object. */
    }
}

void fields_read(struct compiler *compiler, field_list fields, const char *schema,
                 const cJSON *json, void *target) {
    const cJSON *properties =
        schema ? json_get(schema_source(schema_find(schema)), "properties") : NULL;
    EACH(const struct field, field, fields) {
        void *at = (char *)target + field->offset;
        const cJSON *value = json_get(json, field->key);
        if (field->given_offset) *((bool *)target + field->given_offset) = value;
        if (!value) value = json_get(json_get(properties, field->key), "default");
        if (field->kind == PARSE_CUSTOM)
            field->read(compiler, json, target);
        else if (field->kind == PARSE_OBJECT && (value || !field->may_be_none))
            *(const char **)at = room_reference_add(compiler, field->reference, json, field->key);
        else if (value)
            read_value(compiler, field, value, at);
    }
}

size_t fields_find_type(const struct typed_fields *types, size_t count, const cJSON *json) {
    const char *name = json_text(json, "type", NULL);
    size_t type = 0;
    while (type < count && !text_equal(types[type].name, name)) type++;
    assert(type < count && "The schema has a type with no row in content/vocabulary.h.");
    return type;
}
