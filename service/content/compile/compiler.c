#include "content/compile/compiler.h"

enum { CLIENT_JSON_BYTES_MAX = MESSAGE_BYTES_MAX / 3 }; /* An object's props have three layers. */

void compiled_memory_free(struct compiled_memory *memory) {
    EACH(cJSON *, tree, memory->trees) cJSON_Delete(*tree);
    VEC_FREE(memory->trees);
    map_free(&memory->specializations);
    arena_free(&memory->arena);
}

cJSON *compiler_own(struct compiler *compiler, cJSON *tree) {
    VEC_PUSH(compiler->memory->trees, tree);
    return tree;
}

size_t compiler_bytes(const struct compiler *compiler) {
    return arena_size(compiler->arena) + compiler->bytes_copied;
}

bool compiler_is_full(const struct compiler *compiler) {
    return compiler->options.bytes_max && compiler_bytes(compiler) > compiler->options.bytes_max;
}

void compiler_count_copy(struct compiler *compiler, const cJSON *value, bool deep) {
    enum { BLOCK_OVERHEAD = 24 };
    compiler->bytes_copied += sizeof *value + BLOCK_OVERHEAD;
    if (value->string) compiler->bytes_copied += strlen(value->string) + BLOCK_OVERHEAD;
    if (value->valuestring) compiler->bytes_copied += strlen(value->valuestring) + BLOCK_OVERHEAD;
    if (deep)
        JSON_EACH(member, value) compiler_count_copy(compiler, member, true);
}

void compiler_enter(struct compiler *compiler, struct json_origin origin, bool tolerant) {
    compiler->scope = (struct scope){
        .origin = origin, .problems = compiler->scope.problems, .tolerant = tolerant};
}

const char *origin_path(struct arena *arena, struct json_origin origin, const cJSON *at) {
    struct buffer path = {0};
    buffer_add_text(&path, origin.name);
    if (origin.index >= 0) path_add_step(&path, NULL, (size_t)origin.index);
    if (origin.root) path_add_route(&path, origin.root, at);
    const char *text = arena_text(arena, buffer_text(&path));
    buffer_free(&path);
    return text;
}

void compiler_fault(struct compiler *compiler, const cJSON *at, const char *format, ...) {
    struct scope *scope = &compiler->scope;
    scope->faults++;
    if (scope->tolerant) return;
    char message[512];
    TEXT_FORMAT_ARGUMENTS(message, format);
    bool kept = scope->problems->total < PROBLEMS_KEPT_MAX;
    problems_add(scope->problems, kept ? origin_path(compiler->arena, scope->origin, at) : "", "%s",
                 message);
}

bool compiler_drop_faults(struct compiler *compiler, size_t before) {
    if (!compiler->scope.tolerant || compiler->scope.faults == before) return false;
    compiler->scope.faults = before;
    return true;
}

const void *compiler_find(struct compiler *compiler, enum collection collection, const cJSON *name,
                          enum archived archived) {
    if (!name) return NULL;
    const char *id = name->valuestring, *noun = collection_nouns[collection];
    const struct definition *found = catalogue_find(compiler->catalogue, collection, id);
    if (found && found->archived && archived == ARCHIVED_REFUSED && !compiler->scope.tolerant)
        compiler_fault(compiler, name, "The %s \"%s\" is archived.", noun, id);
    if (found) return found;

    struct suggestion suggestion = {.written = id};
    definition_list all = compiler->catalogue->definitions[collection];
    if (all.count <= SUGGESTIONS_SEARCHED_MAX &&
        compiler->scope.problems->total < PROBLEMS_KEPT_MAX)
        EACH(const struct definition *const, other, all)
            if (!(*other)->archived) suggestion_offer(&suggestion, (*other)->id);
    compiler_fault(compiler, name, "There is no %s \"%s\".%s", noun, id,
                   suggestion_sentence(&suggestion));
    return NULL;
}

const struct attribute *compiler_find_attribute(struct compiler *compiler, const char *id,
                                                const cJSON *at) {
    const struct attribute *found = catalogue_attribute(compiler->catalogue, id);
    if (found) return found;
    struct suggestion suggestion = {.written = id};
    EACH(const struct attribute, attribute, compiler->catalogue->attributes)
        suggestion_offer(&suggestion, attribute->id);
    compiler_fault(compiler, at, "There is no attribute \"%s\".%s", id,
                   suggestion_sentence(&suggestion));
    return NULL;
}

bool compiler_check_listed(struct compiler *compiler, const cJSON *name, text_list names,
                           const char *noun, const char *owner) {
    if (text_listed(names, name->valuestring)) return true;
    struct suggestion suggestion = {.written = name->valuestring};
    EACH(const char *const, other, names) suggestion_offer(&suggestion, *other);
    compiler_fault(compiler, name, "There is no %s \"%s\" in \"%s\".%s", noun, name->valuestring,
                   owner, suggestion_sentence(&suggestion));
    return false;
}

void compiler_check_unique(struct compiler *compiler, const cJSON *array) {
    struct map seen = {0};
    JSON_EACH(element, array) {
        cJSON *id = json_get(element, "id");
        if (map_get(&seen, id->valuestring))
            compiler_fault(compiler, id, "The id \"%s\" is already taken.", id->valuestring);
        map_put(&seen, id->valuestring, id);
    }
    map_free(&seen);
}

void compiler_check_either(struct compiler *compiler, const cJSON *json, const char *one,
                           const char *other) {
    bool has_one = json_get(json, one), has_other = json_get(json, other);
    if (has_one == has_other)
        compiler_fault(compiler, json, "Give \"%s\" or \"%s\"%s.", one, other,
                       has_one ? ", not both" : "");
}

static const char *text_of(UNUSED struct compiler *compiler, const cJSON *json) {
    return json->valuestring;
}

text_list compile_texts(struct compiler *compiler, const cJSON *array) {
    text_list texts;
    COMPILE_ALL(compiler, texts, array, text_of);
    return texts;
}

const char *compile_json(struct compiler *compiler, const cJSON *value) {
    char *printed = json_print(value);
    const char *text = arena_text(compiler->arena, printed);
    free(printed);
    return text;
}

bool compiler_check_client_json(struct compiler *compiler, const cJSON *value) {
    char *printed = json_print(value);
    size_t size = printed ? strlen(printed) : 0;
    free(printed);
    if (size > CLIENT_JSON_BYTES_MAX)
        compiler_fault(compiler, value, "This takes %zu bytes as JSON; players can be sent %d.",
                       size, CLIENT_JSON_BYTES_MAX);
    return size <= CLIENT_JSON_BYTES_MAX;
}

const char *compile_client_json(struct compiler *compiler, const cJSON *value) {
    return compiler_check_client_json(compiler, value) ? compile_json(compiler, value) : "{}";
}

int compile_word(const cJSON *json, const char *key, const char *const *names, size_t count,
                 int otherwise) {
    int index = text_index(names, count, json_text(json, key, NULL));
    return index < 0 ? otherwise : index;
}

struct shape compile_shape(const cJSON *json) {
    struct shape shape = {0};
    double diameter = 2 * json_number(json, "sphere", 0);
    if (json_vec3(json, "box", &shape.size)) shape.kind = SHAPE_BOX;
    if (diameter > 0) shape = (struct shape){SHAPE_SPHERE, {diameter, diameter, diameter}};
    return shape;
}

struct frame compile_frame(const cJSON *json) {
    struct vec3 pos = {0};
    json_vec3(json, "pos", &pos);
    return frame_at(pos, json_number(json, "yaw_deg", 0));
}

const cJSON *compile_default(const char *schema, const char *property) {
    const cJSON *properties = json_get(schema_source(schema_find(schema)), "properties");
    return json_get(json_get(properties, property), "default");
}
