#include "json/schema_tree.h"

#include "base/assets.h"
#include "base/log.h"
#include "base/text.h"

#include <pthread.h>

/* All that was ever asked for. Nothing in it changes once schema_find() has returned it. */
static struct {
    pthread_mutex_t lock;
    struct map documents, schemas;
    struct arena arena;
} known = {.lock = PTHREAD_MUTEX_INITIALIZER};

static const char *const keywords[] = {
    "type",          "enum",          "const",         "$ref",     "allOf",
    "anyOf",         "oneOf",         "minimum",       "maximum",  "exclusiveMinimum",
    "minLength",     "maxLength",     "pattern",       "items",    "minItems",
    "maxItems",      "uniqueItems",   "properties",    "required", "additionalProperties",
    "propertyNames", "minProperties", "maxProperties",
};

static const char *const annotations[] = {
    "$schema",         "$id",      "$defs",     "$comment",      "title",
    "description",     "default",  "examples",  "example",       "format",
    "deprecated",      "readOnly", "writeOnly", "discriminator", "contentMediaType",
    "contentEncoding",
};

/* The schemas are part of the program, so a fault in one is a bug. */
static _Noreturn void unsupported(const char *file, const char *what, const char *which) {
    log_line(LOG_ERROR, "bad_schema", "%s: %s %s", file, what, which);
    abort();
}

static const cJSON *document_named(const char *file) {
    cJSON *document = map_get(&known.documents, file);
    if (document) return document;
    const struct asset *asset = asset_find(arena_format(&known.arena, "schema/%s", file));
    if (!asset) return NULL;
    struct json_error error;
    document = json_parse(asset->bytes, asset->size, &error);
    if (!document) unsupported(file, "is not JSON:", error.message);
    map_put(&known.documents, file, document);
    return document;
}

/* cJSON_Utils can do this, but Debian does not build it. */
static const cJSON *follow_pointer(const cJSON *value, const char *pointer) {
    while (value && *pointer++ == '/') {
        char key[256];
        size_t size = 0;
        for (; *pointer && *pointer != '/' && size < sizeof key - 1; pointer++) {
            bool escaped = pointer[0] == '~' && pointer[1];
            key[size++] = !escaped ? *pointer : *++pointer == '1' ? '/' : '~';
        }
        key[size] = '\0';
        value = cJSON_IsArray(value) ? cJSON_GetArrayItem(value, (int)strtol(key, NULL, 10))
                                     : json_get(value, key);
    }
    return value;
}

static void build_into(struct schema *schema, const char *file, const cJSON *source);

static const struct schema *resolve(const char *reference) {
    struct schema *schema = map_get(&known.schemas, reference);
    if (schema) return schema;
    size_t file_size = strcspn(reference, "#");
    const char *file = arena_format(&known.arena, "%.*s", (int)file_size, reference);
    const char *pointer = reference[file_size] ? reference + file_size + 1 : "";
    const cJSON *source = follow_pointer(document_named(file), pointer);
    if (!source) return NULL;

    /* It is listed before it is built, since it may refer to itself. */
    schema = ARENA_NEW(&known.arena, struct schema, 1);
    map_put(&known.schemas, arena_text(&known.arena, reference), schema);
    build_into(schema, file, source);
    return schema;
}

static const struct schema *resolve_from(const char *file, const char *reference) {
    if (text_starts_with(reference, "./")) reference += 2;
    if (reference[0] == '#') reference = arena_format(&known.arena, "%s%s", file, reference);
    const struct schema *schema = resolve(reference);
    if (!schema) unsupported(file, "refers to a missing", reference);
    return schema;
}

static struct schema *build(const char *file, const cJSON *source) {
    if (!source) return NULL;
    struct schema *schema = ARENA_NEW(&known.arena, struct schema, 1);
    build_into(schema, file, source);
    return schema;
}

static schema_vec build_each(const char *file, const cJSON *sources) {
    schema_vec schemas = {0};
    JSON_EACH(source, sources) VEC_PUSH(schemas, build(file, source));
    return schemas;
}

static unsigned types_of(const char *file, const cJSON *type) {
    static const char *const names[] = {"null",   "boolean", "number", "integer",
                                        "string", "array",   "object"};
    unsigned types = 0;
    JSON_EACH(one, type) types |= types_of(file, one);
    if (!cJSON_IsString(type)) return types;
    int index = text_index(names, COUNT_OF(names), type->valuestring);
    if (index < 0) unsupported(file, "has the unknown type", type->valuestring);
    return 1u << index;
}

static struct bounds bounds_of(const cJSON *source, const char *least, const char *most) {
    return (struct bounds){json_number(source, least, -INFINITY),
                           json_number(source, most, INFINITY)};
}

static regex_t *pattern_of(const char *file, const char *text) {
    if (!text) return NULL;
    regex_t *pattern = ARENA_NEW(&known.arena, regex_t, 1);
    if (regcomp(pattern, text, REG_EXTENDED | REG_NOSUB) != 0)
        unsupported(file, "has the bad pattern", text);
    return pattern;
}

static void build_into(struct schema *schema, const char *file, const cJSON *source) {
    if (!cJSON_IsObject(source) && !cJSON_IsTrue(source))
        unsupported(file, "needs a schema at", source->string ? source->string : "an element");
    JSON_EACH(member, source) {
        if (text_index(keywords, COUNT_OF(keywords), member->string) < 0 &&
            text_index(annotations, COUNT_OF(annotations), member->string) < 0 &&
            !text_starts_with(member->string, "x-"))
            unsupported(file, "has the unsupported keyword", member->string);
    }
    const cJSON *others = json_get(source, "additionalProperties");
    *schema = (struct schema){
        .source = source,
        .types = types_of(file, json_get(source, "type")),
        .constant = json_get(source, "const"),
        .choices = json_get(source, "enum"),
        .required = json_get(source, "required"),
        .all_of = build_each(file, json_get(source, "allOf")),
        .any_of = build_each(file, json_get(source, "anyOf")),
        .one_of = build_each(file, json_get(source, "oneOf")),
        .is_param = json_bool(source, "x-param", false),
        .allows_params = json_bool(source, "x-params", false),
        .value = bounds_of(source, "minimum", "maximum"),
        .length = bounds_of(source, "minLength", "maxLength"),
        .item_count = bounds_of(source, "minItems", "maxItems"),
        .member_count = bounds_of(source, "minProperties", "maxProperties"),
        .above = json_number(source, "exclusiveMinimum", -INFINITY),
        .pattern = pattern_of(file, json_text(source, "pattern", NULL)),
        .items = build(file, json_get(source, "items")),
        .unique_items = json_bool(source, "uniqueItems", false),
        .closed = cJSON_IsFalse(others),
        .other_members = cJSON_IsFalse(others) ? NULL : build(file, others),
        .member_names = build(file, json_get(source, "propertyNames")),
    };
    JSON_EACH(property, json_get(source, "properties"))
        map_put(&schema->properties, property->string, build(file, property));
    const char *reference = json_text(source, "$ref", NULL);
    if (reference) VEC_PUSH(schema->all_of, resolve_from(file, reference));
}

const struct schema *schema_find(const char *reference) {
    pthread_mutex_lock(&known.lock);
    const struct schema *schema = resolve(reference);
    pthread_mutex_unlock(&known.lock);
    return schema;
}

const cJSON *schema_source(const struct schema *schema) {
    return schema->source;
}
